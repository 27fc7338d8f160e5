// The volume of results as a chart, and as a sheet.
import type { EChartsOption } from 'echarts';
import { labelOf, type Names } from '../../../../core/dashboard/names.ts';
import { formatCount, plural } from '../../../../core/format.ts';
import { sum } from '../../../../core/stats.ts';
import { valueAxis } from '../../../charts/axis.ts';
import { tooltip } from '../../../charts/style.ts';
import type { Sheet } from '../../../dashboard/export-menu.tsx';
import { countsOver, groupsOf, type Period, periodOf, periodsOf, type Row, totalOf } from './tally.ts';

const MOST_IN_TOOLTIP = 10;

interface Style {
  period: Period;
  /** Each bar counts those before it too. */
  isRunning: boolean;
  color: string;
}

export function barsOf(rows: Row[], { period, isRunning, color }: Style, names: Names): EChartsOption {
  const periods = periodsOf(rows, period);
  const counts = countsOver(periods, rows, period);
  const data = isRunning ? counts.map((_, at) => sum(counts.slice(0, at + 1))) : counts;
  const { axisLabel, axisLine, axisTick } = valueAxis();
  function about(name: string): HTMLElement {
    const isCounted = (one: string): boolean => (isRunning ? one <= name : one === name);
    const within = rows.filter(({ date }) => date !== null && isCounted(periodOf(date, period)));
    const groups = groupsOf(within, 'gpu').slice(0, MOST_IN_TOOLTIP);
    return tooltip(
      `${isRunning ? 'Up to ' : ''}${name}${period === 'week' ? "'s week" : ''}: ${plural(totalOf(within), 'result')}`,
      groups.map(([key, some]) => [labelOf(names, 'gpu', key), formatCount(totalOf(some))]),
    );
  }
  return {
    grid: { left: 64, right: 24, top: 16, bottom: 32 },
    xAxis: { type: 'category', data: periods, axisLine, axisTick, axisLabel: { ...axisLabel, formatter: String } },
    yAxis: { ...valueAxis({ formatter: formatCount }), name: 'Results', nameGap: 48, minInterval: 1 },
    tooltip: { trigger: 'axis', formatter: (at): HTMLElement => about([at].flat()[0]?.name ?? '') },
    series: [{ type: 'bar', data, color, barMaxWidth: 40 }],
  } as EChartsOption;
}

export function sheetOf(rows: Row[], names: Names): Sheet {
  return {
    headings: ['Date', 'Hardware', 'Model', 'Results', 'Credit'],
    rows: rows.map(({ date, hardware, model, results, is_own, credit }) => [
      ...[date ?? undefined, labelOf(names, 'gpu', hardware), labelOf(names, 'model', model), results],
      credit ?? (is_own ? 'Measured by Pitwall' : undefined),
    ]),
  };
}
