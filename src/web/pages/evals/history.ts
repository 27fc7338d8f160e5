// A strip for each series or configuration, with its scores over time. On one axis they would hide each other.
import type { LineSeriesOption, YAXisComponentOption } from 'echarts';
import { groupKeyOf, pooled, type Standing, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { hardwareColor, shapeOf, symbolOf } from '../../../core/dashboard/palette.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import { groupBy } from '../../../core/lists.ts';
import { dayAxis } from '../../charts/day-axis.ts';
import type { Draw } from '../../charts/plot.tsx';
import { rankingHeight, rowFrame } from '../../charts/ranking.ts';
import { themeColor, tooltip } from '../../charts/style.ts';
import type { Theme } from '../../shell/theme.ts';
import type { Choice } from './choice.ts';
import { axisNotes, type EvalChart, endsOf, fitted } from './draw.ts';
import { errorNote, evalName, percent } from './words.ts';

/** A strip is taller than a ranking's row by this much. */
const TALLER = 1.4;

/** In the order of `standings`. */
export function timeChart(standings: readonly Standing[], choice: Choice, names: Names, theme: Theme): EvalChart {
  const { evals, kind, grouping, reach, filters } = choice;
  const dated = groupBy(
    evals.filter(({ date }) => date !== null),
    (one) => groupKeyOf(one, grouping),
  );
  const strips = standings.flatMap(({ key, evals: [first] }) => {
    const points = [...groupBy(dated.get(key) ?? [], ({ date }) => date ?? '')]
      .flatMap(([date, same]) => {
        const scores = same.flatMap((one) => scoreOf(one, kind) ?? []);
        const score = pooled(scores);
        return score ? { date, score, value: 100 * score.value, ends: endsOf(score, reach), scores } : [];
      })
      .sort((a, b) => a.date.localeCompare(b.date));
    const text = (points.length > 1 ? [points[0], points.at(-1)] : points).map((one) => percent(one?.score.value ?? 0));
    const label = evalName(first, grouping, names, filters.prec.chosen.length > 1);
    return points.length > 0 ? { first, label, points, text: text.join(' → ') } : [];
  });
  const all = strips.flatMap(({ points }) => points);
  const { min, max } = fitted(all);

  function seriesOf({ first, label, points }: (typeof strips)[number], row: number, room: number): LineSeriesOption[] {
    const placeOf = (value: number): number => row + 0.92 - (room * (Math.max(min, value) - min)) / (max - min);
    const color = hardwareColor(first.hardware, names, theme);
    const line = { type: 'line' as const, yAxisIndex: 2, color };
    return [
      {
        ...{ ...line, silent: true, symbol: 'none', z: 1, lineStyle: { width: 1, color: themeColor('muted') } },
        // Its error bars, as one line that breaks between them.
        data: points.flatMap(({ date, ends = [] }) => [...ends.map(placeOf), null].map((y) => [Date.parse(date), y])),
      },
      {
        ...{ ...line, id: `days ${row}`, symbolSize: 8, showAllSymbol: true, lineStyle: { width: 1.5 } },
        symbol: symbolOf(shapeOf(first.precision, names)),
        itemStyle: first.is_overlay ? { color: themeColor('panel'), borderColor: color, borderWidth: 2 } : {},
        data: points.map(({ date, value }) => ({
          value: [Date.parse(date), placeOf(value)],
          ...(value < min && { symbol: 'path://M0 0l6 12l6-12l-6 3z' }),
        })),
        tooltip: {
          formatter({ dataIndex }): HTMLElement {
            const { date, score, scores } = points[dataIndex] as (typeof points)[number];
            const margin = score.se === null ? ABSENT : `± ${(100 * reach * score.se).toFixed(2)}`;
            return tooltip(label, [
              [date, percent(score.value)],
              [reach === 1 ? 'Standard error' : '95% interval', margin],
              ['Evals', formatCount(scores.length)],
              ['Lowest', percent(scores.reduce((low, { value }) => Math.min(low, value), 1))],
            ]);
          },
        },
      },
    ];
  }
  const draw: Draw = (width) => {
    const [labels, texts] = [strips.map(({ label }) => label), strips.map(({ text }) => text)];
    const { grid, yAxis } = rowFrame(labels, texts, width);
    const places: YAXisComponentOption = {
      ...{ type: 'value', inverse: true, min: 0, max: strips.length, interval: 1, axisLabel: { show: false } },
      ...{
        axisLine: { show: false },
        axisTick: { show: false },
        splitLine: { lineStyle: { color: themeColor('line') } },
      },
    };
    return {
      ...{ useUTC: true, grid, yAxis: [...[yAxis ?? []].flat(), places] },
      xAxis: { ...dayAxis(all.map(({ date }) => Date.parse(date))), axisLine: { show: false } },
      // On a phone, the words take the top of each strip.
      series: strips.flatMap((strip, row) => seriesOf(strip, row, width < 640 ? 0.55 : 0.84)),
    };
  };
  const values = all.map(({ value }) => value);
  return {
    draw,
    height: rankingHeight(TALLER * strips.length),
    isEmpty: strips.length === 0,
    notes: [
      `A point is the mean of a day's evals. Each strip runs from ${min}% to ${max}%, and gives its first and last score.`,
      errorNote(choice),
      ...axisNotes(min, values),
    ],
  };
}
