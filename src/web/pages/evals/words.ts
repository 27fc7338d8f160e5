// What the page of evals says of them.
import { disagree, type Grouping, type Shown, type Standing, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import { labelOf, type Names, seriesName } from '../../../core/dashboard/names.ts';
import { formatCount, formatLoad, plural } from '../../../core/format.ts';
import { summarize } from '../../../core/stats.ts';
import type { Choice } from './choice.ts';

const KINDS = new Map([
  ['em_strict', 'Exact match, strict'],
  ['em_flexible', 'Exact match, flexible'],
  ['acc', 'Accuracy'],
  ['acc_norm', 'Accuracy, normalised by length'],
  ['score', 'Score'],
]);

export const kindName = (kind: string): string => KINDS.get(kind) ?? kind;

export const percent = (share: number): string => `${(100 * share).toFixed(2)}%`;

const deploymentOf = ({ parallelism, concurrency }: Shown): string =>
  [parallelism, concurrency !== null && formatLoad({ concurrency, rate: null })].filter(Boolean).join(' · ');

export function evalName(one: Shown, grouping: Grouping, names: Names, withPrecision = true): string {
  const rest = [grouping === 'configuration' && deploymentOf(one), one.is_overlay && 'overlay'];
  const precision = withPrecision && labelOf(names, 'precision', one.precision);
  return [seriesName(one, names), precision, ...rest].filter(Boolean).join(' · ');
}

function rangeOf(standings: readonly Standing[], grouping: Grouping): string {
  const scores = standings.flatMap(({ score }) => score ?? []);
  const values = scores.map(({ value }) => value);
  const median = summarize(values)?.median;
  if (median === undefined) return 'None of these evals has a score.';
  if (scores.length === 1) return `One ${grouping} scores ${percent(median)}.`;
  const count = grouping === 'series' ? `${formatCount(scores.length)} series` : plural(scores.length, grouping);
  const range = `${count} score ${percent(Math.min(...values))} to ${percent(Math.max(...values))}.`;
  if (scores.some(({ se }) => se === null)) return range;
  const low = scores.filter(({ value, se }) => median - value > 2 * (se ?? 0)).length;
  const those = low === 0 ? 'None is' : low === 1 ? 'One is' : `${formatCount(low)} are`;
  return `${range} ${those} more than two standard errors under the median, ${percent(median)}.`;
}

/** A mean hides an eval that broke, which is what the page is opened for. */
export function verdictOf(
  standings: readonly Standing[],
  { grouping, kind }: Pick<Choice, 'grouping' | 'kind'>,
): string {
  const split = standings.map(({ evals }) => evals.flatMap((one) => scoreOf(one, kind) ?? [])).filter(disagree);
  const range = rangeOf(standings, grouping);
  if (split.length === 0) return range;
  const lowest = split.flat().reduce((low, { value }) => Math.min(low, value), 1);
  const those = split.length === 1 ? 'One is a mean' : `${formatCount(split.length)} are means`;
  return `${range} ${those} of evals that disagree, the lowest at ${percent(lowest)}.`;
}

export function errorNote({ reach }: Choice): string {
  return reach === 1
    ? "Error bars are one standard error on each side, as the source gives it: the doubt from the task's having only so many questions."
    : "Error bars are 95% intervals: 1.96 times the source's standard error on each side.";
}

export const REPEATS =
  'The evals of one run are averaged. They answer the same questions, so their mean keeps the error of one.';

export const SPLIT =
  "Where a run's evals disagree by over six standard errors, their range stands in place of an error bar.";

/** What is not drawn, or not in the usual way. */
export function countNotes({ evals, kind, undated, chart }: Choice): string[] {
  const count = (isSo: (one: Shown) => unknown): number => evals.filter(isSo).length;
  const notes: [number, string][] = [
    [count(({ is_failed }) => is_failed), 'that failed'],
    [count((one) => !one.is_failed && !scoreOf(one, kind)), 'without this kind of score'],
    [undated + (chart === 'time' ? count((one) => one.date === null && scoreOf(one, kind)) : 0), 'with no date'],
  ];
  const left = notes.flatMap(([some, why]) => (some > 0 ? `${plural(some, 'eval')} ${why}` : []));
  const [old, bare] = [count(({ date }) => date === null), count((one) => scoreOf(one, kind)?.se === null)];
  return [
    left.length > 0 && `Left out: ${left.join('; ')}.`,
    old > 0 && chart !== 'time' && `Taken as the oldest: ${plural(old, 'eval')} with no date.`,
    bare > 0 && `No error is given for ${plural(bare, 'eval')}.`,
  ].filter((note) => note !== false);
}
