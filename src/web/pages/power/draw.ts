// A strip for each quantity, over one axis of time.
import type { LineSeriesOption } from 'echarts';
import { MarkAreaComponent, MarkLineComponent } from 'echarts/components';
import { use as register } from 'echarts/core';
import { symbolOf } from '../../../core/dashboard/palette.ts';
import { QUANTITIES, type Quantity } from '../../../core/dashboard/power/quantities.ts';
import type { Power, Trace } from '../../../core/dashboard/power/schema.ts';
import { ABSENT, formatCount, formatNumber } from '../../../core/format.ts';
import { valueAxis } from '../../charts/axis.ts';
import type { Draw } from '../../charts/plot.tsx';
import { themeColor, tooltip } from '../../charts/style.ts';
import type { Choice, Line } from './choice.ts';

register([MarkLineComponent, MarkAreaComponent]);

/** The room beside the strips, in pixels. */
export const SIDES = { left: 56, right: 20 };

const [FIRST, OTHER, ABOVE, FOOT] = [220, 84, 40, 48];

const topOf = (strip: number): number => (strip === 0 ? ABOVE : ABOVE + FIRST + strip * (OTHER + ABOVE) - OTHER);

export const heightOf = ({ drawn }: Choice): number => ABOVE + FIRST + (drawn.length - 1) * (OTHER + ABOVE) + FOOT;

/** Of the nearest point, and undefined in a gap. */
function valueAt(trace: Trace | undefined, at: number, slack: number): number | undefined {
  const line = trace?.lines.find((one) => at >= (one[0]?.[0] ?? 0) - slack && at <= (one.at(-1)?.[0] ?? 0) + slack);
  return line?.reduce((a, b) => (Math.abs(b[0] - at) < Math.abs(a[0] - at) ? b : a))[1];
}

/** On each line. */
const MARKERS = 3;

/** `turn` is from 0 to 1, and keeps its markers off those of other lines. */
function lineOf({ key, look, traces }: Line, quantity: Quantity, strip: number, turn: number): LineSeriesOption {
  const lines = traces[quantity]?.lines ?? [];
  const points = lines.flat();
  const marked = Array.from(
    { length: MARKERS },
    (_, at) => points[Math.floor(((at + turn) * points.length) / MARKERS)],
  );
  return {
    ...{ type: 'line', id: `${quantity} ${key}`, xAxisIndex: strip, yAxisIndex: strip, color: look.color },
    ...{ symbol: 'none', symbolSize: 7, showAllSymbol: true, emphasis: { disabled: true } },
    lineStyle: { width: 1.5, type: look.dashes.length > 0 ? look.dashes : 'solid' },
    data: lines.flatMap((line, at) => [
      ...(at > 0 ? [[line[0]?.[0], null]] : []),
      // A reading with no neighbour has no line to show it.
      ...line.map((value) =>
        line.length === 1 || marked.includes(value) ? { value, symbol: symbolOf(look.shape) } : value,
      ),
    ]) as LineSeriesOption['data'],
  };
}

function marksOf({ spans, from, to }: Power, limits: Choice['limits'], strip: number): LineSeriesOption {
  const shown = spans.filter((span) => span.to > from && span.from < to);
  const label = { color: themeColor('muted'), fontSize: 11 };
  return {
    ...{ type: 'line', id: `marks ${strip}`, xAxisIndex: strip, yAxisIndex: strip, silent: true, z: 1 },
    // Unseen points, so that the axis reaches the limits.
    ...{ data: limits.map(({ watts }) => [from, 1.05 * watts]), symbol: 'none', lineStyle: { opacity: 0 } },
    markArea: {
      itemStyle: { color: themeColor('line'), opacity: 0.5 },
      data: shown.map((span) => [{ xAxis: Math.max(from, span.from) }, { xAxis: Math.min(to, span.to) }]),
    },
    markLine: {
      symbol: 'none',
      lineStyle: { color: themeColor('ink'), type: [6, 3] },
      data: limits.map(({ label: name, watts }) => ({
        yAxis: watts,
        label: {
          ...label,
          position: 'insideStartTop',
          formatter: (): string => `${name} TDP, ${formatCount(watts)} W`,
        },
      })),
    },
  };
}

export function drawPower(power: Power, { lines, drawn, limits }: Choice): Draw {
  const [min, max] = [power.from, Math.max(power.to, power.from + 0.001)];
  const seconds = (value: number): string => `${Number(value.toFixed(3))}`;
  return (width) => ({
    grid: drawn.map((_, strip) => ({
      ...SIDES,
      top: topOf(strip),
      height: strip === 0 ? FIRST : OTHER,
      outerBoundsMode: 'none',
    })),
    axisPointer: { link: [{ xAxisIndex: 'all' }] },
    xAxis: drawn.map((_, strip) => {
      const axis = valueAxis({ formatter: seconds, showMinLabel: min === 0, showMaxLabel: false });
      const isLast = strip === drawn.length - 1;
      return {
        ...{ ...axis, gridIndex: strip, min, max, splitNumber: width < 640 ? 4 : 10, nameGap: 26 },
        ...(isLast ? { name: 'Seconds since the first sample' } : { axisLabel: { show: false } }),
      };
    }),
    yAxis: drawn.map((quantity, strip) => ({
      ...valueAxis({ formatter: (value) => value.toLocaleString('en-US') }),
      ...{ gridIndex: strip, splitNumber: strip === 0 ? 4 : 2, nameLocation: 'end' as const, nameGap: 12 },
      ...(quantity.endsWith('_pct') && { max: 100, interval: 50 }),
      name: `${QUANTITIES[quantity].label} (${QUANTITIES[quantity].unit})`,
      nameTextStyle: { color: themeColor('ink'), align: 'left' as const, fontWeight: 500 },
    })),
    tooltip: {
      trigger: 'axis',
      formatter(hits): HTMLElement {
        // The strip under the pointer comes first.
        const { axisValue: at = 0, axisIndex = 0 } = [hits].flat()[0] as { axisValue?: number; axisIndex?: number };
        const quantity = drawn[axisIndex] as Quantity;
        const { label, unit } = QUANTITIES[quantity];
        const rows = lines
          .filter(({ traces }) => traces[quantity])
          .slice(0, 16)
          .map(({ name, traces }): [string, string] => {
            const value = valueAt(traces[quantity], at, (max - min) / 200);
            return [name, value === undefined ? ABSENT : `${formatNumber(value)} ${unit}`];
          });
        return tooltip(`${label} at ${at.toFixed(1)} s`, rows);
      },
    },
    series: drawn.flatMap((quantity, strip) => [
      ...lines
        .filter(({ traces }) => traces[quantity])
        .map((line, at) => lineOf(line, quantity, strip, (at + 0.5) / lines.length)),
      marksOf(power, quantity === 'power_w' ? limits : [], strip),
    ]),
  });
}
