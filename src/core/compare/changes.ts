// From two figures and their intervals to a verdict. docs/comparing.md gives the rules.

import type { Result } from '../result.ts';
import { combined, type Spread, t95, tTail } from '../stats.ts';
import { isTimedResult } from '../timed-work.ts';
import { handicapOf } from '../verdicts/disturbed.ts';
import type { Change, ChangeVerdict } from './comparison.ts';
import { excuseOf } from './excuses.ts';
import { type Headline, headlinesOf, type Uncertainty, uncertaintyOf } from './headlines.ts';
import { deliveredLength, LENGTH_TOLERANCE, type Side } from './workloads.ts';

/** The deviation between runs that is assumed of a result without repeats, which cannot show its own. */
export const ASSUMED_DRIFT = 0.02;

/** A change before it is judged, which takes knowing how many others were looked at. */
export interface Shift {
  headline: Headline;
  a: number;
  b: number;
  /** As fractions of A. */
  change: number;
  bounds: [low: number, high: number] | null;
  /** How often an unchanged server would move this far in this direction. */
  chance: number;
  /** How far the length that it grows with moved the same way, as a fraction. */
  lengthChange: number;
  isRepeated: boolean;
  /** Why it cannot be judged at all. */
  excuse: string | null;
  /** What the slower side suffered, which may be all of the change. */
  handicap: string | null;
  /** Why it has no bounds, if it has none. */
  unbounded: string;
}

const drift = ({ isRepeated }: Uncertainty): Spread => ({
  error: isRepeated ? 0 : ASSUMED_DRIFT,
  degrees: Number.POSITIVE_INFINITY,
});

const isFromBeforeIntervals = ({ workload, intervals, metrics }: Result): boolean =>
  workload === null && Object.keys(intervals).length === 0 && (metrics.completed ?? 0) > 1;

function whyUnbounded(sides: Side[], metric: string): string {
  if (sides.every(({ result }) => isTimedResult(result))) {
    return sides.every(({ result }) => result.method === 'pitwall') ? 'one repeat' : 'its source gives no interval';
  }
  const imported = sides.find(
    ({ spec, result }) => !spec && !result.workload && !uncertaintyOf(result, metric),
  )?.result;
  const isOld = sides.some(({ spec, result }) => spec && isFromBeforeIntervals(result));
  if (!imported) return isOld ? 'measured before intervals were stored' : 'too few requests';
  const { completed, [metric.replace(/^(median|mean)_|^/, 'std_')]: deviation } = imported.metrics;
  if (deviation === undefined) return 'its source gives no interval';
  return completed === undefined ? 'its source gives no count of requests' : 'too few requests';
}

function shiftOf(sideA: Side, sideB: Side, headline: Headline): Shift {
  const [before, after] = [sideA.result, sideB.result];
  const { metric, length } = headline;
  const [a, b] = [before.metrics[metric] as number, after.metrics[metric] as number];
  const [lengthA, lengthB] = [before, after].map((result) => length && deliveredLength(result, length));
  const grown = lengthA && lengthB ? (lengthB / lengthA - 1) * Math.sign(b - a) : 0;
  const isWorse = (b - a) * headline.sign > 0;
  const handicap = isWorse ? handicapOf(after, before) : handicapOf(before, after);
  const shift = {
    headline,
    a,
    b,
    change: b / a - 1,
    lengthChange: Math.min(Math.max(0, grown), LENGTH_TOLERANCE),
    excuse: excuseOf(sideA, sideB, headline),
    handicap: handicap && `${isWorse ? 'B' : 'A'} was ${handicap}`,
    unbounded: whyUnbounded([sideA, sideB], metric),
  };
  const [ofA, ofB] = [uncertaintyOf(before, metric), uncertaintyOf(after, metric)];
  if (!ofA || !ofB) return { ...shift, bounds: null, chance: 1, isRepeated: false };

  const log = Math.log(b / a);
  const [down, up] = [combined(ofA.up, ofB.down), combined(ofA.down, ofB.up)];
  const { error, degrees } = combined(log > 0 ? down : up, drift(ofA), drift(ofB));
  return {
    ...shift,
    bounds: [Math.expm1(log - t95(down.degrees) * down.error), Math.expm1(log + t95(up.degrees) * up.error)],
    chance: log === 0 ? 0.5 : tTail(Math.abs(log) / error, degrees),
    isRepeated: ofA.isRepeated && ofB.isRepeated,
  };
}

