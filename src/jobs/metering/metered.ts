// Telemetry for a run. It lives in the process that supervises the job, so no sensor is read beside the clock.
import { BUILTIN } from '../../core/defaults.ts';
import type { JobEvent, Phase } from '../../core/events.ts';
import type { Lane } from '../../core/spec.ts';
import { reseated } from '../../core/telemetry/rig.ts';
import type { Sample } from '../../core/telemetry/samples.ts';
import { thinned } from '../../core/telemetry/thin.ts';
import type { Emit } from '../job.ts';
import { LaneMeter } from './lane-meter.ts';
import type { Instruments } from './point-meter.ts';

/** Samples that wait to learn whether a loading lane is on this machine. */
const MOST_HELD = 2048;

const STARTS: Phase[] = ['preparing', 'loading'];
const ENDS: Phase[] = ['done', 'failed', 'cancelled'];

/** A sample is passed on well within this time, unless the clock has jumped meanwhile. */
const OLDEST_MS = 2000;

function restamped(sample: Sample, { now }: Instruments): Sample {
  const age = Date.now() - sample.at;
  return now ? { ...sample, at: now() - (age >= 0 && age < OLDEST_MS ? age : 0) } : sample;
}

/**
 * Runs `work`, and adds to what it emits: samples and spans while an engine on this machine is in use, and what
 * was metered to that engine's results. A remote lane's events pass through untouched.
 */
export async function metered(
  instruments: Instruments | null,
  lanes: readonly Lane[],
  emit: Emit,
  work: (emit: Emit) => Promise<void>,
): Promise<void> {
  if (instruments === null) return work(emit);
  const meters = new Map<number, LaneMeter>();
  /** Each lane's events are dealt with in order, and none waits for another lane's. */
  const turns = new Map<number, Promise<unknown>>();
  let held: Sample[] = [];

  function release(): void {
    const starts = [...meters.values()].flatMap(({ isHere, startedAt }) => (isHere ? [startedAt] : []));
    if (starts.length === 0) return;
    const samples = held.splice(0).filter(({ at }) => at >= Math.min(...starts));
    if (samples.length > 0) void emit({ type: 'samples', samples });
  }

  const unsubscribe = instruments.sampler.subscribe((raw) => {
    const sample = reseated(restamped(raw, instruments), instruments.rig);
    for (const meter of meters.values()) meter.add(sample);
    if (held.push(sample) > MOST_HELD) held = thinned(held, MOST_HELD / 2);
    release();
  });

  const follow = async (lane: number, event: JobEvent): Promise<JobEvent | null> => {
    if (event.type === 'phase' && STARTS.includes(event.phase) && !meters.has(lane)) {
      const isBuiltin = lanes[lane]?.engine === BUILTIN;
      meters.set(lane, new LaneMeter(instruments, lane, isBuiltin, (span) => void emit({ type: 'span', span })));
    }
    const meter = meters.get(lane);
    if (meter && event.type === 'result') return { ...event, result: await meter.finish(event.result) };
    if (meter && event.type === 'start' && event.step === 'set') {
      await meter.openAfter(async () => emit(event));
      return null;
    }
    await meter?.follow(event);
    if (event.type === 'placed') release();
    if (event.type === 'phase' && ENDS.includes(event.phase)) {
      meter?.end();
      meters.delete(lane);
    }
    return event.type === 'placed' || event.type === 'window' ? null : event;
  };

  try {
    await work((event) => {
      if (event.type === 'samples' || event.type === 'span') return emit(event);
      const lane = event.type === 'result' ? event.result.lane : event.lane;
      const turn = (turns.get(lane) ?? Promise.resolve()).then(async () => {
        const passed = await follow(lane, event);
        // Wrapped, so that the next event does not wait for this one to be stored.
        return { handled: passed && emit(passed) };
      });
      turns.set(lane, turn);
      return turn.then(async ({ handled }) => void (await handled));
    });
  } finally {
    await Promise.all(turns.values());
    unsubscribe();
    for (const meter of meters.values()) meter.end();
  }
}
