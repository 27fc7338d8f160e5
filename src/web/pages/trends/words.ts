// A trend in words: its title, its answer, and what it leaves out.
import { ROUGH } from '../../../core/dashboard/along.ts';
import { differencesAmong } from '../../../core/dashboard/differences.ts';
import { formatInUnit, formatMeasure, lackingFor } from '../../../core/dashboard/measures.ts';
import { termsInWords } from '../../../core/dashboard/rates.ts';
import { signed } from '../../../core/dashboard/trend/drops.ts';
import type { Drop, Step, Trend } from '../../../core/dashboard/trend/trend.ts';
import { isDoubt } from '../../../core/flags.ts';
import { formatCount, plural } from '../../../core/format.ts';
import type { Field } from '../../dashboard/field.ts';
import { plainNumber } from '../../fields/amount.ts';
import { isRegression, isRough, type Mark, marksOf, type Scene } from './lines.ts';

export const VERDICTS: Record<Drop['verdict'], string> = {
  regression: 'Regression',
  coverage: 'Other configurations',
  interpolation: 'Interpolation',
  inconclusive: 'Inconclusive',
};

const GAPS: Record<NonNullable<Step['gap']>, string> = {
  too_slow: 'Short of the target',
  faster: 'Not measured as slow as the target',
  unplaced: 'No interactivity or throughput',
};

const targetInWords = ({ target, statistic }: Trend): string =>
  target === null ? '' : ` at ${plainNumber(target)} tok/s per user${statistic === 'median' ? '' : ` (${statistic})`}`;

export const titleOf = ({ measure, trend }: Scene): string => `${measure.title}${targetInWords(trend)}`;

const lackOf = ({ measure, all }: Scene, { member }: Mark): string => {
  const rate = all.find((line) => line.member === member)?.rate;
  return `No ${lackingFor(measure, rate) ?? 'such figure'}`;
};

/** `1,234`, with its interval where it has one, or why there is none. */
export function valueInWords(mark: Mark, scene: Scene, hasUnit = true): string {
  const { value, step } = mark;
  if (value === undefined) return step.gap ? GAPS[step.gap] : lackOf(scene, mark);
  const interval = step.interval ? ` (${step.interval.map(formatMeasure).join('–')})` : '';
  const unit = scene.unit.replace('GPU or machine', mark.member.series.per === 'gpu' ? 'GPU' : 'machine');
  const rough = isRough(mark) ? '≈' : '';
  if (hasUnit && !interval) return rough + formatInUnit(value, unit);
  return `${rough}${formatMeasure(value)}${interval}${hasUnit ? ` ${unit}` : ''}`;
}

/** The flags on the points that a value rests on. */
export const flagsOf = ({ step }: Mark): string => [...new Set(step.points.flatMap(({ flags }) => flags))].join(', ');

export const changeInWords = ({ change }: Drop): string => (change === null ? 'Target lost' : signed(change));

/** Without an image's name, which is too long for a sentence. */
const versionOf = ({ step }: Mark, { trend }: Scene): string | undefined =>
  trend.slots[step.slot ?? -1]?.label ?? step.version?.match(/^[\w.+-]{1,24}$/)?.[0];

/** `in 0.24.0` where that is what changed, and otherwise the day. */
function whenOf(mark: Mark, other: Mark, scene: Scene): string {
  const version = versionOf(mark, scene);
  return version && version !== versionOf(other, scene) ? `in ${version}` : `on ${mark.step.date}`;
}

/** Of a lone series. "No regression" alone would hide how wide the intervals are. */
function lastChangeOf(scene: Scene): string {
  const [before, after] = marksOf(scene.shown)
    .filter(({ value }) => value !== undefined)
    .slice(-2);
  if (scene.shown.length > 1 || !before || !after) return '';
  const [was, is] = [whenOf(before, after, scene), whenOf(after, before, scene)];
  return ` The latest is ${valueInWords(after, scene)} ${is}, after ${valueInWords(before, scene, false)} ${was === is ? 'earlier that day' : was}.`;
}

