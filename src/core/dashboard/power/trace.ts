// One sensor's readings as lines to draw and figures to read.
import { percentile, summarize } from '../../stats.ts';
import type { Summary, Trace } from './schema.ts';

export interface Reading {
  /** In seconds. */
  at: number;
  value: number | null;
  /** How many samples it is the highest of. */
  merged?: number;
}

type Known = Reading & { value: number };

export interface Window {
  from: number;
  to: number;
}

/** A wait this many times the usual is a time with no samples. */
const GAP = 4;

const weightOf = (a: Reading, b: Reading): number => Math.max(a.merged ?? 1, b.merged ?? 1);

/** Runs of readings, which must be in order. None crosses a missing reading or a time with no samples. */
function stretchesOf(readings: readonly Reading[]): Known[][] {
  const waits = readings.map((one, index) => {
    const before = readings[index - 1] ?? one;
    return (one.at - before.at) / weightOf(before, one);
  });
  const sorted = Float64Array.from(waits.filter((wait) => wait > 0)).sort();
  // The lower of two middles, so that one pause among three samples is not taken for the usual.
  const longest = GAP * (sorted[Math.floor((sorted.length - 1) / 2)] ?? 0);
  const stretches: Known[][] = [[]];
  for (const [index, reading] of readings.entries()) {
    if (reading.value === null || (waits[index] as number) > longest) stretches.push([]);
    if (reading.value !== null) stretches.at(-1)?.push(reading as Known);
  }
  return stretches.filter((stretch) => stretch.length > 0);
}

/** The integral is by trapezoids, between neighbours in a stretch. */
function summaryOf(stretches: readonly Known[][]): Summary | null {
  const all = stretches.flat();
  const values = all.map(({ value }) => value);
  const plain = summarize(values);
  if (!plain) return null;
  const sorted = Float64Array.from(values).sort();
  const counted = { samples: values.length, peak: sorted.at(-1) as number };
  // Any figure but the peak would be too high.
  if (all.some(({ merged = 1 }) => merged > 1)) return { ...counted, spread: null };
  let [seconds, area] = [0, 0];
  for (const stretch of stretches) {
    for (const [index, { at, value }] of stretch.entries()) {
      const before = stretch[index - 1] ?? { at, value };
      seconds += at - before.at;
      area += ((at - before.at) * (value + before.value)) / 2;
    }
  }
  const { median, p99, std } = plain;
  const [mean, integral] = seconds > 0 ? [area / seconds, area] : [plain.mean, null];
  const spread = { min: sorted[0] as number, mean, median, p95: percentile(sorted, 0.95), p99, std, seconds, integral };
  return { ...counted, spread };
}

/** Its ends, and the lowest and highest reading of each `step` seconds. */
function extremesOf(stretch: Known[], step: number): Known[] {
  const slots = new Map<number, [low: Known, high: Known]>();
  for (const one of stretch) {
    const slot = Math.floor(one.at / step);
    const [low, high] = slots.get(slot) ?? [one, one];
    slots.set(slot, [one.value < low.value ? one : low, one.value > high.value ? one : high]);
  }
  const kept = new Set([stretch[0], ...[...slots.values()].flat(), stretch.at(-1)]);
  return stretch.filter((one) => kept.has(one));
}

/** With about `most` points at most. Undefined for a sensor that never read anything. */
export function traceOf(readings: readonly Reading[], { from, to }: Window, most: number): Trace | undefined {
  const whole = stretchesOf(readings);
  if (whole.length === 0) return undefined;
  const stretches = whole
    .map((stretch) => stretch.filter(({ at }) => at >= from && at <= to))
    .filter((stretch) => stretch.length > 0);
  const summary = summaryOf(stretches);
  const is_thinned = (summary?.samples ?? 0) > most;
  const drawn = is_thinned ? stretches.map((stretch) => extremesOf(stretch, (2 * (to - from)) / most)) : stretches;
  return { lines: drawn.map((line) => line.map(({ at, value }) => [at, value])), is_thinned, summary };
}
