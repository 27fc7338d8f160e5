// One score for each series or configuration, from the evals of its newest run.
import { groupBy } from '../../lists.ts';
import { sum } from '../../stats.ts';
import type { CurveRun } from '../curves.ts';
import { byAge } from '../editions.ts';
import type { Eval, Score } from './schema.ts';

export type Shown = Eval & { is_overlay?: boolean };

/** A series is hardware, engine and precision. A configuration has its own parallelism and load too. */
export type Grouping = 'series' | 'configuration';

export interface Standing {
  key: string;
  /** Those that `score` is of, or where there is none, the newest run's. */
  evals: [Shown, ...Shown[]];
  score: Score | null;
  /** Evals that failed in that run or since. */
  failed: number;
}

export function groupKeyOf(one: Shown, grouping: Grouping): string {
  const series = [one.is_overlay, one.hardware, one.framework, one.spec_method, one.disagg, one.precision, one.variant];
  return JSON.stringify(grouping === 'series' ? series : [...series, one.parallelism, one.concurrency]);
}

export const scoreOf = ({ scores }: Eval, kind: string): Score | undefined =>
  Object.hasOwn(scores, kind) ? scores[kind] : undefined;

/** Further apart than chance would put them, as when one of them broke. No error bar then describes their mean. */
export function disagree(scores: readonly Score[]): boolean {
  const reach = 6 * scores.reduce((most, { se }) => Math.max(most, se ?? 0), 0);
  const values = scores.map(({ value }) => value).sort((a, b) => a - b);
  return reach > 0 && (values.at(-1) as number) - (values[0] as number) > reach;
}

/**
 * Repeats put the same questions to the same weights, so they are no new sample: their mean keeps the error of one,
 * where independent samples would divide it by the root of their number. However they correlate, it is no larger.
 */
export function pooled(scores: readonly Score[]): Score | null {
  if (scores.length === 0) return null;
  const errors = scores.flatMap(({ se }) => se ?? []);
  return {
    value: sum(scores.map(({ value }) => value)) / scores.length,
    se: errors.length === scores.length && !disagree(scores) ? sum(errors) / errors.length : null,
  };
}

export function standingsOf(
  all: readonly Shown[],
  runs: readonly CurveRun[],
  kind: string,
  grouping: Grouping,
): Standing[] {
  const older = byAge(runs);
  return [...groupBy(all, (one) => groupKeyOf(one, grouping))].map(([key, some]) => {
    const scored = some.filter((one) => scoreOf(one, kind));
    const among = scored.length > 0 ? scored : some;
    const newest = among.reduce((a, b) => (older(a, b) < 0 ? b : a));
    const evals = among.filter((one) => older(one, newest) === 0) as Standing['evals'];
    const failed = some.filter((one) => one.is_failed && older(one, newest) >= 0).length;
    return { key, evals, score: pooled(evals.flatMap((one) => scoreOf(one, kind) ?? [])), failed };
  });
}

/** The kinds of score that these evals have. First is the one that most of them go by. */
export function kindsOf(evals: readonly Eval[]): string[] {
  const named = groupBy(evals, ({ score_name }) => score_name ?? '');
  const kinds = new Set(evals.flatMap(({ scores }) => Object.keys(scores)));
  return [...kinds].sort((a, b) => (named.get(b)?.length ?? 0) - (named.get(a)?.length ?? 0) || a.localeCompare(b));
}
