// A chart with a row for each thing, named on the left and with its figure on the right.
import type { EChartsOption, SeriesOption, YAXisComponentOption } from 'echarts';
import { type Shape, symbolOf } from '../../core/dashboard/palette.ts';
import { valueAxis } from './axis.ts';
import type { Drawing } from './chart.tsx';
import type { Draw } from './plot.tsx';
import { themeColor, tooltip } from './style.ts';

export interface Rank {
  label: string;
  color: string;
  value: number;
  /** The value in words. */
  text: string;
  /** For its tooltip. */
  facts: [string, string][];
  shape?: Shape;
  isHollow?: boolean;
  /** The ends of its error bar. */
  ends?: [number, number];
  /** The figures that its value is the mean of. */
  parts?: number[];
}

interface Scale {
  name: string;
  format(value: number): string;
  /** Above 0 the rows are dots, since a bar's length would then mislead. A value under it is an arrow at the edge. */
  min?: number;
  max?: number;
}

const ROW = 36;
const FOOT = 52;
/** Wide enough for most letters at 12 px. */
const LETTER = 6.8;
/** Figures are wider, and must never be cut short. */
const DIGIT = 7.7;

export const rankingHeight = (rows: number): number => FOOT + 12 + ROW * rows;

/** The room and the two axes that put words beside each row, or on a phone above it. */
export function rowFrame(labels: string[], texts: string[], width: number): Pick<EChartsOption, 'grid' | 'yAxis'> {
  const isNarrow = width < 640;
  const roomFor = (all: string[], each: number): number =>
    each * all.reduce((most, { length }) => Math.max(most, length), 0);
  const right = roomFor(texts, DIGIT);
  const left = isNarrow ? width - right - 56 : Math.min(roomFor(labels, LETTER) + 8, 0.42 * width);
  const above = { inside: true, margin: 0, verticalAlign: 'bottom' as const, padding: [0, 0, 7, 0] };
  const axis = (words: string[], position: 'left' | 'right', room: number): YAXisComponentOption => ({
    type: 'category',
    position,
    inverse: true,
    data: words.map((_, at) => `${at}`),
    axisTick: { show: false },
    axisLine: { show: false },
    axisPointer: position === 'right' ? { show: false } : {},
    axisLabel: {
      ...{ interval: 0, color: themeColor('ink'), fontSize: 12, width: room + 8, overflow: 'truncate', margin: 12 },
      ...(position === 'right' && { overflow: 'none' as const }),
      ...(isNarrow && above),
      formatter: (at: string): string => words[Number(at)] ?? '',
    },
  });
  return {
    grid: {
      ...{ top: 12, bottom: FOOT, outerBoundsMode: 'none' },
      ...(isNarrow ? { left: 16, right: 20 } : { left: left + 28, right: right + 28 }),
    },
    yAxis: [axis(labels, 'left', left), axis(texts, 'right', right)],
  };
}

function errorBars(rows: readonly Rank[], min: number): SeriesOption {
  return {
    type: 'custom',
    id: 'errors',
    silent: true,
    clip: true,
    z: 3,
    encode: { x: [0, 1], y: 2 },
    data: rows.flatMap(({ ends, value }, at) => (ends && value >= min ? [[...ends, at]] : [])),
    renderItem(_, api): Drawing {
      const [[low, y], [high]] = [0, 1].map((end) => api.coord([api.value(end), api.value(2)])) as [number[], number[]];
      const pathData = `M${low} ${y}m0 -4v8m0 -4H${high}m0 -4v8`;
      return { type: 'path', shape: { pathData }, style: { stroke: themeColor('ink'), lineWidth: 1.2, fill: 'none' } };
    },
  };
}

function marks(rows: readonly Rank[], min: number, width: number): SeriesOption {
  const paint = ({ color, isHollow }: Rank): object =>
    isHollow ? { color: themeColor('panel'), borderColor: color, borderWidth: 2, opacity: 1 } : { color, opacity: 1 };
  if (min === 0) {
    const data = rows.map((row, at) => ({ value: [row.value, at], itemStyle: { ...paint(row), borderRadius: 2 } }));
    return { type: 'bar', id: 'values', barWidth: width < 640 ? 8 : 16, data };
  }
  const data = rows.map((row, at) => ({
    value: [Math.max(min, row.value), at],
    itemStyle: paint(row),
    symbol: row.value < min ? 'path://M12 0L0 6l12 6l-3-6z' : symbolOf(row.shape ?? 'circle'),
  }));
  return { type: 'scatter', id: 'values', symbolSize: 11, z: 5, data };
}

export function drawRanking(rows: readonly Rank[], { name, format, min = 0, max }: Scale): Draw {
  const parts = rows.flatMap(({ parts = [] }, at) => parts.filter((part) => part >= min).map((part) => [part, at]));
  return (width) => ({
    ...rowFrame(
      rows.map(({ label }) => label),
      rows.map(({ text }) => text),
      width,
    ),
    xAxis: {
      ...valueAxis({ formatter: format }),
      name,
      nameGap: 28,
      min,
      max,
      ...(min === 0 && max && { interval: max / 4 }),
    },
    tooltip: {
      trigger: 'axis',
      axisPointer: { type: 'shadow', axis: 'y' },
      formatter(hits): HTMLElement {
        const row = rows[Number(([hits].flat()[0] as { axisValue?: string }).axisValue)];
        return tooltip(row?.label ?? '', row?.facts ?? []);
      },
    },
    series: [
      marks(rows, min, width),
      errorBars(rows, min),
      { type: 'scatter', id: 'parts', data: parts, symbolSize: 4, z: 4, silent: true, color: themeColor('muted') },
    ],
  });
}
