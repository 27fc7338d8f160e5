// The bars, with each one's name above it so that a phone has room for both.
import type { EChartsOption } from 'echarts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { unitOf } from '../../../core/dashboard/measures.ts';
import { valueAxis } from '../../charts/axis.ts';
import type { Draw } from '../../charts/plot.tsx';
import { themeColor, tooltip } from '../../charts/style.ts';
import { warningsOf } from './notes.ts';
import { type Bar, isRough, type Reckoning } from './reckoning.ts';
import { deploymentInWords, figureInWords, rangeInWords, speedInWords, termsOfRow } from './words.ts';

const ROW = 46;
const THICKNESS = 14;
const [TOP, BOTTOM, SIDE] = [14, 50, 16];
/** Of a digit in a bar's label, in pixels. */
const LETTER = 8;

export const heightOf = ({ bars }: Reckoning): number => TOP + BOTTOM + ROW * bars.length;

export function barInWords(bar: Bar, { asked }: Reckoning): string {
  const figure = [isRough(bar) && '≈', figureInWords(bar.value, asked.metric), warningsOf(bar).length > 0 && '*'];
  const faster = bar.quote.status === 'faster' && ` at ${speedInWords(bar.quote.points[0] as Point, asked)}`;
  return [...figure, faster, isRough(bar) && ` (${rangeInWords(bar, asked)})`].filter(Boolean).join('');
}

function tipOf(bar: Bar, { asked, measure }: Reckoning): HTMLElement {
  const rows: [string, string][] = [
    [unitOf(measure, [bar.series]), figureInWords(bar.value, asked.metric)],
    ...(asked.metric === 'cost' ? [[termsOfRow(bar, asked), ''] as [string, string]] : []),
    ...bar.quote.points.map((point): [string, string] => [deploymentInWords(point), speedInWords(point, asked)]),
    ...bar.doubts.map(({ words }): [string, string] => [words, '']),
  ];
  return tooltip(bar.label, rows);
}

function styleOf(bar: Bar): object {
  const { color } = bar.look;
  const outline = { borderRadius: 2, borderColor: color, borderWidth: 1.5 };
  if (bar.quote.status === 'faster') return { ...outline, color: 'transparent' };
  return isRough(bar) ? { ...outline, color: themeColor('edge'), borderType: 'dashed' } : { borderRadius: 2, color };
}

export function drawBars(reckoning: Reckoning): Draw {
  const { bars, measure, asked } = reckoning;
  const labels = bars.map((bar) => barInWords(bar, reckoning));
  const series = bars.map((bar) => bar.series);
  const tick = (value: number): string =>
    asked.metric === 'cost'
      ? `$${value.toLocaleString('en-US', { minimumFractionDigits: value % 1 ? 2 : 0, maximumFractionDigits: 8 })}`
      : value.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });
  return (width): EChartsOption => {
    const room = width - 2 * SIDE;
    // The axis reaches as far as it must for every label to fit after its bar.
    const reach = bars.map(
      ({ value }, at) => value / Math.max(0.2, 1 - (LETTER * (labels[at]?.length ?? 0) + 8) / room),
    );
    return {
      grid: { top: TOP, bottom: BOTTOM, left: SIDE, right: SIDE, outerBoundsMode: 'none' },
      tooltip: {
        trigger: 'item',
        formatter: (item): HTMLElement => tipOf(bars[(item as { dataIndex: number }).dataIndex] as Bar, reckoning),
      },
      xAxis: {
        ...valueAxis({ formatter: tick, showMaxLabel: false }),
        max: Math.max(...reach),
        name: unitOf(measure, series),
        nameGap: 28,
        splitLine: { show: false },
        axisLine: { show: true, lineStyle: { color: themeColor('edge') } },
        axisTick: { show: true },
      },
      yAxis: {
        type: 'category',
        inverse: true,
        data: bars.map(({ label }) => label),
        axisLine: { show: false },
        axisTick: { show: false },
        axisLabel: {
          ...{ inside: true, interval: 0, margin: 0, verticalAlign: 'bottom', padding: [0, 0, THICKNESS / 2 + 5, 0] },
          ...{ color: themeColor('ink'), fontSize: 12, width: room, overflow: 'truncate' },
        },
      },
      series: {
        type: 'bar',
        barWidth: THICKNESS,
        barMinHeight: 2,
        cursor: 'default',
        label: {
          ...{ show: true, position: 'right', color: themeColor('ink'), fontSize: 12, fontWeight: 600 },
          formatter: ({ dataIndex }): string => labels[dataIndex] ?? '',
        },
        data: bars.map((bar) => ({ name: bar.label, value: bar.value, itemStyle: styleOf(bar) })),
      },
    };
  };
}
