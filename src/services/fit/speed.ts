// How fast one stream of a model would go. Nothing here is stored.
import type { Anatomy, Structure } from '../../core/fit/anatomy.ts';
import type { FitSettings, Speed, Target } from '../../core/fit/report.ts';
import { inTurn, type Range, speedRange } from '../../core/fit/speed.ts';
import { bytesOf, splitWorkOf, type Work, workOf, workOfSize } from '../../core/fit/speed-work.ts';
import { formatNumber } from '../../core/format.ts';
import type { Machine } from '../../core/machine.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { isMeasuring, singleStreamsOf } from '../../store/single-streams.ts';
import type { Memory } from './sites.ts';
import { type Reading, readingFor } from './speed-device.ts';
import { precedentsOf } from './speed-precedents.ts';
import { systemOf } from './speed-system.ts';

export interface SpeedQuestion {
  anatomy: Anatomy;
  settings: FitSettings;
  target: Target;
  /** The target, when that is one of the user's machines. */
  machine: Machine | null;
  /** Its system memory, unless it is the machine that this process runs on. */
  memory?: Memory;
  /** Whether memory may be probed now, which it may not while a job is running. */
  mayProbe: boolean;
  /** Whether the settings leave some of it to the CPU, which takes a known structure. */
  isSplit?: boolean;
}

interface Prediction {
  speed: Speed | null;
  notes: string[];
}

/** Tokens in the cache during a short exchange, such as a race. */
const SHORT_DEPTH = 256;

const AS_DENSE =
  'The speed takes all of its size to be read for each token. A mixture of experts would be much faster.';

const none = (why: string): Prediction => ({ speed: null, notes: [`No speed is predicted: ${why}`] });

/** `rangeAt` is for so many tokens in the cache. */
function fullContext({ settings: { context } }: SpeedQuestion, rangeAt: (depth: number) => Range): Partial<Speed> {
  if (context <= SHORT_DEPTH) return {};
  const { low_tok_s, likely_tok_s, high_tok_s } = rangeAt(context);
  return { full_context: { context, low_tok_s, likely_tok_s, high_tok_s } };
}

/** No result of a partial offload has a ceiling, so none narrows this. */
function predictSplit(question: SpeedQuestion, work: Work, onGpu: Reading, onCpu: Reading): Prediction {
  const { anatomy, settings } = question;
  const rangeAt = (depth: number): Range => {
    const { gpu, cpu } = splitWorkOf(anatomy.tensors, anatomy.structure as Structure, depth, settings);
    return inTurn(speedRange(gpu, onGpu.device, [], onGpu.least_gb_s), speedRange(cpu, onCpu.device, []));
  };
  const context = Math.min(SHORT_DEPTH, settings.context);
  const range = rangeAt(context);
  const speed: Speed = {
    ...range,
    bytes_per_token: bytesOf(work),
    context,
    bandwidth_gb_s: (range.ceiling_tok_s * bytesOf(work)) / 1e9,
    bandwidth_source: onCpu.source,
    runs: 0,
    ...fullContext(question, rangeAt),
  };
  const [fast, slow] = [onGpu, onCpu].map(({ device }) => formatNumber(device.gb_s));
  const note = `The GPU reads its part at ${fast} GB/s, and the CPU the rest at ${slow}. The bandwidth is of the two in turn.`;
  return { speed, notes: [...onGpu.notes, ...onCpu.notes, note] };
}

/** `notes` say what the range rests on, or why there is none. */
export async function predictSpeed(store: Store, question: SpeedQuestion): Promise<Prediction> {
  const { anatomy, settings, target } = question;
  const workAt = (depth: number): Work | null => workOf(anatomy, depth, settings);
  const context = Math.min(SHORT_DEPTH, settings.context);
  const work = workAt(context) ?? workOfSize(anatomy);
  if (work === null) return none('it is not known how many of its experts a token uses.');
  if (question.isSplit && target.machine_id === null) return none('part of it is on a CPU that is not known.');
  const registry = await loadRegistry(store);
  // The caller knows only of its own process's jobs.
  const host = question.memory?.host ?? target.machine_id;
  const mayProbe = question.mayProbe && host !== null && !(await isMeasuring(store, host));
  const asked = { ...question, system: (): ReturnType<typeof systemOf> => systemOf(store, question, mayProbe) };
  const reading = await readingFor(asked, registry);
  if (typeof reading === 'string') return none(reading);
  if (question.isSplit) {
    const system = await readingFor({ ...asked, target: { ...target, memory: 'system' } }, registry);
    return typeof system === 'string' ? none(system) : predictSplit(question, work, reading, system);
  }

  const { device, least_gb_s, source, notes } = reading;
  const earlier = target.machine_id === null ? null : await singleStreamsOf(store, target.machine_id, registry);
  const { precedents, note } = precedentsOf(earlier ?? [], question, device);
  const speed: Speed = {
    ...speedRange(work, device, precedents, least_gb_s),
    bytes_per_token: bytesOf(work),
    context,
    bandwidth_gb_s: device.gb_s,
    bandwidth_source: source,
    runs: precedents.length,
  };
  const rangeAt = (depth: number): Range => speedRange(workAt(depth) ?? work, device, precedents, least_gb_s);
  if (workAt(context) === null) notes.push(AS_DENSE);
  else Object.assign(speed, fullContext(question, rangeAt));
  if (settings.streams > 1) notes.push('The speed is that of one stream while the others are idle.');
  return { speed, notes: earlier ? [...notes, note] : notes };
}
