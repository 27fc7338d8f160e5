import type { ReactNode } from 'react';
import { formatCount, formatMs, formatNumber } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { doubtsOf } from '../../../core/standings.ts';
import { flagName } from '../../run/flags.tsx';
import { LaneName } from '../../run/lane.tsx';
import { whyNoFigures } from '../../run/status.tsx';
import { hasFlag, type LaneView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { byConcurrency, usersOf } from './plotted.ts';

type Cell = Column<Result>['cell'];

function speed(metric: string): Cell {
  return (result): ReactNode => (
    <Figure text={formatNumber(result.metrics[metric])} unit="tok/s" rough={hasFlag(result, 'tokens_estimated')} />
  );
}

function figure(metric: string, format: (value: number | undefined) => string): Cell {
  return ({ metrics }): ReactNode => <Figure text={format(metrics[metric])} />;
}

const COLUMNS: Column<Result>[] = [
  { title: 'Throughput', note: 'all users', cell: speed('output_throughput') },
  { title: 'Interactivity', note: 'median per user', cell: speed('median_intvty') },
  { title: 'First token', note: 'median', cell: figure('median_ttft_ms', formatMs) },
  { title: 'First token', note: 'p99', cell: figure('p99_ttft_ms', formatMs) },
  { title: 'End to end', note: 'median', cell: figure('median_e2el_ms', formatMs) },
  { title: 'Requests', note: 'completed', cell: figure('completed', formatCount) },
  { title: 'Requests', note: 'failed', cell: figure('failed', formatCount) },
];

function headingOf(result: Result): string {
  return [usersOf(result), ...doubtsOf(result).map((code) => flagName(code).toLowerCase())].join(', ');
}

export function Points({ lane }: { lane: LaneView }): ReactNode {
  if (lane.results.length === 0) return null;
  return (
    <Panel title="Points" aside={<LaneName lane={lane} />}>
      <Table
        label={`Points of ${lane.name}`}
        heading={{ title: 'Concurrency', cell: headingOf }}
        columns={COLUMNS}
        rows={byConcurrency(lane.results)}
        keyOf={({ id }): string => id}
        instead={whyNoFigures}
      />
    </Panel>
  );
}