export function shiftsOf(a: Side, b: Side): Shift[] {
  return headlinesOf(a, b).map((headline) => shiftOf(a, b, headline));
}

const isSlower = ({ change, headline }: Shift): boolean => change * headline.sign > 0;

/**
 * The shifts that chance does not explain, by Benjamini and Hochberg's procedure in each direction. However many
 * figures an unchanged server is judged on, it has about one chance in 40 of any being picked as slower.
 */
export function beyondChance(shifts: Shift[]): Set<Shift> {
  const tested = shifts.filter(({ bounds }) => bounds !== null);
  return new Set(
    [true, false].flatMap((slower) => {
      const ranked = tested.filter((shift) => isSlower(shift) === slower).sort((a, b) => a.chance - b.chance);
      return ranked.slice(
        0,
        ranked.findLastIndex(({ chance }, at) => chance <= (0.025 * (at + 1)) / tested.length) + 1,
      );
    }),
  );
}

function verdictOf(shift: Shift, threshold: number, isClear: boolean): [ChangeVerdict, string | null] {
  const { bounds, change, headline, lengthChange, isRepeated, excuse, handicap, unbounded } = shift;
  if (excuse !== null || bounds === null) return ['inconclusive', excuse ?? unbounded];
  const reach = Math.max(-bounds[0], bounds[1]);
  if (reach <= threshold) return ['same', null];
  if (reach <= headline.noise) return ['same', 'within timer noise'];
  if (Math.abs(change) <= threshold || bounds[0] * bounds[1] <= 0) return ['inconclusive', null];
  if (Math.abs(change) <= headline.noise) return ['inconclusive', 'may be timer noise'];
  if (!isClear)
    return ['inconclusive', isRepeated ? 'may be chance, among so many figures' : 'runs can differ this much'];
  if (Math.abs(change) <= threshold + lengthChange) return ['inconclusive', `${headline.length} lengths differ too`];
  if (handicap !== null) return ['inconclusive', handicap];
  return [isSlower(shift) ? 'slower' : 'faster', null];
}

/** `threshold` is a fraction. */
export function changeOf(shift: Shift, threshold: number, isClear: boolean): Change {
  const { headline, a, b, change, bounds } = shift;
  const [verdict, reason] = verdictOf(shift, threshold, isClear);
  const [low_pct, high_pct] = bounds ? [bounds[0] * 100, bounds[1] * 100] : [null, null];
  const { metric, label } = headline;
  return { metric, label, a, b, change_pct: change * 100, low_pct, high_pct, verdict, reason };
}

/** One slower figure makes a point slower, whatever else got faster. */
export function verdictOfPoint(shifts: Shift[], changes: Change[], threshold: number): ChangeVerdict {
  const has = (wanted: ChangeVerdict): boolean => changes.some(({ verdict }) => verdict === wanted);
  if (has('slower')) return 'slower';
  const open = shifts.filter((_, index) => changes[index]?.verdict === 'inconclusive');
  const isLarge = ({ change, headline }: Shift): boolean => Math.abs(change) > Math.max(threshold, headline.noise);
  if (has('faster')) return open.some((shift) => isSlower(shift) && isLarge(shift)) ? 'inconclusive' : 'faster';
  return has('same') && open.every((shift) => shift.headline.isSecondary && !isLarge(shift)) ? 'same' : 'inconclusive';
}
