import type { CustomSeriesOption } from 'echarts/charts';
import type { ReactNode } from 'react';
import type { Timeline, TimelineBar } from '../../../../core/api.ts';
import { formatCount, formatMs, plural } from '../../../../core/format.ts';
import type { Result } from '../../../../core/result.ts';
import type { Run } from '../../../../core/run.ts';
import { valueAxis } from '../../../charts/axis.ts';
import { Chart, type ChartOption, type Drawing } from '../../../charts/chart.tsx';
import { themeColor, tooltip } from '../../../charts/style.ts';
import { CONTROL } from '../../../fields/fields.tsx';
import { useChangeState, useRunSearch } from '../../../run/link.ts';
import { RepeatTelemetry } from '../../../run/telemetry/panel.tsx';
import { Panel } from '../../../ui/panel.tsx';
import { formatTick } from './ticks.ts';

interface Stage {
  name: string;
  fill: string;
  opacity: number;
  /** From and to, counted from the start of the repeat. Null for a request that had no such stage. */
  span(bar: TimelineBar): [number, number] | null;
}

function stagesOf(color: string): Stage[] {
  return [
    {
      name: 'Waiting to be sent',
      fill: themeColor('warn'),
      opacity: 0.65,
      span: ({ scheduled_ms, start_ms }) => (scheduled_ms === null ? null : [scheduled_ms, start_ms]),
    },
    {
      name: 'Waiting for the first token',
      fill: themeColor('muted'),
      opacity: 0.5,
      span: ({ start_ms, ttft_ms }) => (ttft_ms === null ? null : [start_ms, start_ms + ttft_ms]),
    },
    {
      name: 'Streaming',
      fill: color,
      opacity: 1,
      span: (bar) => (bar.ttft_ms === null ? null : [bar.start_ms + bar.ttft_ms, endOf(bar)]),
    },
  ];
}

const endOf = ({ start_ms, last_token_ms }: TimelineBar): number => start_ms + (last_token_ms ?? 0);

const lengthOf = (bars: TimelineBar[]): number => 1.01 * Math.max(...bars.map(endOf)) || 1;

function barTip(bar: TimelineBar, stages: Stage[]): HTMLElement {
  const rows: [string, string][] = [['Sent at', formatMs(bar.start_ms)]];
  for (const { name, span } of stages) {
    const times = span(bar);
    if (times) rows.push([name, formatMs(times[1] - times[0])]);
  }
  if (bar.output_tokens !== null) rows.push(['Tokens out', formatCount(bar.output_tokens)]);
  if (bar.error) rows.push(['Error', bar.error]);
  const notes = [bar.status !== 'ok' && bar.status, bar.resent && 'sent twice'].filter(Boolean);
  return tooltip([`Request ${formatCount(bar.index + 1)}`, ...notes].join(', '), rows);
}

