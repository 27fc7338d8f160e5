// The chart, as ECharts is told of it.
import type { CustomSeriesOption, EChartsOption, LineSeriesOption, ScatterSeriesOption } from 'echarts';
import { type Measure, unitOf } from '../../../core/dashboard/measures.ts';
import { symbolOf } from '../../../core/dashboard/palette.ts';
import { isDoubt } from '../../../core/flags.ts';
import { groupBy } from '../../../core/lists.ts';
import { logTicks } from '../../../core/ticks.ts';
import { valueAxis } from '../../charts/axis.ts';
import { fontFamily, themeColor } from '../../charts/style.ts';
import type { Frame, Span } from './frame.ts';
import { type Box, placeTags } from './tags.ts';
import { tipOf } from './tip.ts';
import type { Dot, Trace } from './traces.ts';

export const LABELS = ['names', 'load', 'parallelism', 'none'] as const;

export interface Drawing {
  traces: readonly Trace[];
  x: Measure;
  y: Measure;
  labels: (typeof LABELS)[number];
  isFrontierOnly: boolean;
}

/** With more points than this, those off the frontiers are drawn in bulk, and small. */
export const CROWD = 400;
/** More names than this could not be matched to their curves. */
const MOST_TAGS = 16;
const MOST_BOLD = 8;

export const gridAt = (width: number): Record<'left' | 'right' | 'top' | 'bottom', number> => ({
  ...{ left: width < 500 ? 62 : 68, right: width < 500 ? 10 : 20 },
  ...{ top: 14, bottom: 48 },
});

export const dotsOf = ({ traces, isFrontierOnly }: Drawing): Dot[] =>
  traces.flatMap(({ dots, frontier }) => (isFrontierOnly ? frontier : dots));

export const isFlagged = ({ point }: Dot): boolean => point.flags.some(isDoubt);

export function axisName(measure: Measure, traces: readonly Trace[]): string {
  const series = traces.map((trace) => trace.series);
  return `${measure.title} (${unitOf(measure, series)})`;
}

const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact', maximumSignificantDigits: 7 });
const PLAIN = new Intl.NumberFormat('en-US', { maximumSignificantDigits: 7 });

function axisOf({ min, max, isLog }: Span): object {
  const formatter = (value: number): string => (value < 0 ? '' : (max >= 1e4 ? COMPACT : PLAIN).format(value));
  const customValues = isLog ? logTicks(min, max) : undefined;
  const ends = isLog ? { customValues } : { showMinLabel: min === 0, showMaxLabel: false };
  const axis = valueAxis({ formatter, ...ends });
  return {
    ...{ ...axis, type: isLog ? 'log' : 'value', min, max, splitNumber: 5 },
    axisLine: { ...axis.axisLine, onZero: false },
    axisTick: { show: false, customValues },
    splitLine: { ...axis.splitLine, showMaxLine: isLog, showMinLine: isLog },
  };
}

/** All that changes as the view moves. */
export const axesOption = ({ x, y }: Frame): EChartsOption => ({ xAxis: axisOf(x), yAxis: axisOf(y) });

const captionOf = ({ point: { rate, concurrency, parallelism, gpus } }: Dot, labels: Drawing['labels']): string =>
  `${(labels === 'load' ? (rate ? `${rate}/s` : concurrency) : (parallelism ?? gpus)) ?? ''}`;

const FADED = { itemStyle: { opacity: 0.25 }, lineStyle: { opacity: 0.25 } };

