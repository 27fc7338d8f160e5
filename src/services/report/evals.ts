// A section for each model and task that was scored.
import { modelOf } from '../../core/dashboard/collect.ts';
import { groupBy } from '../../core/dashboard/editions.ts';
import { hardwareColor } from '../../core/dashboard/palette.ts';
import { parallelismOf } from '../../core/dashboard/parallelism.ts';
import { formatEstimate, formatLoad, plural } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import { type Bar, bars } from './bars.ts';
import type { Chosen } from './chosen.ts';
import { configLabel, modelLabel } from './lanes.ts';
import { daysOf, distinct, fold, list, type Section } from './parts.ts';

const wordOf = (value: unknown): string | null => (typeof value === 'string' ? value : null);

function sectionOf(results: Result[], { names }: Chosen): Section {
  const first = results[0] as Result;
  const scored = results.filter(({ metrics }) => metrics.score !== undefined);
  const isShare = scored.every(({ metrics: { score = 0 } }) => score >= 0 && score <= 1);
  const [scale, sign] = isShare ? [100, '%'] : [1, ''];
  const hasDays = distinct(scored.map(({ date }) => date ?? '')).length > 1;
  const rows = scored
    .toSorted((a, b) => (b.metrics.score ?? 0) - (a.metrics.score ?? 0))
    .map((result): Bar => {
      const { metrics, hardware, concurrency, date } = result;
      const estimate = {
        value: scale * (metrics.score as number),
        margin: metrics.score_se === undefined ? null : scale * metrics.score_se,
      };
      const words = [
        configLabel(result, names),
        parallelismOf(result),
        concurrency && formatLoad(result),
        hasDays && date,
      ];
      const ink = { light: hardwareColor(hardware, names, 'light'), dark: hardwareColor(hardware, names, 'dark') };
      return { label: words.filter(Boolean).join(' · '), ink, estimate, figure: formatEstimate(estimate) + sign };
    });
  const [best, worst] = [rows[0], rows.length > 1 ? rows.at(-1) : undefined];
  const title = `${modelLabel(first, names)} · ${wordOf(first.setup.task) ?? 'eval'}`;
  const error = rows.some(({ estimate }) => estimate?.margin !== null) ? ' ± is one standard error.' : '';
  const verdict = worst
    ? `The highest score is ${best?.figure}, by ${best?.label}. The lowest is ${worst.figure}, by ${worst.label}.`
    : `${best?.label} scores ${best?.figure}.`;
  const unscored = results.length - scored.length;
  const omissions = unscored > 0 ? [`Not drawn, for want of a score: ${plural(unscored, 'eval')}.`] : [];
  const unit = [wordOf(first.details.score_name), sign].filter(Boolean).join(', ');
  const chart = bars({ title: 'Score', unit, isZoomed: true }, rows);
  const notes = [
    rows.length > 1 && 'Scores within about three standard errors of each other may differ by chance alone.',
    ...omissions,
  ];
  return {
    title,
    about: `Evals · ${daysOf(results)}`,
    verdicts: best ? [verdict + error] : [],
    body: [chart && fold(rows.length, 'score', chart), list(notes, 'notes')],
    omissions: omissions.map((sentence) => `${title}. ${sentence}`),
  };
}

export function evalSections(chosen: Chosen): Section[] {
  const evals = chosen.results.filter(({ kind, status }) => kind === 'eval' && status === 'ok');
  // Scores of one task by two rules are not one ranking.
  const groups = groupBy(evals, (one) => JSON.stringify([modelOf(one), one.setup.task, one.details.score_name]));
  return [...groups].sort(([a], [b]) => a.localeCompare(b)).map(([, results]) => sectionOf(results, chosen));
}
