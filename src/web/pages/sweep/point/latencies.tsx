import type { CustomSeriesOption } from 'echarts/charts';
import type { ReactNode } from 'react';
import type { Distribution, PointProfile } from '../../../../core/api.ts';
import { formatCount, formatMs, plural } from '../../../../core/format.ts';
import type { Result } from '../../../../core/result.ts';
import { logTicks } from '../../../../core/ticks.ts';
import { valueAxis } from '../../../charts/axis.ts';
import { Chart, type ChartOption, type Drawing } from '../../../charts/chart.tsx';
import { fontFamily, themeColor, tooltip } from '../../../charts/style.ts';
import { Panel } from '../../../ui/panel.tsx';
import { formatTick } from './ticks.ts';

type Latency = keyof PointProfile['distributions'];

const TITLES: Record<Latency, string> = {
  sched_ttft: 'First token, from when it was due',
  ttft: 'First token (TTFT)',
  sched_e2el: 'End to end, from when it was due',
  e2el: 'End to end',
  tpot: 'Time per output token (TPOT)',
  itl: 'Gap between chunks (ITL)',
};

/** The result's own figures, and not the bins', so that they are the table's to the digit. */
type Marks = Record<'median' | 'p99', number | undefined>;

const nounOf = (name: Latency): string => (name === 'itl' ? 'gap' : 'request');

/** Empty bins on either side, so that no bar or mark sits on the chart's edge. */
const MARGIN = 2;

function marksOf(marks: Marks, place: (ms: number) => number, bins: number): CustomSeriesOption {
  const drawn = Object.entries(marks).flatMap(([text, ms]) => (ms ? [{ text, at: place(ms) }] : []));
  const shown = drawn.filter(({ at }) => at >= -MARGIN && at <= bins + MARGIN);
  const ink = themeColor('ink');
  return {
    type: 'custom',
    silent: true,
    data: shown.map(({ at }) => [at, 0]),
    renderItem: ({ dataIndex }, { coord }): Drawing => {
      const { text, at } = shown[dataIndex] as (typeof shown)[number];
      const [x = 0, bottom] = coord([at, 0]);
      const isMedian = text === 'median';
      // The labels face away from each other, so that they never collide.
      const label = {
        text,
        x: x + (isMedian ? -4 : 4),
        y: 4,
        align: isMedian ? ('right' as const) : ('left' as const),
      };
      return {
        type: 'group',
        children: [
          {
            type: 'line',
            shape: { x1: x, y1: 4, x2: x, y2: bottom },
            style: { stroke: ink, lineWidth: 1, lineDash: isMedian ? 'solid' : [3, 3] },
          },
          { type: 'text', style: { ...label, fill: ink, fontSize: 11, fontFamily: fontFamily() } },
        ],
      };
    },
  };
}

/** The axis counts bins, which are evenly spaced on a log scale. */
function optionOf({ edges, counts }: Distribution, marks: Marks, noun: string, color: string): ChartOption {
  const [first, second] = edges as [number, number];
  const place = (ms: number): number => Math.log(ms / first) / Math.log(second / first);
  const timeAt = (at: number): number => first * (second / first) ** at;
  const [min, max] = [-MARGIN, counts.length + MARGIN];
  const ticks = logTicks(timeAt(min), timeAt(max)).map(place);
  const label = (at: number): string => formatTick(timeAt(at), timeAt(max));
  const filled = counts.flatMap((count, at) => (count > 0 ? [[at, count] as [number, number]] : []));
  const bars: CustomSeriesOption = {
    type: 'custom',
    cursor: 'default',
    data: filled,
    renderItem: ({ dataIndex }, { coord }): Drawing => {
      const [at, count] = filled[dataIndex] as [number, number];
      const [[x = 0, top = 0], [right = 0, bottom = 0]] = [coord([at, count]), coord([at + 1, 0])];
      // A tail of one in a million is still drawn.
      const height = Math.max(2, bottom - top);
      const shape = { x, y: bottom - height, width: Math.max(1, right - x - 1), height };
      return { type: 'rect', shape, style: { fill: color } };
    },
    tooltip: {
      formatter: ({ dataIndex }) => {
        const [at, count] = filled[dataIndex] as [number, number];
        const edge = (of: number): string => formatTick(Number(timeAt(of).toFixed(3)), timeAt(max));
        return tooltip(plural(count, noun), [
          ['From', edge(at)],
          ['To', edge(at + 1)],
        ]);
      },
    },
  };
  return {
    grid: { left: 48, right: 28, top: 22, bottom: 26 },
    xAxis: {
      ...valueAxis({ customValues: ticks, formatter: label }),
      min,
      max,
      axisTick: { show: true, customValues: ticks },
      splitLine: { show: false },
    },
    yAxis: {
      ...valueAxis({ formatter: new Intl.NumberFormat('en-US', { notation: 'compact' }).format }),
      splitNumber: 2,
      minInterval: 1,
      axisLine: { show: false },
    },
    series: [bars, marksOf(marks, place, counts.length)],
  };
}

interface Props {
  distributions: PointProfile['distributions'];
  metrics: Result['metrics'];
  color: string;
}

function Latency({ name, distributions, metrics, color }: Props & { name: Latency }): ReactNode {
  const distribution = distributions[name];
  const marks = { median: metrics[`median_${name}_ms`], p99: metrics[`p99_${name}_ms`] };
  const figures = `median ${formatMs(marks.median)} · p99 ${formatMs(marks.p99)}`;
  const { count = 0, zeros = 0 } = distribution ?? {};
  return (
    <figure className="min-w-0">
      <figcaption className="flex flex-wrap items-baseline justify-between gap-x-3 text-[13px]">
        <span className="font-medium">{TITLES[name]}</span>
        <span className="text-muted text-xs tabular-nums">{figures}</span>
      </figcaption>
      <div className="mt-1 h-36">
        {distribution && count > zeros ? (
          <Chart
            option={optionOf(distribution, marks, nounOf(name), color)}
            label={`${TITLES[name]} of ${plural(count, nounOf(name))}: ${figures}`}
          />
        ) : (
          <p className="grid h-full place-items-center text-center text-[13px] text-muted">
            The replies came in too few pieces to show this.
          </p>
        )}
      </div>
      {zeros > 0 && (
        <p className="mt-1 text-muted text-xs">
          Not drawn: {formatCount(zeros)} of {plural(count, nounOf(name))} took no time, having arrived together.
        </p>
      )}
    </figure>
  );
}

export function Latencies(props: Props): ReactNode {
  const { ttft, sched_ttft } = props.distributions;
  if (!ttft) return null;
  const names = (Object.keys(TITLES) as Latency[]).filter((name) => sched_ttft || !name.startsWith('sched_'));
  return (
    <Panel title="Latency" aside={`${plural(ttft.count, 'successful request')}, on a log scale`}>
      <div className="grid gap-x-8 gap-y-5 p-4 md:grid-cols-2">
        {names.map((name) => (
          <Latency key={name} name={name} {...props} />
        ))}
      </div>
    </Panel>
  );
}
