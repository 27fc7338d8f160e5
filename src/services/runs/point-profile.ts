// A point's records, of which there may be a million, made small enough to draw.
import { setImmediate as breathe } from 'node:timers/promises';
import type { PointProfile, Timeline, TimelineBar } from '../../core/api.ts';
import { Histogram } from '../../core/histogram.ts';
import type { RequestRecord } from '../../core/result.ts';
import { sum } from '../../core/stats.ts';
import { oneLine } from '../../core/text.ts';

/** Bars of successful requests, in one repeat and in all. Other requests get a quarter as many again. */
const BARS = { repeat: 400, point: 12_000 };
/** The store answers without leaving the event loop, so others get a turn this often. */
const TURN_MS = 10;
const GOLDEN = (Math.sqrt(5) - 1) / 2;

/**
 * Keeps an evenly spread share of what it is offered. Every nth request would not do: under a load of
 * n users, it would always be the first of its wave.
 */
class Sampler {
  readonly #limit: number;
  #share = 1;
  kept: { draw: number; bar: TimelineBar }[] = [];
  offered = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  offer(record: RequestRecord): void {
    const draw = (this.offered++ * GOLDEN) % 1;
    if (draw >= this.#share) return;
    this.kept.push({ draw, bar: barOf(record) });
    while (this.kept.length > this.#limit) {
      this.#share *= 0.9;
      this.kept = this.kept.filter((one) => one.draw < this.#share);
    }
  }
}

function barOf(record: RequestRecord): TimelineBar {
  const { index, status, error, scheduled_ms, resent, start_ms, ttft_ms, e2el_ms, itl_ms, output_tokens } = record;
  return {
    index,
    status,
    error: error && oneLine(error, 200),
    scheduled_ms,
    resent,
    start_ms,
    ttft_ms,
    last_token_ms: e2el_ms ?? (ttft_ms === null ? null : ttft_ms + sum(itl_ms)),
    output_tokens,
  };
}

type Latency = keyof PointProfile['distributions'];

function timesOf({ scheduled_ms, start_ms, ttft_ms, tpot_ms, e2el_ms, itl_ms }: RequestRecord): [Latency, number[]][] {
  const own = (ms: number | null): number[] => (ms === null ? [] : [ms]);
  const scheduled = (ms: number | null): number[] =>
    ms === null || scheduled_ms === null ? [] : [start_ms - scheduled_ms + ms];
  return [
    ['ttft', own(ttft_ms)],
    ['tpot', own(tpot_ms)],
    ['itl', itl_ms],
    ['e2el', own(e2el_ms)],
    ['sched_ttft', scheduled(ttft_ms)],
    ['sched_e2el', scheduled(e2el_ms)],
  ];
}

/** Failures are sampled apart, so that a rare one is never thinned away. */
type Samplers = Record<'ok' | 'other', Sampler>;

function timelineOf([repeat, { ok, other }]: [number, Samplers]): Timeline {
  const bars = [...ok.kept, ...other.kept].map(({ bar }) => bar).sort((a, b) => a.index - b.index);
  return { repeat, requests: ok.offered + other.offered, unsuccessful: other.offered, bars };
}

/** Reads the records once, in fixed memory. As in the metrics, only successful requests have latencies. */
export async function profileOf(
  records: AsyncIterable<RequestRecord>,
  repeats: number,
  signal: AbortSignal,
): Promise<PointProfile> {
  const limit = Math.min(BARS.repeat, Math.ceil(BARS.point / repeats));
  const histograms = new Map<Latency, Histogram>();
  const samplers = new Map<number, Samplers>();
  let turnEnds = performance.now() + TURN_MS;
  for await (const record of records) {
    const own = samplers.get(record.repeat) ?? { ok: new Sampler(limit), other: new Sampler(Math.ceil(limit / 4)) };
    samplers.set(record.repeat, own);
    own[record.status === 'ok' ? 'ok' : 'other'].offer(record);
    for (const [name, times] of record.status === 'ok' ? timesOf(record) : []) {
      const histogram = histograms.get(name) ?? new Histogram();
      histograms.set(name, histogram);
      for (const ms of times) histogram.add(ms);
    }
    if (performance.now() < turnEnds) continue;
    await breathe(null, { signal });
    turnEnds = performance.now() + TURN_MS;
  }
  const distributions = [...histograms].map(([name, histogram]) => [name, histogram.finish()]);
  return {
    distributions: Object.fromEntries(distributions.filter(([, distribution]) => distribution)),
    timelines: [...samplers].map(timelineOf).sort((a, b) => a.repeat - b.repeat),
  };
}