function optionOf({ bars }: Timeline, stages: Stage[]): ChartOption {
  const rows = Math.max(...bars.map(({ index }) => index)) + 1;
  const last = Math.max(...bars.map(endOf));
  const series: CustomSeriesOption = {
    type: 'custom',
    cursor: 'default',
    // Otherwise ECharts draws a long series over several frames.
    progressive: 0,
    data: bars.map((bar) => [endOf(bar), bar.index + 1]),
    renderItem: ({ dataIndex }, { coord }): Drawing => {
      const bar = bars[dataIndex] as TimelineBar;
      const [[, top = 0], [, bottom = 0]] = [coord([0, 0]), coord([0, rows])];
      const height = Math.min(14, Math.max(1, (0.8 * (bottom - top)) / bars.length));
      const [x = 0, y = 0] = coord([endOf(bar), bar.index + 1]);
      const parts = stages.flatMap(({ span, fill, opacity }) => {
        const [from, to] = span(bar)?.map((ms) => coord([ms, 0])[0]) ?? [];
        if (from === undefined || to === undefined) return [];
        // In a long run a whole request is narrower than a pixel.
        const shape = { x: from, y: y - height / 2, width: Math.max(to - from, to === x ? 2 : 0), height };
        return [{ type: 'rect' as const, shape, style: { fill, opacity } }];
      });
      const fill = themeColor(bar.status === 'failed' ? 'bad' : 'muted');
      // The halo sets it off from a bar, which is red too on AMD hardware.
      const halo = { stroke: themeColor('panel'), lineWidth: 3 };
      const mark = {
        text: '×',
        x,
        y,
        fill,
        ...halo,
        fontSize: 18,
        fontWeight: 'bold',
        align: 'center',
        verticalAlign: 'middle',
      } as const;
      return {
        type: 'group',
        children: bar.status === 'ok' ? parts : [...parts, { type: 'text', style: mark, z2: 1 }],
      };
    },
    tooltip: { formatter: ({ dataIndex }) => barTip(bars[dataIndex] as TimelineBar, stages) },
  };
  return {
    grid: { left: 64, right: 28, top: 12, bottom: 48 },
    xAxis: {
      ...valueAxis({ formatter: (ms: number) => (ms === 0 ? '0' : formatTick(ms, last)), showMaxLabel: false }),
      max: lengthOf(bars),
      splitNumber: 6,
      axisLine: { onZero: false, lineStyle: { color: themeColor('edge') } },
      name: 'Time since the repeat began',
      nameGap: 28,
    },
    yAxis: {
      ...valueAxis({ showMinLabel: false, showMaxLabel: false }),
      max: rows + 1,
      minInterval: 1,
      inverse: true,
      name: 'Request',
      nameGap: 38,
      splitLine: { show: false },
    },
    series: [series],
  };
}

function thinning({ bars, requests, unsuccessful }: Timeline): string | null {
  if (bars.length === requests) return null;
  const failures = bars.filter(({ status }) => status !== 'ok').length;
  const among = `, with ${formatCount(failures)} of the ${formatCount(unsuccessful)} that did not complete`;
  return `Thinned to ${formatCount(bars.length)} of ${plural(requests, 'request')}, evenly spread${unsuccessful > 0 ? among : ''}.`;
}

interface Props {
  run: Run;
  result: Result;
  timelines: Timeline[];
  color: string;
}

export function Timelines({ run, result, timelines, color }: Props): ReactNode {
  const { repeat } = useRunSearch();
  const change = useChangeState(run);
  const timeline = timelines.find((one) => one.repeat + 1 === repeat) ?? (timelines[0] as Timeline);
  const stages = stagesOf(color).filter(({ span }) => timeline.bars.some(span));
  const statuses = new Set(timeline.bars.map(({ status }) => status));
  const thinned = thinning(timeline);
  const picker = (
    <select
      aria-label="Repeat"
      className={`${CONTROL} -my-1.5 min-h-0! py-1! text-ink`}
      value={timeline.repeat + 1}
      onChange={({ target }): void => change({ repeat: Number(target.value) }, true)}
    >
      {timelines.map((one) => (
        <option key={one.repeat} value={one.repeat + 1}>
          Repeat {one.repeat + 1} of {timelines.length}
        </option>
      ))}
    </select>
  );
  const requests = (
    <Panel title="Request timeline" aside={timelines.length > 1 ? picker : plural(timeline.requests, 'request')}>
      <ul aria-label="Stages of a request" className="flex flex-wrap gap-x-5 gap-y-1 px-4 pt-3.5 text-xs">
        {stages.map(({ name, fill, opacity }) => (
          <li key={name} className="flex items-center gap-1.5">
            <span className="h-2 w-4 rounded-[2px]" style={{ background: fill, opacity }} />
            {name}
          </li>
        ))}
        {statuses.has('failed') && <li className="text-bad">× Failed, where it was last heard from</li>}
        {statuses.has('cancelled') && <li className="text-muted">× Cancelled</li>}
      </ul>
      <div className={timeline.bars.length > 24 ? 'h-96' : 'h-60'}>
        <Chart option={optionOf(timeline, stages)} label={`Timeline of ${plural(timeline.bars.length, 'request')}`} />
      </div>
      {thinned && <p className="px-4 pb-3 text-muted text-xs">{thinned} The run's JSON export has them all.</p>}
    </Panel>
  );
  return (
    <>
      {requests}
      <RepeatTelemetry
        run={run}
        result={result}
        color={color}
        repeat={timeline.repeat}
        lengthMs={lengthOf(timeline.bars)}
      />
    </>
  );
}
