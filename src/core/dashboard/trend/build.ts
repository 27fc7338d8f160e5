// From a slice's pooled curves to its trend.
import type { Intervals } from '../../intervals.ts';
import type { Curves, Point } from '../curves.ts';
import { narrowed } from '../editions.ts';
import { LATENCIES, type Measure, measured } from '../measures.ts';
import { dropBetween, hasFigure, type Rules } from './drops.ts';
import { byVersion, likeliestTarget, type ReadStage, readAt, stagesOf } from './stages.ts';
import type { Drop, Step, Trend } from './trend.ts';

export interface TrendQuestion {
  kind: string;
  by: Trend['by'];
  measure: Measure;
  /** In percent. */
  threshold: number;
  /** By default, the one that most curves reach. */
  target?: number;
}

/** What only whole results can tell. */
export interface Evidence {
  compare: Rules['compare'];
  intervalsOf(point: Point): Intervals;
}

/** Agentic rows may have no medians. */
function statisticOf({ points }: Curves): string {
  const count = (name: string): number => points.filter(({ figures }) => name in figures).length;
  return count('median_intvty') >= count('mean_intvty') ? 'median' : 'mean';
}

/** A point is in one run, of one series and one version. An edition that only adds to another ends with its own. */
const idOf = ({ points, run_id }: ReadStage): string =>
  points.filter((point) => point.run_id === run_id).reduce((least, { id }) => (least && least < id ? least : id), '') ||
  `${run_id}.${points[0]?.id}`;

function stepOf(stage: ReadStage, measure: Measure, across: string, intervals: Intervals): Step {
  const { series, run_id, date, time, version, slot, at } = stage;
  const isRead = (name: string): boolean =>
    name.startsWith(measure.key) || !LATENCIES.some((one) => name.endsWith(one));
  const figures = Object.fromEntries(
    Object.entries('figures' in at ? at.figures : {}).filter(([name]) => isRead(name)),
  );
  const near = 'between' in at ? [...new Set(at.between)] : 'nearest' in at ? [at.nearest] : [];
  const name = Object.keys(figures).find((one) => one.startsWith(measure.key)) ?? '';
  const { low, high } = intervals[name] ?? {};
  const ends = [low, high].flatMap(
    (end) => (end && measured(measure, { gpus: null, figures: { [name]: end } }, { basis: null }, series)) || [],
  );
  return {
    ...{ id: idOf(stage), series: series.key, run_id, date, time, version, slot, figures },
    gap: at.status === 'within' ? null : at.status,
    gpus: 'gpus' in at ? at.gpus : null,
    interval: ends.length === 2 ? ends : null,
    points: near.map(({ id, run_id, gpus, concurrency, rate, parallelism, flags, figures: own }) => ({
      ...{ id, run_id, gpus, concurrency, rate, parallelism, flags },
      interactivity: own[across] ?? null,
      throughput: own.tput_total ?? null,
    })),
  };
}

/** Each stage against the last before it that has the figure. A target that stays out of reach is told once. */
function dropsOf(line: ReadStage[], rules: Rules): Drop[] {
  const drops: Drop[] = [];
  let before: ReadStage | undefined;
  for (const stage of line) {
    const drop = before && dropBetween(before, stage, rules);
    const last = drops.at(-1);
    const isTold =
      before &&
      drop?.change === null &&
      last?.change === null &&
      last.from === idOf(before) &&
      last.verdict === drop.verdict;
    if (before && drop && !isTold) drops.push({ from: idOf(before), to: idOf(stage), ...drop });
    if (hasFigure(stage, rules.measure)) before = stage;
  }
  return drops;
}

export function trendOf(curves: Curves, question: TrendQuestion, evidence: Evidence): Omit<Trend, 'changelog'> {
  const { kind, by, measure, threshold } = question;
  const statistic = statisticOf(curves);
  const across = `${statistic}_intvty`;
  const staged = stagesOf(curves, by);
  const counted = staged.flat().filter(({ version }) => by === 'date' || version);
  const target = kind === 'race' ? null : (question.target ?? likeliestTarget(counted, across));
  const read = staged.map((line) =>
    line.map((stage): ReadStage => ({ ...stage, slot: null, at: readAt(stage, target, across) })),
  );
  const { lines, slots } = by === 'version' ? byVersion(read) : { lines: read, slots: [] };

  const stages = lines.flat();
  const intervalsOf = ({ at }: ReadStage): Intervals =>
    target === null && 'between' in at ? evidence.intervalsOf(at.between[0]) : {};
  const rules = { measure, threshold: threshold / 100, target, across, compare: evidence.compare };
  const { series, runs } = narrowed(
    curves,
    stages.flatMap(({ points }) => points),
  );
  const unversioned = by === 'version' ? staged.flat().filter(({ version }) => !version) : [];
  return {
    ...{ kind, by, measure: measure.key, threshold, target, statistic, series, runs, slots },
    steps: stages.map((stage) => stepOf(stage, measure, across, intervalsOf(stage))),
    drops: lines.flatMap((line) => dropsOf(line, rules)),
    undated: curves.points.filter(({ date }) => !date).length,
    unversioned: new Set(unversioned.flatMap(({ points }) => points)).size,
  };
}