function seriesOf(trace: Trace, drawing: Drawing, isCrowded: boolean): (LineSeriesOption | ScatterSeriesOption)[] {
  const { id, label: name, look, dots, frontier } = trace;
  const { color } = look;
  const [panel, symbol] = [themeColor('panel'), symbolOf(look.shape)];
  const hollow = { color: panel, borderColor: color, borderWidth: 1.5 };
  const datumOf = ({ x, y, point }: Dot): object => ({ name: point.id, value: [x, y] });
  const partOf = (part: string, some: Dot[]): object => ({
    ...{ id: `${part} ${id}`, name, symbol, blur: FADED },
    tooltip: { formatter: ({ dataIndex }: { dataIndex: number }) => tipOf(trace, some[dataIndex] as Dot, drawing) },
  });
  // Shapes with arms look smaller than solid ones.
  const armed = symbol.startsWith('path') ? 1.4 : 1;
  // A machine may have the hue of a published GPU, and an overlay always has.
  const others = drawing.traces.filter(({ series }) => series.origin !== 'imported');
  const isBold = others.includes(trace) && others.length < drawing.traces.length && others.length <= MOST_BOLD;
  const [size, width] = isBold ? [1.25 * armed, 3.5] : [armed, isCrowded ? 1.5 : 2];
  const line: LineSeriesOption = {
    ...{ ...partOf('frontier', frontier), type: 'line', z: isBold ? 4 : 3, symbolSize: size * (isCrowded ? 6 : 9) },
    data: frontier.map((dot) => ({ ...datumOf(dot), ...(isFlagged(dot) && { itemStyle: hollow }) })),
    itemStyle: { color },
    lineStyle: { color, width, type: look.dashes.length > 0 ? look.dashes : 'solid' },
    emphasis: { focus: isCrowded ? 'none' : 'series', lineStyle: { width: width + 1 } },
    label: {
      ...{ show: drawing.labels === 'load' || drawing.labels === 'parallelism', fontSize: 11 },
      ...{ color: themeColor('muted'), textBorderColor: panel, textBorderWidth: 3 },
      formatter: ({ dataIndex }): string => captionOf(frontier[dataIndex] as Dot, drawing.labels),
    },
    labelLayout: { hideOverlap: true },
  };
  const best = new Set(frontier);
  const rest = drawing.isFrontierOnly ? [] : dots.filter((dot) => !best.has(dot));
  const scatter = (part: string, some: Dot[], more: ScatterSeriesOption): ScatterSeriesOption[] => {
    const common = { ...partOf(part, some), symbolSize: size * (isCrowded ? 5 : 7), progressive: 0, clip: true };
    return some.length > 0 ? [{ type: 'scatter', ...common, data: some.map(datumOf), ...more }] : [];
  };
  // In bulk, ECharts can neither outline a marker nor draw one from a path.
  const bulk = { large: isCrowded && !symbol.startsWith('path'), largeThreshold: 1 };
  return [
    line,
    ...scatter(
      'dominated',
      rest.filter((dot) => !isFlagged(dot)),
      { ...bulk, itemStyle: { color, opacity: 0.45 } },
    ),
    ...scatter('flagged', rest.filter(isFlagged), { itemStyle: { ...hollow, opacity: 0.7 } }),
  ];
}

/** Of too many curves to name, the fullest of each GPU or machine. */
function worthNaming(traces: readonly Trace[]): Trace[] {
  const drawn = traces.filter(({ frontier }) => frontier.length > 0);
  if (drawn.length <= MOST_TAGS) return drawn;
  const places = groupBy(drawn, ({ series }) => `${series.machine} ${series.hardware} ${series.origin}`);
  const fullest = [...places.values()].map((some) => some.toSorted((a, b) => b.frontier.length - a.frontier.length)[0]);
  return fullest.slice(0, MOST_TAGS) as Trace[];
}

function tagsSeries({ traces, labels }: Drawing): CustomSeriesOption {
  const font = `600 12px ${fontFamily()}`;
  const ruler = Object.assign(document.createElement('canvas').getContext('2d') as CanvasRenderingContext2D, { font });
  const style = { font, fill: themeColor('ink'), stroke: themeColor('panel'), lineWidth: 3 };
  const named = worthNaming(traces);
  return {
    ...{ id: 'names', type: 'custom', silent: true, z: 5, data: [[]] },
    renderItem({ coordSys }, api): ReturnType<NonNullable<CustomSeriesOption['renderItem']>> {
      const pixelOf = (dot: Dot): [number, number] => api.coord([dot.x, dot.y]) as [number, number];
      const curves = named.map(({ frontier, tag }) => ({
        path: frontier.map(pixelOf),
        width: ruler.measureText(tag).width,
      }));
      const captions = (labels === 'names' ? [] : named.flatMap(({ frontier }) => frontier)).map((dot) => {
        const [[left, top], { width }] = [pixelOf(dot), ruler.measureText(captionOf(dot, labels))];
        return { x: left - 0.42 * width, y: top - 21, width: 0.84 * width, height: 15 };
      });
      const children = placeTags(curves, coordSys as unknown as Box, captions).flatMap((box, at) => {
        const text = {
          x: box?.x,
          y: box?.y,
          style: { ...style, text: named[at]?.tag },
          blur: { style: { opacity: 1 } },
        };
        return box ? [{ type: 'text' as const, ...text }] : [];
      });
      return { type: 'group', children };
    },
  };
}

export function optionOf(drawing: Drawing, frame: Frame, width: number): EChartsOption {
  const { traces, x, y, labels } = drawing;
  const isCrowded = dotsOf(drawing).length > CROWD;
  const grid = gridAt(width);
  const upright =
    width < 500
      ? unitOf(
          y,
          traces.map(({ series }) => series),
        )
      : axisName(y, traces);
  return {
    // Gestures need to know where the plot is, so its labels may not push it about.
    grid: { ...grid, outerBoundsMode: 'none' },
    xAxis: {
      ...axisOf(frame.x),
      name: axisName(x, traces),
      minInterval: x.group === 'Load' && !frame.x.isLog ? 1 : 0,
      nameGap: 28,
      nameMoveOverlap: false,
    },
    yAxis: { ...axisOf(frame.y), name: upright, nameGap: grid.left - 18, nameMoveOverlap: false },
    tooltip: { trigger: 'item' },
    series: [
      ...traces.flatMap((trace) => seriesOf(trace, drawing, isCrowded)),
      ...(labels === 'none' ? [] : [tagsSeries(drawing)]),
    ],
  };
}
