// `--on`: the hub runs the job, and this shows it as if it ran here.
import type { MachinesReply, RunReply } from '../../core/api.ts';
import { LIMITS } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import type { ModelKeys } from '../../core/fleet/match.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Preflight } from '../../core/fleet/preflight.ts';
import type { Run } from '../../core/run.ts';
import type { Lane, Spec } from '../../core/spec.ts';
import { oneLine } from '../../core/text.ts';
import { type HubClient, needHub } from '../../services/hub-client/find.ts';
import { interruption } from '../interrupt.ts';
import type { JobOptions, RunOptions } from '../options/job.ts';
import { beforeRun, conclude } from '../run/conclude.ts';
import { note, paint, printJson } from '../terminal.ts';
import { watchRun } from '../views/progress.ts';
import { type Entry, entriesOf } from './entries.ts';
import { type Following, followRun } from './follow.ts';
import { type Field, fieldOf, type LeftOut, leftOutList } from './lanes.ts';

/** What a command adds to the way through a hub. */
export interface Entrant {
  field(machines: MemberView[], hub: HubClient): Field | Promise<Field>;
  specFor(lanes: Lane[], hub: HubClient): Spec | Promise<Spec>;
}

interface Prepared {
  spec: Spec;
  leftOut: LeftOut[];
}

function warn(code: string, message: string, blocks = false): void {
  note(`${paint(blocks ? 'red' : 'yellow', code, process.stderr)}: ${oneLine(message, 2000)}`);
}

/** By the hub's registry, so that a name finds the same model here as on its page. */
async function keysOf(hub: HubClient, entries: Entry<MemberView>[], machines: MemberView[]): Promise<ModelKeys> {
  const advertised = machines.flatMap(({ engines }) => engines.flatMap(({ models }) => models.map(({ name }) => name)));
  const names = [...new Set([...entries.map(({ model }) => model), ...advertised])].slice(0, LIMITS.modelNames);
  const { keys } = await hub.request<{ keys: (string | null)[] }>('POST', '/api/model-keys', { names });
  return new Map(names.flatMap((name, index) => (keys[index] ? [[name, keys[index]] as const] : [])));
}

export async function modelField(
  { on = [], model = [] }: JobOptions,
  machines: MemberView[],
  hub: HubClient,
): Promise<Field> {
  const entries = entriesOf(on, model, machines);
  return fieldOf(entries, machines, await keysOf(hub, entries, machines));
}

/** The spec, once what stands in its way has been told. Whether it runs is for the hub to say. */
async function prepare(hub: HubClient, { field, specFor }: Entrant): Promise<Prepared> {
  const { machines } = await hub.request<MachinesReply>('GET', '/api/machines');
  const { lanes, leftOut, renamed } = await field(machines, hub);
  const spec = await specFor(lanes, hub);
  if (leftOut.length > 0) warn('left_out', `${leftOutList(leftOut)}.`);
  for (const line of renamed) note(oneLine(line, 2000));
  const { findings } = await hub.request<Preflight>('POST', '/api/preflight', spec);
  for (const { code, message, blocks } of findings) warn(code, message, blocks);
  return { spec, leftOut };
}

async function start(hub: HubClient, spec: Spec): Promise<Run> {
  try {
    return (await hub.request<RunReply>('POST', '/api/runs', spec)).run;
  } catch (error) {
    // The command was written rightly, or preflight would have refused it too. It is the machines that cannot run it.
    throw error instanceof PitwallError && error.code === 'usage' ? new PitwallError('engine', error.message) : error;
  }
}

export async function runOn(options: RunOptions, entrant: Entrant): Promise<void> {
  const { json = false } = options;
  const { hub, run, signal, leftOut } = await beforeRun(json, async () => {
    const found = await needHub(options);
    const prepared = await prepare(found, entrant);
    // From here on, Ctrl-C has a run to cancel.
    return { ...prepared, hub: found, signal: interruption(), run: await start(found, prepared.spec) };
  });
  const show = watchRun();
  const following: Following = {
    findHub: (): Promise<HubClient> => needHub(options),
    signal,
    onMessage: show,
    onNote: (line): void => show({ type: 'note', line }),
  };
  show({ type: 'started', run });
  const outcome = await followRun(hub, run.id, following).catch(async (error: unknown) => {
    // This clears the lanes from the screen.
    show({ type: 'ended', run: { ...run, status: 'failed' } });
    if (json && error instanceof PitwallError) {
      await printJson({ run, results: [], error: { code: error.code, message: error.message } });
    }
    throw error;
  });
  show({ type: 'ended', run: outcome.run });
  await conclude({ ...outcome, ...(leftOut.length > 0 && { left_out: leftOut }) }, json, []);
}