export function headlineOf(scene: Scene): string {
  const { trend, shown } = scene;
  const marks = marksOf(shown);
  const what = trend.by === 'date' ? 'run' : 'version';
  const regressions = marks.filter(isRegression).sort((a, b) => b.step.time - a.step.time);
  const among =
    shown.length === 1
      ? `${plural(marks.length, what)} of ${shown[0]?.member.label}`
      : `${formatCount(shown.length)} series`;
  const [latest] = regressions;
  if (latest?.drop) {
    const which = shown.length > 1 ? `${latest.member.label}, ` : '';
    const change = changeInWords(latest.drop).toLowerCase();
    return `${plural(regressions.length, 'regression')} in ${among}${regressions.length > 1 ? '. The latest' : ''}: ${which}${change} ${whenOf(latest, latest.drop.before, scene)}.`;
  }
  if (shown.length === 0) return 'No series is switched on.';
  const compared = shown.filter(({ drawn }) => drawn > 1).length;
  const where = compared < shown.length ? `the ${formatCount(compared)} series with two or more ${what}s` : among;
  const doubtful = marks.filter(({ drop }) => drop).length;
  if (doubtful > 0)
    return `No clear regression in ${where}. ${plural(doubtful, 'drop')} may have another cause.${lastChangeOf(scene)}`;
  // Where there are intervals, they may be too wide to rule one out.
  const clear = marks.some(({ step }) => step.interval) ? 'clear ' : '';
  if (compared > 0)
    return `No ${clear}regression of more than ${plainNumber(trend.threshold)}% in ${where}.${lastChangeOf(scene)}`;
  if (shown.every((line) => line.marks.length < 2)) return `One ${what} so far, so there is nothing to compare yet.`;
  return `No series has this figure in two ${what}s${targetInWords(trend)}.`;
}

export function leftOutOf({ undated, unversioned }: Trend): string[] {
  return [
    undated > 0 && `${plural(undated, 'undated result')} left out.`,
    unversioned > 0 && `${plural(unversioned, 'result')} with no version or image left out.`,
  ].filter((note) => note !== false);
}

export function notesOf(scene: Scene, { terms, names }: Pick<Field, 'terms' | 'names'>): string[] {
  const { trend, measure, shown } = scene;
  const marks = marksOf(shown);
  const count = (test: (mark: Mark) => unknown): number => marks.filter(test).length;
  const [gaps, lacking] = [count(({ step }) => step.gap), count(({ step, value }) => !step.gap && value === undefined)];
  const flagged = count(({ step }) => !step.gap && step.points.some(({ flags }) => flags.some(isDoubt)));
  const isListed = shown.some(({ rate }) => rate.basis && rate.basis !== 'owned' && rate.basis !== 'entered');
  const legend = [
    count(isRegression) > 0 && `▼ marks a regression of more than ${plainNumber(trend.threshold)}%.`,
    count((mark) => isRegression(mark) && mark.value === undefined) > 0 && 'On an upright line, it lost the target.',
    count((mark) => mark.drop && !isRegression(mark)) > 0 && '▽ marks a drop that may have another cause.',
    count(({ step }) => step.interval) > 0 && 'Bars are 95% intervals.',
    trend.target !== null && "Each value is read along its run's frontier, and never beyond it.",
    count(isRough) > 0 && `A hollow point is rough (≈): it lies between two that differ over ${ROUGH}× in throughput.`,
    trend.by === 'version' &&
      `A version shows its newest run${trend.target === null ? '' : ' that reaches the target'}.`,
  ];
  const absent = [
    gaps > 0 &&
      `${formatCount(gaps)} of ${plural(marks.length, 'curve')} ${gaps === 1 ? 'does not span the target, and is a gap' : 'do not span the target, and are gaps'}.`,
    lacking > 0 &&
      `${plural(lacking, 'run')} left out for lack of ${measure.needs ? `a ${measure.needs} or ` : ''}this figure.`,
    ...leftOutOf(trend),
    flagged > 0 && `Flagged points lie behind ${plural(flagged, 'value')}: the table says which.`,
  ];
  const held = [
    measure.needs && `Each series keeps one ${measure.needs} on every date.`,
    measure.needs === 'price' && isListed && termsInWords(terms),
    measure.needs === 'power' && `Listed powers are from the set ${terms.prices}.`,
  ];
  const paragraphs = [legend, absent, held].map((sentences) => sentences.filter(Boolean).join(' '));
  return [
    ...paragraphs,
    ...differencesAmong(
      shown.map(({ member }) => member.series),
      names,
    ),
  ].filter(Boolean);
}
