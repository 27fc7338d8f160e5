// Each series' or configuration's scores over time.
import type { LineSeriesOption } from 'echarts';

import { groupBy } from '../../../core/dashboard/editions.ts';
import { groupKeyOf, pooled, type Shown, scoreOf } from '../../../core/dashboard/evals/scores.ts';
import type { Names } from '../../../core/dashboard/names.ts';
import { hardwareColor, type Look, shapeOf, symbolOf } from '../../../core/dashboard/palette.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import { dashesOf } from '../../../core/strokes.ts';
import { valueAxis } from '../../charts/axis.ts';
import { themeColor, tooltip } from '../../charts/style.ts';
import type { Draw } from '../../dashboard/plot.tsx';
import type { Theme } from '../../shell/theme.ts';
import type { Choice } from './choice.ts';
import { axisNotes, type EvalChart, endsOf, fitted, format } from './draw.ts';
import { errorNote, evalName, kindName, percent } from './words.ts';

const isoDay = (ms: number): string => new Date(ms).toISOString().slice(0, 10);
const DAY_MS = 86_400_000;

export function timeChart(choice: Choice, names: Names, theme: Theme): EvalChart {
  const { evals, kind, grouping, reach, filters } = choice;
  const dated = evals.filter((one) => one.date !== null && scoreOf(one, kind));
  const lines = [...groupBy(dated, (one) => groupKeyOf(one, grouping)).values()]
    .map((some) => {
      const first = some[0] as Shown;
      const points = [...groupBy(some, ({ date }) => date ?? '')].flatMap(([date, same]) => {
        const score = pooled(same.flatMap((one) => scoreOf(one, kind) ?? []));
        return score
          ? [{ date, value: 100 * score.value, se: score.se, ends: endsOf(score, reach), evals: same.length }]
          : [];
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
    grid: { left: 72, right: 24, top: 16, bottom: 32 },
    xAxis: {
      type: 'time',
      minInterval: DAY_MS,
      boundaryGap: ['3%', '3%'],
      splitNumber: width < 640 ? 2 : 6,
      axisLabel: { color: themeColor('muted'), hideOverlap: true, formatter: isoDay },
      axisLine: { lineStyle: { color: themeColor('edge') } },
    },
    yAxis: { ...valueAxis({ formatter: format }), name: `${kindName(kind)} (%)`, nameGap: 48, min, max },
    series: lines.flatMap(({ label, look, points, first }): LineSeriesOption[] => [
      {
        type: 'line',
        silent: true,
        symbol: 'none',
        z: 1,
        color: look.color,
        lineStyle: { width: 1, opacity: 0.45 },
        // Its error bars, as one line that breaks between them.
        data: points.flatMap(({ date, ends = [] }) => [...ends, null].map((end) => [Date.parse(date), end])),
      },
      {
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
      },
    ]),
  });
  const values = all.map(({ value }) => value);
  return {
    draw,
    height: 400,
    legend: lines,
    notes: ["A point is the mean of a day's evals.", errorNote(choice), ...axisNotes(min, values)],
  };
}
