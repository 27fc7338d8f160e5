// Whether a change for the worse between two runs is a regression. docs/trends.md gives the rules.
import { plural } from '../../format.ts';
import { atTarget } from '../along.ts';
import type { Point, Series } from '../curves.ts';
import { type Measure, measured, type Reading } from '../measures.ts';
import { configurationOf } from './configuration.ts';
import type { ReadStage } from './stages.ts';
import type { Drop } from './trend.ts';

export type Pair = [before: Point, after: Point];

export type Finding = Pick<Drop, 'verdict' | 'reason'>;

export interface Rules {
  measure: Measure;
  /** As a fraction. */
  threshold: number;
  /** Null for races. */
  target: number | null;
  across: string;
  /** By the results' intervals. Null where their source gives none. */
  compare(pairs: Pair[]): Finding | null;
}

/** A series keeps one price and one power, so a change is the same whatever they are. */
const UNIT_RATE = { usd_per_hour: 1, kw: 1, basis: null };

export const signed = (change: number): string => `${change < 0 ? '−' : '+'}${Math.abs(100 * change).toFixed(1)}%`;

export const hasFigure = ({ at, series }: ReadStage, measure: Measure): boolean =>
  at.status === 'within' && Boolean(measured(measure, at, UNIT_RATE, series));

/** NaN where either lacks the figure. */
function changeOf(before: Reading, after: Reading, measure: Measure, series: Series): number {
  const [a, b] = [before, after].map((reading) => measured(measure, reading, UNIT_RATE, series));
  return (b ?? Number.NaN) / (a || Number.NaN) - 1;
}

const lossOf = (change: number, { better }: Measure): number => (better === 'higher' ? -change : change);

const fallOf = ([before, after]: Pair, name: string): number =>
  1 - (after.figures[name] ?? Number.NaN) / (before.figures[name] ?? Number.NaN);

/** A run that holds one configuration twice is known by the better. */
function byConfiguration(points: Point[]): Map<string, Point> {
  const rising = points.toSorted((a, b) => (a.figures.tput_total ?? 0) - (b.figures.tput_total ?? 0));
  return new Map(rising.map((point) => [configurationOf(point), point]));
}

function sharedBy(before: ReadStage, after: ReadStage): { pairs: Pair[]; isWhole: boolean } {
  const [earlier, later] = [byConfiguration(before.points), byConfiguration(after.points)];
  const pairs = [...earlier].flatMap(([key, point]): Pair[] =>
    later.has(key) ? [[point, later.get(key) as Point]] : [],
  );
  return { pairs, isWhole: pairs.length === earlier.size && pairs.length === later.size };
}

const BY_THRESHOLD = 'Its source gives no intervals, so this goes by the threshold alone.';

const confirmed = (pairs: Pair[], evidence: string, rules: Rules): Finding => {
  const { verdict, reason } = rules.compare(pairs) ?? { verdict: 'regression', reason: BY_THRESHOLD };
  return { verdict, reason: `${evidence} ${reason}`.trim() };
};

/** The drop must be there among the configurations that both runs have, and in a point that was really measured. */
function alongFrontier(before: ReadStage, after: ReadStage, rules: Rules, target: number): Finding {
  const { measure, threshold, across } = rules;
  const { pairs, isWhole } = sharedBy(before, after);
  const [a, b] = [0, 1].map((side) =>
    atTarget(
      pairs.map((pair) => pair[side] as Point),
      target,
      across,
    ),
  );
  const shared = plural(pairs.length, 'configuration');
  const change = a?.status === 'within' && b?.status === 'within' ? changeOf(a, b, measure, after.series) : Number.NaN;
  if (a?.status !== 'within' || b?.status !== 'within' || Number.isNaN(change)) {
    return {
      verdict: 'coverage',
      reason: 'The runs measured different configurations around the target, so they do not compare.',
    };
  }
  const overShared = isWhole
    ? ''
    : `The runs differ in their configurations. Over the ${shared} that they share, the change is ${signed(change)}.`;
  if (!isWhole && lossOf(change, measure) <= threshold) return { verdict: 'coverage', reason: overShared };

  const near = pairs.filter(([one, other]) => a.between.includes(one) || b.between.includes(other));
  const losses = near.flatMap((pair) => [
    fallOf(pair, across),
    lossOf(changeOf(...pair, measure, after.series), measure),
  ]);
  const worst = Math.max(0, ...losses.filter(Number.isFinite));
  const moved = `${(100 * worst).toFixed(1)}%`;
  if (worst > threshold)
    return confirmed(near, `${overShared} A measured point beside the target is ${moved} worse.`, rules);
  const reason = `No measured point beside the target is more than ${moved} worse. The rest comes from reading between them.`;
  return { verdict: 'interpolation', reason: `${overShared} ${reason}`.trim() };
}

/** The curve ends short of the target now. That counts only if a point that had reached it was measured again. */
function fallenShort(before: ReadStage, after: ReadStage, rules: Rules, target: number): Finding | null {
  const { across, threshold } = rules;
  const reached = sharedBy(before, after).pairs.filter(([point]) => (point.figures[across] ?? 0) >= target);
  const worst = Math.max(0, ...reached.map((pair) => fallOf(pair, across)).filter(Number.isFinite));
  const evidence = `It no longer reaches the target: a point that did is ${(100 * worst).toFixed(1)}% less interactive.`;
  return worst > threshold ? confirmed(reached, evidence, rules) : null;
}

/** `before` has the figure. Null where `after` is no worse than the threshold allows, or says nothing. */
export function dropBetween(before: ReadStage, after: ReadStage, rules: Rules): Omit<Drop, 'from' | 'to'> | null {
  const { measure, threshold, target } = rules;
  if (after.at.status === 'too_slow' && target !== null) {
    const finding = fallenShort(before, after, rules, target);
    return finding && { ...finding, change: null };
  }
  if (before.at.status !== 'within' || after.at.status !== 'within') return null;
  const change = changeOf(before.at, after.at, measure, after.series);
  if (!(lossOf(change, measure) > threshold)) return null;
  if (target !== null) return { ...alongFrontier(before, after, rules, target), change };
  return { ...confirmed([[before.at.between[0], after.at.between[0]]], '', rules), change };
}
