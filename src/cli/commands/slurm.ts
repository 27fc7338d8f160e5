import type { Command } from 'commander';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { cancelRun } from '../../services/slurm/cancel.ts';
import { type Claiming, claimOfRun } from '../../services/slurm/claim.ts';
import { type Collected, Collector } from '../../services/slurm/collect.ts';
import { follow } from '../../services/slurm/follow.ts';
import { type Submitted, submitted } from '../../services/slurm/submitted.ts';
import { runSlurmTask } from '../../services/slurm/task.ts';
import { findAnyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { listSlurmRuns } from '../../store/slurm.ts';
import { EXIT_FAILED } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { hubOptions } from '../options/hub.ts';
import { telemetryOptions } from '../options/telemetry.ts';
import { attach, hubFor, type SlurmOptions, slurmPlanIn, submitAndFollow, warn } from '../run/slurm.ts';
import { note, print, printJson } from '../terminal.ts';
import { problemsOf } from '../views/report.ts';
import { listReport, slurmJson, statusReport } from '../views/slurm.ts';
import { withStore } from '../with-store.ts';

const LISTED = 20;
const MOST_RUNNING = 1000;

type Action = (store: Store, id: string, options: SlurmOptions) => Promise<void>;

async function idOf(store: Store, written: string | undefined): Promise<string> {
  if (written !== undefined) return (await submitted(store, (await findAnyRun(store, written)).id)).run.id;
  const [latest] = await listSlurmRuns(store, 1);
  if (latest) return latest.run.id;
  throw new PitwallError('not_found', listReport([]).join(''));
}

function show(look: Collected, json = false): Promise<void> {
  if (json) return printJson({ run: look.run, results: look.results, slurm: slurmJson(look, look) });
  return print([...statusReport(look), ...problemsOf(look).map((problem) => oneLine(problem, 2000))]);
}

async function list(store: Store, json: boolean): Promise<void> {
  for (const { run } of await listSlurmRuns(store, MOST_RUNNING, 'running')) {
    await new Collector(store, run.id, warn).collect().catch((error) => {
      if (!(error instanceof PitwallError) || error.code === 'store') throw error;
      if (error.code !== 'forbidden') warn(`Run ${run.id} was not brought up to date. ${messageOf(error)}`);
    });
  }
  const all = (await listSlurmRuns(store, LISTED)) as Submitted[];
  return json
    ? printJson({ runs: all.map((one) => ({ run: one.run, slurm: slurmJson(one) })) })
    : print(listReport(all));
}

const status: Action = async (store, id, { json }) => show(await new Collector(store, id, warn).collect(), json);

const cancel: Action = async (store, id, { json }) => {
  const collector = new Collector(store, id, warn);
  await cancelRun(store, id, collector);
  const look = await follow(collector, { onLook: (): void => {}, warn }, interruption());
  if (look?.run.status === 'cancelled') note(`Cancelled. Finished points are kept in run ${id}.`);
  else if (look?.run.status !== 'running') note(`Run ${id} had ended already.`);
  if (look) await show(look, json);
};

const resubmit: Action = async (store, id, options) => {
  const look = await new Collector(store, id, warn).collect();
  if (look.run.status === 'ok') {
    note(`Every point of run ${id} is ok, so nothing was submitted.`);
    return show(look, options.json);
  }
  const { plan: file, hub } = look.submission;
  const plan = await slurmPlanIn(file, options);
  const claiming: Claiming = (within): ReturnType<Claiming> => claimOfRun(within, plan, id);
  return submitAndFollow(store, { plan, file, hub: hubFor(plan, options, hub), claiming }, options);
};

async function task(): Promise<void> {
  if (!(await runSlurmTask(interruption(), warn))) process.exitCode = EXIT_FAILED;
}

export function define(command: Command): void {
  const json = (): boolean => command.opts().json === true;
  const onRun = (usage: string, description: string, action: Action): Command =>
    command
      .command(usage)
      .description(description)
      .action((written: string | undefined, options: SlurmOptions) =>
        withStore(async (store) => action(store, await idOf(store, written), { ...options, json: json() })),
      );
  command
    .configureHelp({ showGlobalOptions: true })
    .enablePositionalOptions(false)
    .addHelpText('after', '\n`pitwall sweep --plan FILE --slurm` submits a run. Without a run, the latest is meant.');
  command
    .command('list', { isDefault: true })
    .description(`collect every run that is unfinished, and list the last ${LISTED} (the default)`)
    .action(() => withStore((store) => list(store, json())));
  onRun('status [run]', "collect a run's results, and show its tasks", status);
  onRun('attach [run]', 'follow a run to its end; Ctrl-C detaches', (store, id) => attach(store, id, json()));
  onRun('cancel <run>', "end a run's job, and keep its finished points", cancel);
  const again = onRun('resubmit [run]', 'submit again the tasks with a point that is not ok', resubmit);
  telemetryOptions(hubOptions(again.option('--detach', 'return once it is submitted'), "the run's own"));
  command.command('task', { hidden: true }).description('what the batch script runs on a node').action(task);
}
