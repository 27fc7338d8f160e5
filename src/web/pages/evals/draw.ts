// The chart of each series' or configuration's newest score.

import type { Score } from '../../../core/dashboard/evals/schema.ts';
import { disagree, type Standing, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { hardwareColor, shapeOf } from '../../../core/dashboard/palette.ts';
import { formatCount } from '../../../core/format.ts';
import { summarize } from '../../../core/stats.ts';
import type { Draw } from '../../charts/plot.tsx';
import { drawRanking, type Rank, rankingHeight } from '../../charts/ranking.ts';
import type { Theme } from '../../shell/theme.ts';
import type { Choice } from './choice.ts';
import { errorNote, evalName, kindName, percent, REPEATS, SPLIT } from './words.ts';

export interface EvalChart {
  draw: Draw;
  height: number;
  isEmpty: boolean;
  notes: string[];
}

const format = (value: number): string => `${Number(value.toFixed(2))}%`;

/** In percent, within what a score can be. */
export const endsOf = ({ value, se }: Score, reach: number): Rank['ends'] =>
  se === null
    ? undefined
    : [Math.max(0, 100 * value - 100 * reach * se), Math.min(100, 100 * value + 100 * reach * se)];

/** In whole percent, around all but any score so far below the rest that it would squeeze them into a line. */
export function fitted(marks: readonly Pick<Rank, 'value' | 'ends' | 'parts'>[]): { min: number; max: number } {
  const median = summarize(marks.map(({ value }) => value))?.median ?? 0;
  const isNear = (value: number): boolean => value >= 0.85 * median;
  const all = marks.flatMap(({ value, ends = [], parts = [] }) =>
    isNear(value) ? [value, ...ends, ...parts.filter(isNear)] : [],
  );
  const [low, high] = [all.reduce((a, b) => Math.min(a, b), 100), all.reduce((a, b) => Math.max(a, b), 0)];
  return { min: Math.max(0, Math.ceil(low) - 1), max: Math.min(100, Math.floor(high) + 1) };
}

export function axisNotes(min: number, values: number[]): string[] {
  if (min === 0) return [];
  const under = values.filter((value) => value < min).length;
  const edge = under > 0 ? ` An arrow at its edge is a score below that (${formatCount(under)}).` : '';
  return [`The axis starts at ${min}%, so small differences look large.${edge}`];
}

export function newestChart(standings: readonly Standing[], choice: Choice, names: Names, theme: Theme): EvalChart {
  const { kind, reach, grouping, chart } = choice;
  const rows = standings.flatMap(({ evals, score, failed }): Rank[] => {
    if (!score) return [];
    const [first] = evals;
    const [value, margin] = [100 * score.value, score.se === null ? null : 100 * reach * score.se];
    const each = evals.flatMap((one) => scoreOf(one, kind) ?? []);
    const parts = each.map((one) => 100 * one.value).sort((a, b) => a - b);
    const range = disagree(each) ? ` (${parts[0]?.toFixed(1)}–${parts.at(-1)?.toFixed(1)})` : '';
    const text = percent(score.value) + (margin === null ? range : ` ± ${margin.toFixed(2)}`);
    const facts: Rank['facts'] = [
      [kindName(kind), text],
      ['Date', first.date ?? 'None given'],
      ['Evals', formatCount(evals.length)],
      ['Questions', formatCount(first.questions)],
    ];
    if (failed > 0) facts.push(['Failed then or since', formatCount(failed)]);
    return [
      {
        ...{
          label: evalName(first, grouping, names, choice.filters.prec.chosen.length > 1),
          value,
          text,
          facts,
          isHollow: first.is_overlay,
        },
        color: hardwareColor(first.hardware, names, theme),
        shape: shapeOf(first.precision, names),
        ends: endsOf(score, reach),
        parts: parts.length > 1 ? parts : [],
      },
    ];
  });
  const range = chart === 'bars' ? { min: 0, max: 100 } : fitted(rows);
  const repeats = rows.some(({ parts }) => parts?.length) ? [`${REPEATS} A small dot is one of them.`] : [];
  const values = rows.map(({ value }) => value);
  return {
    draw: drawRanking(rows, { name: `${kindName(kind)} (%)`, format, ...range }),
    height: rankingHeight(rows.length),
    isEmpty: rows.length === 0,
    notes: [
      errorNote(choice),
      ...repeats,
      ...(rows.some(({ text }) => text.endsWith(')')) ? [SPLIT] : []),
      ...axisNotes(range.min, values),
    ],
  };
}
