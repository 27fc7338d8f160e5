// The charts of evals: each one's newest score, and scores over time.

import { groupBy } from '../../../core/dashboard/editions.ts';
import { groupKeyOf, pooled, type Shown, type Standing, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { hardwareColor, type Look, shapeOf, symbolOf } from '../../../core/dashboard/palette.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import { summarize } from '../../../core/stats.ts';
import { dashesOf } from '../../../core/strokes.ts';
import { valueAxis } from '../../charts/axis.ts';
import { themeColor, tooltip } from '../../charts/style.ts';
import type { Picture } from '../../dashboard/picture.ts';
import type { Draw } from '../../dashboard/plot.tsx';
import { drawRanking, type Rank, rankingHeight } from '../../dashboard/ranking.ts';
import type { Theme } from '../../shell/theme.ts';
import type { Choice } from './choice.ts';
import { errorNote, evalName, kindName, percent, REPEATS } from './words.ts';

export interface EvalChart extends Pick<Picture, 'legend'> {
  draw: Draw;
  height: number;
  notes: string[];
}

const format = (value: number): string => `${Number(value.toFixed(2))}%`;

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

function axisNotes(min: number, values: number[]): string[] {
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
    const text = percent(score.value) + (margin === null ? '' : ` ± ${margin.toFixed(2)}`);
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
        ends: margin === null ? undefined : [Math.max(0, value - margin), Math.min(100, value + margin)],
        parts: evals.length > 1 ? evals.map((one) => 100 * (scoreOf(one, kind)?.value ?? Number.NaN)) : [],
      },
    ];
  });
  const range = chart === 'bars' ? { min: 0, max: 100 } : fitted(rows);
  const repeats = rows.some(({ parts }) => parts?.length) ? [`${REPEATS} A small dot is one of them.`] : [];
  const values = rows.map(({ value }) => value);
  return {
    draw: drawRanking(rows, { name: `${kindName(kind)} (%)`, format, ...range }),
    height: rankingHeight(rows.length),
    notes: [errorNote(choice), ...repeats, ...axisNotes(range.min, values)],
  };
}

const isoDay = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
const DAY_MS = 86_400_000;

export function timeChart({ evals, kind, grouping, reach, filters }: Choice, names: Names, theme: Theme): EvalChart {
  const dated = evals.filter((one) => one.date !== null && scoreOf(one, kind));
  const lines = [...groupBy(dated, (one) => groupKeyOf(one, grouping)).values()]
    .map((some) => {
      const first = some[0] as Shown;
      const points = [...groupBy(some, ({ date }) => date ?? '')].flatMap(([date, same]) => {
        const score = pooled(same.flatMap((one) => scoreOf(one, kind) ?? []));
        return score ? [{ date, value: 100 * score.value, se: score.se, evals: same.length }] : [];
      });
      return {
        first,
        label: evalName(first, grouping, names, filters.prec.chosen.length > 1),
        points: points.sort((a, b) => a.date.localeCompare(b.date)),
      };
    })
    .sort((a, b) => a.label.localeCompare(b.label))
    .map((line, at) => {
      const { hardware, precision } = line.first;
      const look: Look = {
        color: hardwareColor(hardware, names, theme),
        shape: shapeOf(precision, names),
        dashes: dashesOf(at),
      };
      return { ...line, look };
    });
  const all = lines.flatMap(({ points }) => points);
  const { min, max } = fitted(all);
  const draw: Draw = (width) => ({
    useUTC: true,
    grid: { left: 60, right: 24, top: 16, bottom: 32 },
    xAxis: {
      type: 'time',
      minInterval: DAY_MS,
      boundaryGap: ['3%', '3%'],
      splitNumber: width < 640 ? 2 : 6,
      axisLabel: { color: themeColor('muted'), hideOverlap: true, formatter: isoDay },
      axisLine: { lineStyle: { color: themeColor('edge') } },
    },
    yAxis: { ...valueAxis({ formatter: format }), name: `${kindName(kind)} (%)`, nameGap: 42, min, max },
    series: lines.map(({ label, look, points, first }) => ({
      type: 'line',
      color: look.color,
      symbolSize: 9,
      showAllSymbol: true,
      symbol: symbolOf(look.shape),
      lineStyle: { width: 1.5, type: look.dashes.length > 0 ? look.dashes : 'solid' },
      itemStyle: first.is_overlay ? { color: themeColor('panel'), borderColor: look.color, borderWidth: 2 } : {},
      emphasis: { focus: 'series' },
      data: points.map(({ date, value }) => ({
        value: [Date.parse(date), Math.max(min, value)],
        ...(value < min && { symbol: 'path://M0 0l6 12l6-12l-6 3z' }),
      })),
      tooltip: {
        formatter({ dataIndex }): HTMLElement {
          const { date, value, se, evals: count } = points[dataIndex] as (typeof points)[number];
          return tooltip(label, [
            [date, percent(value / 100)],
            [
              reach === 1 ? 'Standard error' : '95% interval',
              se === null ? ABSENT : `± ${(100 * reach * se).toFixed(2)}`,
            ],
            ['Evals', formatCount(count)],
          ]);
        },
      },
    })),
  });
  const values = all.map(({ value }) => value);
  return {
    draw,
    height: 400,
    legend: lines,
    notes: ["A point is the mean of a day's evals.", ...axisNotes(min, values)],
  };
}
