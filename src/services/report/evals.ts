// Scores: a section for each model and task, or for a model that was scored once on many tasks.
import type { Names } from '../../core/dashboard/names.ts';
import { modelOf } from '../../core/dashboard/names.ts';
import { hardwareColor } from '../../core/dashboard/palette.ts';
import { parallelismOf } from '../../core/dashboard/parallelism.ts';
import { formatEstimate, formatLoad, plural } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import type { Result } from '../../core/result.ts';
import { type Bar, bars } from './bars.ts';
import type { Chosen } from './chosen.ts';
import { configLabel, modelLabel } from './lanes.ts';
import { daysOf, distinct, fold, list, type Section } from './parts.ts';

const ERROR = '± is one standard error.';

const wordOf = (value: unknown): string | null => (typeof value === 'string' ? value : null);
const taskOf = ({ setup }: Result): string => wordOf(setup.task) ?? 'eval';
const scoreOf = ({ metrics }: Result): number => metrics.score as number;
const isShare = (result: Result): boolean => scoreOf(result) >= 0 && scoreOf(result) <= 1;

function barOf(result: Result, label: string, isPercent: boolean, names: Names): Bar {
  const [{ hardware, metrics }, scale] = [result, isPercent ? 100 : 1];
  const estimate = {
    value: scale * scoreOf(result),
    margin: metrics.score_se === undefined ? null : scale * metrics.score_se,
  };
  const ink = { light: hardwareColor(hardware, names, 'light'), dark: hardwareColor(hardware, names, 'dark') };
  return { label, ink, estimate, figure: formatEstimate(estimate) + (isPercent ? '%' : '') };
}

const hasErrors = (results: readonly Result[]): boolean =>
  results.some(({ metrics }) => metrics.score_se !== undefined);

function taskSection(results: Result[], names: Names): Section {
  const first = results[0] as Result;
  const isPercent = results.every(isShare);
  const hasDays = distinct(results.map(({ date }) => date ?? '')).length > 1;
  const rows = results
    .toSorted((a, b) => scoreOf(b) - scoreOf(a))
    .map((one) => {
      const words = [
        configLabel(one, names),
        parallelismOf(one),
        one.concurrency && formatLoad(one),
        hasDays && one.date,
      ];
      return barOf(one, words.filter(Boolean).join(' · '), isPercent, names);
    });
  const [best, worst] = [rows[0], rows.at(-1)] as [Bar, Bar];
  const verdict =
    best === worst
      ? `${best.label} scores ${best.figure}.`
      : `The highest score is ${best.figure}, by ${best.label}. The lowest is ${worst.figure}, by ${worst.label}.`;
  const unit = [wordOf(first.details.score_name), isPercent && '%'].filter(Boolean).join(', ');
  const chance =
    rows.length > 1 && 'Scores within about three standard errors of each other may differ by chance alone.';
  return {
    title: `${modelLabel(first, names)} · ${taskOf(first)}`,
    about: `Evals · ${daysOf(results)}`,
    verdicts: [hasErrors(results) ? `${verdict} ${ERROR}` : verdict],
    body: [fold(rows.length, 'score', bars({ title: 'Score', unit, isZoomed: true }, rows)), list([chance], 'notes')],
    omissions: [],
  };
}

/** Tasks differ in how hard they are, so these are not ranked. */
function suiteSection(results: Result[], names: Names): Section {
  const first = results[0] as Result;
  const rows = results.map((one) =>
    barOf(one, [taskOf(one), wordOf(one.details.score_name)].filter(Boolean).join(' · '), true, names),
  );
  return {
    title: `${modelLabel(first, names)} · ${plural(rows.length, 'task')}`,
    about: `Evals · ${configLabel(first, names)} · ${daysOf(results)}`,
    verdicts: [],
    body: [bars({ title: 'Score', unit: '%' }, rows), list([hasErrors(results) && ERROR], 'notes')],
    omissions: [],
  };
}

export function evalSections({ results, names }: Chosen): Section[] {
  const evals = results.filter(({ kind, status, metrics }) => kind === 'eval' && status === 'ok' && 'score' in metrics);
  // Scores of one task by two rules are not one ranking.
  const tasks = [...groupBy(evals, (one) => JSON.stringify([modelOf(one), taskOf(one), one.details.score_name]))]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([, some]) => some);
  const single = tasks.flatMap((some) => (some.length === 1 ? some.filter(isShare) : []));
  const suites = [...groupBy(single, (one) => `${modelOf(one)} ${configLabel(one, names)}`).values()].filter(
    (some) => some.length > 1,
  );
  const inSuites = new Set(suites.flat());
  return [
    ...tasks.filter(([first]) => !inSuites.has(first as Result)).map((some) => taskSection(some, names)),
    ...suites.map((some) => suiteSection(some, names)),
  ];
}
