import type { ReactNode } from 'react';
import { formatCount, formatMs, formatNumber } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { LaneName } from '../../run/lane.tsx';
import { Unfinished } from '../../run/status.tsx';
import { hasFlag, type RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { byConcurrency } from './plotted.ts';

interface MetricColumn extends Column {
  metric: string;
  format(value: number | undefined): string;
  unit?: string;
}

const METRICS: MetricColumn[] = [
  { title: 'Throughput', note: 'all users', metric: 'output_throughput', format: formatNumber, unit: 'tok/s' },
  { title: 'Interactivity', note: 'median per user', metric: 'median_intvty', format: formatNumber, unit: 'tok/s' },
  { title: 'First token', note: 'median', metric: 'median_ttft_ms', format: formatMs },
  { title: 'First token', note: 'p99', metric: 'p99_ttft_ms', format: formatMs },
  { title: 'End to end', note: 'median', metric: 'median_e2el_ms', format: formatMs },
  { title: 'Completed', note: 'requests', metric: 'completed', format: formatCount },
  { title: 'Failed', note: 'requests', metric: 'failed', format: formatCount },
];

function figuresOf(result: Result): ReactNode {
  if (result.status !== 'ok') return <Unfinished status={result.status} error={result.error} span={METRICS.length} />;
  const rough = hasFlag(result, 'tokens_estimated');
  return METRICS.map(({ metric, format, unit }) => (
    <td key={metric} className="text-right">
      <Figure text={format(result.metrics[metric])} unit={unit} rough={rough && unit === 'tok/s'} />
    </td>
  ));
}

export function Points({ view: { lanes } }: { view: RunView }): ReactNode {
  const several = lanes.length > 1;
  const columns = [
    ...(several ? [{ title: 'Lane' }] : []),
    { title: 'Concurrency', note: 'users at once' },
    ...METRICS.map((column) => ({ ...column, numeric: true })),
  ];
  return (
    <Panel title="Points">
      <Table label="Points of the sweep" columns={columns}>
        {lanes.flatMap((lane) =>
          byConcurrency(lane.results).map((result) => (
            <tr key={result.id}>
              {several && (
                <td className="min-w-48">
                  <LaneName lane={lane} />
                </td>
              )}
              <th scope="row" className="font-medium tabular-nums">
                {formatCount(result.concurrency)}
              </th>
              {figuresOf(result)}
            </tr>
          )),
        )}
      </Table>
    </Panel>
  );
}
