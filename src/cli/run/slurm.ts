import { join, resolve } from 'node:path';
import { hubAddress } from '../../core/address.ts';
import { PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { describeMachine } from '../../machine/machine.ts';
import type { HubChoice } from '../../services/hub-client/find.ts';
import { previewRun } from '../../services/plan/resume.ts';
import { placeOf, type SlurmPlan, tasksLeft } from '../../services/slurm/array.ts';
import { type Claiming, claimOfPlan } from '../../services/slurm/claim.ts';
import { Collector } from '../../services/slurm/collect.ts';
import { follow } from '../../services/slurm/follow.ts';
import { needTool } from '../../services/slurm/scheduler.ts';
import { batchOf } from '../../services/slurm/script.ts';
import { submit } from '../../services/slurm/submit.ts';
import { submitted } from '../../services/slurm/submitted.ts';
import { latestPlanRun } from '../../store/plans.ts';
import { resultsOfRuns } from '../../store/results.ts';
import type { Store } from '../../store/schema.ts';
import { type Submission, slurmRunOf } from '../../store/slurm.ts';
import { EXIT_FAILED } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { samplingOf } from '../options/telemetry.ts';
import { note, print, printJson } from '../terminal.ts';
import { dryRunJson, dryRunReport, opening } from '../views/plan.ts';
import { batchReport, howToReturn, slurmJson, submittedLine, watchSlurm } from '../views/slurm.ts';
import { withStore, withStoreOrScratch } from '../with-store.ts';
import { beforeRun, conclude } from './conclude.ts';
import { type PlanOptions, planIn } from './plan.ts';

export interface SlurmOptions extends PlanOptions, HubChoice {
  detach?: boolean;
}

export const warn = (line: string): void => note(oneLine(line, 2000));

export const slurmPlanIn = (file: string, options: PlanOptions): Promise<SlurmPlan> =>
  planIn(file, options, true) as Promise<SlurmPlan>;

async function leave(store: Store, id: string, json: boolean): Promise<void> {
  const found = await submitted(store, id);
  note(`Run ${id} goes on in Slurm. ${howToReturn(id)}`);
  if (json) await printJson({ run: found.run, results: await resultsOfRuns(store, [id]), slurm: slurmJson(found) });
}

/** Ctrl-C, or a closed terminal, only stops the following. */
export async function attach(store: Store, id: string, json: boolean, signal = interruption()): Promise<void> {
  const watcher = watchSlurm();
  const look = await follow(new Collector(store, id, watcher.warn), watcher, signal).finally(watcher.clear);
  if (look === null || look.run.status === 'running') {
    process.exitCode = EXIT_FAILED;
    return leave(store, id, json);
  }
  const outcome = { run: look.run, results: look.results, slurm: slurmJson(look, look) };
  await conclude(outcome, json, []);
  if (look.run.status !== 'ok') note(`\`pitwall slurm resubmit ${id}\` measures what is missing.`);
}

export function hubFor(
  { slurm }: SlurmPlan,
  { hub, pin }: HubChoice,
  earlier: Submission['hub'] = null,
): Submission['hub'] {
  if (earlier && hub === undefined) return earlier;
  const named = hub ?? slurm.hub ?? (process.env.PITWALL_HUB || null);
  if (named === null && pin !== undefined)
    throw new PitwallError('usage', '--pin goes with a hub. Name one with --hub.');
  return named === null ? null : { url: hubAddress(named), pin: pin ?? (process.env.PITWALL_PIN || undefined) };
}

interface Launch {
  plan: SlurmPlan;
  file: string;
  hub: Submission['hub'];
  claiming: Claiming;
}

export async function submitAndFollow(
  store: Store,
  { claiming, ...request }: Launch,
  options: SlurmOptions,
): Promise<void> {
  const { json = false, detach = false } = options;
  // From here on, so that Ctrl-C never leaves a job of which nothing was said.
  const signal = interruption();
  const started = await beforeRun(json, () =>
    submit(store, { ...request, sampling: samplingOf(options), warn }, claiming),
  );
  for (const line of opening(request.plan, started)) note(line);
  if (started.submission.job !== null) note(submittedLine(started));
  return detach ? leave(store, started.run.id, json) : attach(store, started.run.id, json, signal);
}

async function preview(store: Store, plan: SlurmPlan, { json, fresh = false }: SlurmOptions): Promise<void> {
  const standing = await previewRun(store, plan.spec, placeOf(plan.slurm), fresh);
  const id = standing.resumes?.id ?? 'RUN';
  const earlier = (await slurmRunOf(store, id))?.submission;
  const tasks = tasksLeft(plan, standing.stored);
  const folder = earlier?.folder ?? join(plan.slurm.folder, id);
  const batch = batchOf(plan.slurm, id, { round: (earlier?.round ?? 0) + 1, tasks, folder });
  if (json) return printJson({ ...dryRunJson(plan, standing), slurm: { tasks, folder, ...batch } });
  return print([...dryRunReport(plan, standing), ...batchReport(batch)]);
}

/** The id of the plan's last run, if that turns out to be running still. One that nobody followed is collected here. */
async function stillRunning(store: Store, plan: SlurmPlan, fresh: boolean): Promise<string | null> {
  const { run } = (await latestPlanRun(store, plan.spec.digest, placeOf(plan.slurm).id)) ?? {};
  if (run?.status !== 'running' || (await slurmRunOf(store, run.id)) === null) return null;
  if ((await new Collector(store, run.id, warn).collect()).run.status !== 'running') return null;
  if (!fresh) return run.id;
  throw new PitwallError('busy', `This plan is already running, as run ${run.id}. ${howToReturn(run.id)}`);
}

export async function runSlurmCommand(file: string, options: SlurmOptions): Promise<void> {
  const { json = false, fresh = false, dryRun = false, detach = false } = options;
  const plan = await slurmPlanIn(file, options);
  const hub = hubFor(plan, options);
  if (dryRun) return withStoreOrScratch((store) => preview(store, plan, options), true);
  await beforeRun(json, async () => ['sbatch', 'squeue'].forEach(needTool));
  const machine = await describeMachine();
  await withStore(async (store) => {
    const running = await beforeRun(json, () => stillRunning(store, plan, fresh));
    if (running === null) {
      const claiming: Claiming = (within): ReturnType<Claiming> => claimOfPlan(within, plan, machine, fresh);
      return submitAndFollow(store, { plan, file: resolve(file), hub, claiming }, options);
    }
    note(`This plan is already running, as run ${running}, so nothing was submitted.`);
    return detach ? leave(store, running, json) : attach(store, running, json);
  });
}
