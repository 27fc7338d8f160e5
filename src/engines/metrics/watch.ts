// An engine's own account of a point, from its Prometheus page. Nothing here may fail or stall the point.
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { withDeadline } from '../deadline.ts';
import { type Endpoint, exchange } from '../http/client.ts';
import { type Page, pageReaders } from './exposition.ts';
import { COUNTERS, ENGINE_NAMES } from './names.ts';
import { findSubject, namesIn, type Reading, readingOf } from './reading.ts';
import { Tally } from './tally.ts';

/** The longest that a point waits: for the first look, and before and after each repeat. */
const WAIT_MS = 2000;
/** llama-server answers only between batches, which on a CPU can be far apart. Nothing waits for a sample. */
const SAMPLE_WAIT_MS = 30_000;
const FIRST_PAUSE_MS = 50;
const PAUSE_MS = 1000;
/** A long page costs the engine time to write, so it is asked for less often. */
const CHARACTERS_PER_MS = 1000;
const SETTLE_PAUSE_MS = 50;
const SETTLE_READS = 6;

export interface EngineWatch {
  /**
   * Runs `work`, reading counters before and after it and gauges meanwhile. One call at a time.
   * Gauges wait for `started`, so that an engine's idle time before the first request is not in their means.
   */
  during<T>(work: () => Promise<T>, started?: Promise<void>): Promise<T>;
  /** Over every `during` so far. What is unknown is absent. */
  figures(): Record<string, number>;
}

type Read = (signal: AbortSignal) => Promise<Reading>;

const newReader = pageReaders(ENGINE_NAMES.flatMap((names) => namesIn(names)));

/** Null when it fails, is late or is cancelled. */
function within<T>(ms: number, signal: AbortSignal, work: (signal: AbortSignal) => Promise<T>): Promise<T | null> {
  return withDeadline(signal, ms, () => new Error('Late'), work).catch(() => null);
}

/** Counters can trail the replies that they count, so this reads until they hold still and the engine is idle. */
async function readSettled(read: Read, signal: AbortSignal): Promise<Reading | null> {
  let latest: Reading | null = null;
  await within(WAIT_MS, signal, async (limited) => {
    latest = await read(limited);
    for (let reads = 1; reads < SETTLE_READS; reads++) {
      const earlier: Reading = latest;
      await sleep(SETTLE_PAUSE_MS, undefined, { signal: limited });
      latest = await read(limited);
      if (!latest.gauges.running && isDeepStrictEqual(latest.counters, earlier.counters)) return;
    }
  });
  return latest;
}

/** Takes one sample at a time until `stop`, and drops one that is still on its way then. */
async function keepSampling(
  read: Read,
  leastPauseMs: number,
  stop: AbortSignal,
  onSample: (reading: Reading, ms: number) => void,
): Promise<void> {
  let previous = performance.now();
  for (let pause = FIRST_PAUSE_MS; !stop.aborted; pause = Math.min(PAUSE_MS, pause * 2)) {
    // Uneven, or requests that take a whole number of pauses would always be caught at the same stage.
    const ms = Math.max(pause, leastPauseMs) * (0.75 + Math.random() / 2);
    await sleep(ms, undefined, { signal: stop }).catch(() => {});
    const reading = await within(SAMPLE_WAIT_MS, stop, read);
    const now = performance.now();
    if (reading && !stop.aborted) onSample(reading, now - previous);
    previous = now;
  }
}

async function findPage(endpoint: Endpoint, signal: AbortSignal): Promise<{ path: string; page: Page }> {
  const page = await exchange(endpoint, { path: '/metrics', reader: newReader(), signal });
  if (!page.isJson) return { path: '/metrics', page };
  // TensorRT-LLM has JSON there.
  const path = '/prometheus/metrics';
  return { path, page: await exchange(endpoint, { path, reader: newReader(), signal }) };
}

/** Null when the engine publishes nothing usable about this model. Never rejects. */
export async function watchEngine(endpoint: Endpoint, model: string, signal: AbortSignal): Promise<EngineWatch | null> {
  const found = await within(WAIT_MS, signal, (limited) => findPage(endpoint, limited));
  const subject = found && findSubject(found.page.series, model);
  if (!found || !subject) return null;

  const read: Read = async (limited) => {
    const { series } = await exchange(endpoint, { path: found.path, reader: newReader(), signal: limited });
    if (series.length === 0) throw new Error('No longer a page of metrics');
    return readingOf(series, subject);
  };
  const tally = new Tally(subject.names);
  // One missed reading leaves the point's counts unknown, so it is not waited for a second time.
  let counting = namesIn(subject.names, COUNTERS).length > 0;
  async function readCounters(): Promise<Reading | null> {
    const reading = counting ? await readSettled(read, signal) : null;
    counting = reading !== null;
    return reading;
  }

  return {
    async during<T>(work: () => Promise<T>, started?: Promise<void>): Promise<T> {
      let last = await readCounters();
      function advance(reading: Reading | null): void {
        if (last && reading) tally.advance(last, reading);
        last = reading;
      }
      const stop = new AbortController();
      const sampling = Promise.race([started, once(stop.signal, 'abort')]).then(() =>
        keepSampling(read, found.page.size / CHARACTERS_PER_MS, stop.signal, (reading, ms) => {
          tally.sample(reading, ms);
          advance(reading);
        }),
      );
      try {
        return await work();
      } finally {
        stop.abort();
        await sampling;
        advance(await readCounters());
      }
    },
    figures: () => ({ ...tally.gaugeFigures(), ...(counting && tally.counterFigures()) }),
  };
}
