// One sensor's readings as lines to draw and figures to read.
import { percentile, sum } from '../../stats.ts';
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
  const sorted = new Float64Array(waits.filter((wait) => wait > 0)).sort();
  // The lower of two middles, so that one pause among three samples is not taken for the usual.
  const longest = GAP * (sorted[Math.floor((sorted.length - 1) / 2)] ?? 0);
  let stretch: Known[] = [];
  const stretches = [stretch];
  readings.forEach((reading, index) => {
    if (stretch.length > 0 && (reading.value === null || (waits[index] as number) > longest)) {
      stretch = [];
      stretches.push(stretch);
    }
    if (reading.value !== null) stretch.push(reading as Known);
  });
  return stretches.filter(({ length }) => length > 0);
}

/** The integral is by trapezoids, between neighbours in a stretch. One pass and one sort, since the hub waits. */
function summaryOf(stretches: readonly Known[][]): Summary | null {
  const sorted = new Float64Array(sum(stretches.map(({ length }) => length)));
  let [samples, total, seconds, area, isMerged] = [0, 0, 0, 0, false];
  for (const stretch of stretches) {
    let before = stretch[0] as Known;
    for (const one of stretch) {
      sorted[samples++] = one.value;
      total += one.value;
      seconds += one.at - before.at;
      area += ((one.at - before.at) * (one.value + before.value)) / 2;
      isMerged ||= (one.merged ?? 1) > 1;
      before = one;
    }
  }
  if (samples === 0) return null;
  const counted = { samples, peak: sorted.sort().at(-1) as number };
  // Any figure but the peak would be too high.
  if (isMerged) return { ...counted, spread: null };
  const std = Math.sqrt(sorted.reduce((squares, value) => squares + (value - total / samples) ** 2, 0) / samples);
  const ranked = { median: percentile(sorted, 0.5), p95: percentile(sorted, 0.95), p99: percentile(sorted, 0.99) };
  const [mean, integral] = seconds > 0 ? [area / seconds, area] : [total / samples, null];
  return { ...counted, spread: { min: sorted[0] as number, mean, ...ranked, std, seconds, integral } };
}

/** Its ends, and the lowest and highest reading of each `step` seconds. */
function extremesOf(stretch: Known[], step: number): Known[] {
  const first = stretch[0] as Known;
  const kept = new Set([first]);
  let [low, high] = [first, first];
  const keep = (): unknown => (low.at <= high.at ? kept.add(low).add(high) : kept.add(high).add(low));
  for (const one of stretch) {
    if (Math.floor(one.at / step) !== Math.floor(low.at / step)) {
      keep();
      low = high = one;
    } else if (one.value < low.value) low = one;
    else if (one.value > high.value) high = one;
  }
  keep();
  return [...kept.add(stretch.at(-1) as Known)];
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
