import type { AutoNReply } from '../../core/compute/auto-n.ts';
import { computeRefusal } from '../../core/compute/limits.ts';
import type { ComputeSpec } from '../../core/compute/spec.ts';
import { formatN } from '../../core/compute/words.ts';
import { PitwallError } from '../../core/errors.ts';
import { type Lane, parseSpec } from '../../core/spec.ts';
import { probePace } from '../../jobs/compute/probe.ts';
import { needRoom } from '../../jobs/compute/room.ts';
import type { HubClient } from '../../services/hub-client/find.ts';
import { autoN } from '../../services/lanes/auto-n.ts';
import type { Field } from '../on/lanes.ts';
import { flagName, type RunOptions } from '../options/job.ts';
import { statusLine } from '../status-line.ts';
import { note } from '../terminal.ts';
import { withStore } from '../with-store.ts';
import { beforeRun } from './conclude.ts';
import { runHere } from './here.ts';

export interface ComputeOptions extends RunOptions {
  algorithm?: string;
  n?: number | 'default';
  threads?: number | 'default';
  repeat?: number;
  warmup?: number;
}

/** Stands for Auto N until that is chosen. */
const LEAST_N = 2;

const given = (value?: number | 'default'): number | undefined => (value === 'default' ? undefined : value);

function specOf(options: ComputeOptions, n: number, lanes: Partial<Lane>[]): ComputeSpec {
  const { algorithm, threads, repeat, warmup, label, startDeadline } = options;
  const across = startDeadline === undefined ? {} : { start_deadline_s: startDeadline };
  const fields = { kind: 'compute', lanes, algorithm, n, threads: given(threads), repeat, warmup, label, ...across };
  const spec = parseSpec(fields, (field) => (field === 'lanes' ? '--on' : flagName(field))) as ComputeSpec;
  const refusal = computeRefusal(spec, null);
  if (refusal) throw new PitwallError('usage', refusal);
  return spec;
}

async function chosen(choose: () => Promise<number>): Promise<number> {
  const status = statusLine();
  status.show('Choosing N');
  const n = await choose().finally(status.clear);
  note(`Auto N is ${formatN(n)}. To do the same work elsewhere, give --n ${n.toExponential().replace('+', '')}.`);
  return n;
}

async function runThroughHub(
  options: ComputeOptions,
  on: string[],
  { algorithm, threads }: ComputeSpec,
): Promise<void> {
  const [{ runOn }, { computeField }] = await Promise.all([import('../on/run.ts'), import('../on/timed-lanes.ts')]);
  async function ask(hub: HubClient, lanes: Lane[]): Promise<number> {
    const machines = lanes.map(({ machine }) => machine);
    return (await hub.request<AutoNReply>('POST', '/api/compute/auto-n', { algorithm, threads, machines })).n;
  }
  return runOn(options, {
    field: (machines): Field => computeField(on, machines),
    specFor: async (lanes, hub): Promise<ComputeSpec> =>
      specOf(options, given(options.n) ?? (await chosen(() => ask(hub, lanes))), lanes),
  });
}

export async function runCompute(options: ComputeOptions): Promise<void> {
  // Wrong usage is reported before any hub is looked for, and before anything is timed.
  const asked = specOf(options, given(options.n) ?? LEAST_N, [{}]);
  if (options.on) return runThroughHub(options, options.on, asked);
  const question = { algorithm: asked.algorithm, threads: asked.threads };
  async function choose(): Promise<number> {
    const pace = await probePace(question);
    return withStore((store) => autoN(store, question, [pace]));
  }
  const n = await beforeRun(options.json ?? false, async () => {
    await needRoom(asked);
    return given(options.n) ?? chosen(choose);
  });
  await runHere({ ...asked, n }, options);
}
