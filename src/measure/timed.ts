// The figures of one piece of work that was done several times, and timed whole.
import type { Intervals } from '../core/intervals.ts';
import type { RawResult } from '../core/result.ts';
import { byFactor, relativeMargin, type Sample, type Summary, sum, summarize } from '../core/stats.ts';
import { WIDE } from '../core/verdicts/standings.ts';
import { elapsedSample } from '../core/verdicts/timed-standings.ts';

/** Timers and schedulers alone can move a repeat by this much. */
const JITTER_MS = 100;

/**
 * `repeatsMs` has at least one time. `work` gives, by metric, what one repeat does in the unit of that rate: 25 primes
 * are `{primes_per_s: 25}`, and 2 images are `{images_per_min: 2 * 60}`. Rates are the median repeat's, which one stall
 * does not move.
 */
export function timedFigures(
  repeatsMs: readonly number[],
  work: Record<string, number>,
): Pick<RawResult, 'metrics' | 'intervals' | 'flags'> {
  const { median, mean, std } = summarize(repeatsMs) as Summary;
  const [fastest, slowest, count] = [Math.min(...repeatsMs), Math.max(...repeatsMs), repeatsMs.length];
  const rates = Object.entries(work).map(([name, amount]) => [name, (1000 * amount) / median] as const);
  const metrics = {
    completed: count,
    failed: 0,
    duration_s: sum(repeatsMs) / 1000,
    elapsed_ms: median,
    mean_elapsed_ms: mean,
    std_elapsed_ms: std,
    min_elapsed_ms: fastest,
    ...Object.fromEntries(rates),
  };
  const margin = relativeMargin(elapsedSample(metrics) as Sample);
  const intervals: Intervals = {};
  for (const [name, value] of [['elapsed_ms', median] as const, ...rates]) {
    const { ends } = byFactor(value, margin);
    if (ends) intervals[name] = { low: ends[0], high: ends[1], over: 'repeats', count };
  }
  const isNoisy = slowest > (1 + WIDE) * fastest && slowest - fastest >= JITTER_MS;
  const message =
    `The slowest repeat took ${Math.round(100 * (slowest / fastest - 1))}% longer than the fastest. ` +
    'Something else was probably using the machine: close it, or measure more with --repeat.';
  return { metrics, intervals, flags: isNoisy ? [{ code: 'noisy', message }] : [] };
}
