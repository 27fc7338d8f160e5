// Ranks the lanes of a compute or image race. Each did the same work, so one time orders them.
import { ruleOn } from '../compute/counts.ts';
import { ABSENT, formatEstimate, plural } from '../format.ts';
import type { RawResult, Result } from '../result.ts';
import { byFactor, type Estimate, ratioOf, relativeMargin, type Sample } from '../stats.ts';
import { handicapOf } from './disturbed.ts';
import { WIDE } from './standings.ts';

/** Each kind's headline: its work, over `elapsed_ms`. */
export const PACES = {
  compute: { metric: 'primes_per_s', unit: 'primes/s' },
  image: { metric: 'images_per_min', unit: 'images/min' },
} as const;

const MULTIPLES = [
  [1e9, 'billion '],
  [1e6, 'million '],
] as const;

function over(estimate: Estimate | null, divisor: number): Estimate | null {
  if (estimate === null) return null;
  const { value, margin, ends } = estimate;
  return {
    value: value / divisor,
    margin: margin && margin / divisor,
    ends: ends && [ends[0] / divisor, ends[1] / divisor],
  };
}

/** The unit in which a pace of this size reads best, such as `million primes/s`, and any pace in that unit. */
export function paceScale(kind: string, size = 0): { unit: string; scaled(pace: Estimate | null): Estimate | null } {
  const [divisor, multiple] = MULTIPLES.find(([least]) => size >= least) ?? [1, ''];
  return { unit: multiple + paceOf({ kind }).unit, scaled: (pace): Estimate | null => over(pace, divisor) };
}

/** `2.31 ± 0.04 s`, or `312 (180–541) ms`. */
export function formatElapsed(elapsed: Estimate | null): string {
  if (elapsed === null) return ABSENT;
  return elapsed.value >= 1000 ? `${formatEstimate(over(elapsed, 1000))} s` : `${formatEstimate(elapsed)} ms`;
}

/** How much less sure a median is than the mean of the same values. This is its limit, so it errs wide. */
const MEDIAN_COST = Math.sqrt(Math.PI / 2);

/**
 * The median repeat's time, with a spread whose share of it gives that median's interval on the log scale. There a time
 * and its rate have one interval, and neither reaches zero.
 */
export function elapsedSample(metrics: RawResult['metrics']): Sample | null {
  const { elapsed_ms, mean_elapsed_ms, std_elapsed_ms, completed } = metrics;
  if (!elapsed_ms || !completed) return null;
  if (std_elapsed_ms === undefined) return { mean: elapsed_ms, std: 0, count: 1 };
  // Over the mean, this is close to the deviation of the logarithms. Over the median, one stall could make it any size.
  const share = std_elapsed_ms / (mean_elapsed_ms || elapsed_ms);
  return { mean: elapsed_ms, std: elapsed_ms * share * (completed > 2 ? MEDIAN_COST : 1), count: completed };
}

export interface TimedStanding {
  result: Result;
  name: string;
  /** Null where it has no time. */
  rank: number | null;
  /** Milliseconds for one repeat. */
  elapsed: Estimate | null;
  /** In the unit of `PACES`. */
  pace: Estimate | null;
}

const sampleOf = ({ status, metrics }: Result): Sample | null => (status === 'ok' ? elapsedSample(metrics) : null);

const paceOf = ({ kind }: { kind: string }): (typeof PACES)[keyof typeof PACES] =>
  PACES[kind === 'image' ? 'image' : 'compute'];

function estimateOf(sample: Sample | null, value: number | undefined): Estimate | null {
  return sample === null || value === undefined ? null : byFactor(value, relativeMargin(sample));
}

const STAND_INS = { cache_hit: 'was answered from its cache', cpu_fallback: 'fell back to its CPU' };

/** Why a lane's time is not that of its hardware at this work. */
const standInsOf = ({ name, result }: TimedStanding): string[] =>
  Object.entries(STAND_INS).flatMap(([code, words]) =>
    result.flags.some((flag) => flag.code === code) ? `${name} ${words}` : [],
  );

const but = (caveats: string[]): string => (caveats.length > 0 ? `, but ${caveats.join(', and ')}` : '');

function solo(standing: TimedStanding): string {
  const { name, result, pace } = standing;
  const doubt =
    pace?.margin === null
      ? 'one repeat, so the uncertainty is unknown'
      : `95% interval over ${plural(result.metrics.completed ?? 0, 'repeat')}`;
  const { unit, scaled } = paceScale(result.kind, pace?.value);
  return `${name}: ${formatEstimate(scaled(pace))} ${unit} (${doubt})${but(standInsOf({ ...standing, name: 'it' }))}.`;
}

function duel(first: TimedStanding, second: TimedStanding): string {
  const { value, margin } = ratioOf(sampleOf(second.result) as Sample, sampleOf(first.result) as Sample);
  const logMargin = margin && margin / value;
  const times = `${formatEstimate(byFactor(value, logMargin))} times`;
  const standIns = [first, second].flatMap(standInsOf);
  if (logMargin !== null && Math.log(value) <= logMargin) {
    const why = logMargin > WIDE ? 'noisy' : 'close';
    return `Too ${why} to call between ${first.name} and ${second.name}: ${times} (95% interval)${but(standIns)}.`;
  }
  const handicap = handicapOf(second.result, first.result);
  const caveats = but(handicap ? [...standIns, `${second.name} was ${handicap}`] : standIns);
  return logMargin === null
    ? `${first.name} was ${times} as fast as ${second.name} (one repeat, so the uncertainty is unknown)${caveats}.`
    : `${first.name} is ${times} as fast as ${second.name} (95% interval)${caveats}.`;
}

/** Fastest first. `names` are by lane. */
export function rankTimed(
  results: readonly Result[],
  names: readonly string[],
): { standings: TimedStanding[]; verdict: string[] } {
  // The hub fails a disputed count only as the run ends, and it must not lead until then.
  const soundSample = (result: Result): Sample | null => ('fault' in ruleOn(result, results) ? null : sampleOf(result));
  const times = results.flatMap((result) => soundSample(result)?.mean ?? []);
  const standings = results
    .map((result): TimedStanding => {
      const sample = soundSample(result);
      return {
        result,
        name: names[result.lane] ?? result.machine ?? '',
        rank: sample && times.filter((ms) => ms < sample.mean).length + 1,
        elapsed: estimateOf(sample, sample?.mean),
        pace: estimateOf(sample, result.metrics[paceOf(result).metric]),
      };
    })
    .sort((a, b) => (a.rank ?? results.length + 1) - (b.rank ?? results.length + 1) || a.result.lane - b.result.lane);
  const [first, second] = standings.filter(({ rank }) => rank !== null);
  return { standings, verdict: first ? [second ? duel(first, second) : solo(first)] : [] };
}
