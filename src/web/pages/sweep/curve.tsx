import { useQuery } from '@tanstack/react-query';
import type { CustomSeriesOption, LineSeriesOption } from 'echarts/charts';
import { memo, type ReactNode } from 'react';
import type { Names } from '../../../core/dashboard/names.ts';
import { shapeOf, symbolOf } from '../../../core/dashboard/palette.ts';
import { formatLoad, formatMs, formatNumber, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import type { Run } from '../../../core/run.ts';
import { dashesOf, isCrowded } from '../../../core/strokes.ts';
import { doubtsOf } from '../../../core/verdicts/standings.ts';
import { valueAxis } from '../../charts/axis.ts';
import { Chart, type ChartOption, type Drawing } from '../../charts/chart.tsx';
import { fontFamily, themeColor, tooltip } from '../../charts/style.ts';
import { dashboardQuery } from '../../dashboard/data.ts';
import { flagName } from '../../run/flags.tsx';
import { useChangeState } from '../../run/link.ts';
import type { LaneView } from '../../run/view.ts';
import { ACROSS, byLoad, isPlotted, UP } from './plotted.ts';

const CAP_PX = 3;
const NUMBER_PX = 19;

interface Props {
  run: Run;
  lanes: LaneView[];
  /** The lanes of the run that it is compared with. */
  baseline: LaneView[];
}

function pointTip(name: string, point: Result): HTMLElement {
  const { metrics, flags } = point;
  const rows: [string, string][] = [
    ['Load', formatLoad(point)],
    ['Throughput', `${formatNumber(metrics[UP])} tok/s`],
    ['Per user, median', `${formatNumber(metrics[ACROSS])} tok/s`],
    ['First token, median', formatMs(metrics.median_sched_ttft_ms ?? metrics.median_ttft_ms)],
  ];
  if (flags.length > 0) rows.push(['Flags', flags.map(({ code }) => flagName(code)).join(', ')]);
  return tooltip(name, rows);
}

const pointsOf = ({ results }: LaneView): Result[] => byLoad(results.filter(isPlotted));

function lineOf(lane: LaneView, names: Names | undefined, isBaseline: boolean, hasLoads = false): LineSeriesOption {
  const points = pointsOf(lane);
  const color = isBaseline ? themeColor('muted') : lane.color;
  const name = isBaseline ? `Baseline: ${lane.name}` : lane.name;
  const at = (dataIndex: number): Result => points[dataIndex] as Result;
  return {
    type: 'line',
    color,
    data: points.map((point) => ({
      name: isBaseline ? '' : point.id,
      value: [point.metrics[ACROSS], point.metrics[UP]],
      // Hollow, since a queued point would otherwise look like the best one here.
      ...(doubtsOf(point).length > 0 && {
        itemStyle: { color: themeColor('panel'), borderColor: color, borderWidth: 2 },
      }),
    })),
    symbol: symbolOf(names ? shapeOf(points[0]?.precision ?? null, names) : 'circle'),
    symbolSize: 10,
    lineStyle: { width: 2, type: dashesOf(lane.index), opacity: isBaseline ? 0.35 : 1 },
    label: {
      show: hasLoads,
      // Bars run straight from a point, and a curve rises to the left, so above and to the right is free.
      position: [12, -11],
      color: themeColor('ink'),
      fontSize: 11,
      textBorderColor: themeColor('panel'),
      textBorderWidth: 3,
      formatter: ({ dataIndex }) => formatLoad(at(dataIndex)),
    },
    labelLayout: { hideOverlap: true },
    tooltip: { formatter: ({ dataIndex }) => pointTip(name, at(dataIndex)) },
    ...(isBaseline && { z: 1, cursor: 'default', symbolSize: 8, itemStyle: { opacity: 0.45 } }),
  };
}

/** They are clipped and do not stretch the axes, or one wide interval would flatten the whole curve. */
function errorBarsOf(lane: LaneView): CustomSeriesOption {
  const points = pointsOf(lane);
  const style = { stroke: lane.color, lineWidth: 1, opacity: 0.7 };
  return {
    type: 'custom',
    silent: true,
    clip: true,
    data: points.map(({ metrics }) => [metrics[ACROSS], metrics[UP]]),
    renderItem: ({ dataIndex }, { coord }): Drawing => {
      const { metrics, intervals } = points[dataIndex] as Result;
      const lines = [ACROSS, UP].flatMap((metric) => {
        const interval = intervals[metric];
        if (!interval) return [];
        const end = (value: number): number[] =>
          coord([ACROSS, UP].map((axis) => (axis === metric ? value : (metrics[axis] as number))));
        const [from, to] = [end(interval.low), end(interval.high)];
        const [dx, dy] = metric === UP ? [CAP_PX, 0] : [0, CAP_PX];
        const caps = [from, to].map(([x = 0, y = 0]) => [x - dx, y - dy, x + dx, y + dy]);
        return [[...from, ...to], ...caps];
      });
      return {
        type: 'group',
        children: lines.map(([x1, y1, x2, y2]) => ({ type: 'line', shape: { x1, y1, x2, y2 }, style })),
      };
    },
  };
}

/** Each lane's number, above and left of its highest load. Those that would cover each other stand in a row. */
function numbersOf(lanes: LaneView[]): CustomSeriesOption {
  const ends = lanes.flatMap((lane) => {
    const metrics = pointsOf(lane).at(-1)?.metrics;
    return metrics ? [{ lane, at: [metrics[ACROSS], metrics[UP]] as number[] }] : [];
  });
  return {
    type: 'custom',
    silent: true,
    z: 4,
    data: ends.slice(0, 1).map(({ at }) => at),
    renderItem: (_, { coord }): Drawing => {
      const placed: { x: number; y: number; lane: LaneView }[] = [];
      for (const { lane, at } of ends) {
        const [endX = 0, endY = 0] = coord(at);
        const spot = { x: endX - 13, y: endY - 14, lane };
        const covers = ({ x, y }: typeof spot): boolean =>
          Math.abs(x - spot.x) < NUMBER_PX && Math.abs(y - spot.y) < NUMBER_PX;
        while (placed.some(covers)) spot.x -= 2;
        placed.push(spot);
      }
      const look = { fill: themeColor('ink'), backgroundColor: themeColor('panel'), font: `11px ${fontFamily()}` };
      const box = { borderWidth: 1.5, borderRadius: 4, align: 'center', verticalAlign: 'middle' } as const;
      return {
        type: 'group',
        children: placed.map(({ x, y, lane }) => ({
          type: 'text',
          x,
          y,
          style: { ...look, ...box, padding: [2, 4], text: `${lane.index + 1}`, borderColor: lane.color },
        })),
      };
    },
  };
}

/** Among many lanes, loads are written only on the first that has them. */
function showsLoads(lane: LaneView, lanes: LaneView[]): boolean {
  const loadsOf = (one: LaneView): string => pointsOf(one).map(formatLoad).join();
  return !isCrowded(lanes) || lanes.find((other) => loadsOf(other) === loadsOf(lane)) === lane;
}

function optionOf({ lanes, baseline }: Props, names: Names | undefined): ChartOption {
  // Both axes start at zero, so that a small difference looks small.
  const axis = { ...valueAxis(), boundaryGap: [0, '6%'] as [number, string] };
  return {
    grid: { left: 64, right: 40, top: 24, bottom: 56 },
    xAxis: { ...axis, boundaryGap: [0, '12%'], name: 'Interactivity (median tok/s per user)', nameGap: 30 },
    yAxis: { ...axis, name: 'Throughput (output tok/s in all)', nameGap: 38 },
    series: [
      ...baseline.map((lane) => lineOf(lane, names, true)),
      ...lanes.map(errorBarsOf),
      ...lanes.map((lane) => lineOf(lane, names, false, showsLoads(lane, lanes))),
      ...(isCrowded(lanes) ? [numbersOf(lanes)] : []),
    ],
  };
}

function CurveChart(props: Props): ReactNode {
  const change = useChangeState(props.run);
  // Not polled, since a sweep may be running on these cores.
  const names = useQuery({ ...dashboardQuery<Names>('names'), refetchInterval: false }).data;
  return (
    <Chart
      option={optionOf(props, names)}
      label={`Throughput against interactivity: ${plural(props.lanes.flatMap(pointsOf).length, 'point')}`}
      onPick={(point): void => change({ point })}
    />
  );
}

/**
 * What the chart shows of the lanes. Their progress changes many times a second, and is not part of it. A point that
 * is delivered late has the id of the failure that stood in for it.
 */
function drawn({ lanes, baseline }: Props): string {
  return JSON.stringify(
    [...lanes, ...baseline].map(({ name, color, results }) => [
      name,
      color,
      results.map(({ id, status }) => id + status),
    ]),
  );
}

export const Curve = memo(CurveChart, (before, after) => drawn(before) === drawn(after));
