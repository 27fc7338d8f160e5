import type { LineSeriesOption } from 'echarts/charts';
import { memo, type ReactNode } from 'react';
import { formatCount, formatMs, formatNumber, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { doubtsOf } from '../../../core/standings.ts';
import { Chart, type ChartOption } from '../../charts/chart.tsx';
import { markerOf, themeColor, tooltip } from '../../charts/style.ts';
import { flagName } from '../../run/flags.tsx';
import type { LaneView } from '../../run/view.ts';
import { byConcurrency, isPlotted, usersOf } from './plotted.ts';

const DASHES = ['solid', 'dashed', 'dotted'] as const;

function pointTip(name: string, { concurrency, metrics, flags }: Result): HTMLElement {
  const rows: [string, string][] = [
    ['Concurrency', formatCount(concurrency)],
    ['Throughput', `${formatNumber(metrics.output_throughput)} tok/s`],
    ['Per user, median', `${formatNumber(metrics.median_intvty)} tok/s`],
    ['First token, median', formatMs(metrics.median_ttft_ms)],
  ];
  if (flags.length > 0) rows.push(['Flags', flags.map(({ code }) => flagName(code)).join(', ')]);
  return tooltip(name, rows);
}

function seriesOf({ index, name, color, precision, results }: LaneView): LineSeriesOption {
  const points = byConcurrency(results.filter(isPlotted));
  const at = (dataIndex: number): Result => points[dataIndex] as Result;
  return {
    type: 'line',
    id: `lane-${index}`,
    color,
    data: points.map((point) => ({
      value: [point.metrics.median_intvty, point.metrics.output_throughput],
      // Hollow, since a queued point would otherwise look like the best one here.
      ...(doubtsOf(point).length > 0 && {
        itemStyle: { color: themeColor('panel'), borderColor: color, borderWidth: 2 },
      }),
    })),
    symbol: markerOf(precision),
    symbolSize: 10,
    lineStyle: { width: 2, type: DASHES[index % DASHES.length] },
    label: {
      show: true,
      position: 'top',
      color: themeColor('ink'),
      fontSize: 11,
      textBorderColor: themeColor('panel'),
      textBorderWidth: 3,
      formatter: ({ dataIndex }) => usersOf(at(dataIndex)),
    },
    labelLayout: { hideOverlap: true },
    tooltip: { formatter: ({ dataIndex }) => pointTip(name, at(dataIndex)) },
  };
}

function optionOf(lanes: LaneView[]): ChartOption {
  const text = { color: themeColor('muted'), fontSize: 12 };
  // Both axes start at zero, so that a small difference looks small.
  const axis = {
    type: 'value' as const,
    min: 0,
    boundaryGap: [0, '6%'] as [number, string],
    splitNumber: 4,
    nameLocation: 'middle' as const,
    nameTextStyle: text,
    axisLabel: { ...text, hideOverlap: true },
    axisTick: { show: false },
    axisLine: { lineStyle: { color: themeColor('edge') } },
    splitLine: { lineStyle: { color: themeColor('line') } },
  };
  return {
    // Animation would take the processor from the engine being timed.
    animation: false,
    textStyle: { fontFamily: getComputedStyle(document.body).fontFamily },
    grid: { left: 64, right: 28, top: 24, bottom: 56 },
    tooltip: { confine: true, backgroundColor: themeColor('panel'), borderColor: themeColor('edge') },
    xAxis: { ...axis, name: 'Interactivity (median tok/s per user)', nameGap: 30 },
    yAxis: { ...axis, name: 'Throughput (output tok/s in all)', nameGap: 38 },
    series: lanes.map(seriesOf),
  };
}

function CurveChart({ lanes }: { lanes: LaneView[] }): ReactNode {
  const points = lanes.flatMap(({ results }) => results.filter(isPlotted));
  return (
    <Chart option={optionOf(lanes)} label={`Throughput against interactivity: ${plural(points.length, 'point')}`} />
  );
}

/** What the chart shows of the lanes. Their progress changes many times a second, and is not part of it. */
function drawn(lanes: LaneView[]): string {
  return JSON.stringify(lanes.map(({ name, color, results }) => [name, color, results.map(({ id }) => id)]));
}

export const Curve = memo(CurveChart, (before, after) => drawn(before.lanes) === drawn(after.lanes));
