import type { ReactNode } from 'react';
import { formatMs } from '../../../core/format.ts';
import type { TimedStanding } from '../../../core/verdicts/timed-standings.ts';
import { LaneName } from '../../run/lane.tsx';
import type { LaneView, RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { Meter } from '../../ui/meter.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { pieceOf } from './pictures.ts';

const stagesOf = (piece: string): { metric: string; title: string; note: string }[] => [
  { metric: 'queue_ms', title: 'Queue', note: `per ${piece}` },
  { metric: 'load_ms', title: 'Loading', note: 'the checkpoint, once' },
  { metric: 'text_encode_ms', title: 'Text encoding', note: `per ${piece}` },
  { metric: 'sample_ms', title: 'Sampling', note: `per ${piece}` },
  { metric: 'decode_ms', title: 'Decoding', note: `per ${piece}` },
];

/** Each stage's time, over a bar. All the bars have one scale. */
export function Stages({ view, standings }: { view: RunView; standings: TimedStanding[] }): ReactNode {
  const stages = stagesOf(pieceOf(view.lanes));
  const rows = standings.filter(({ rank }) => rank !== null);
  const times = rows.flatMap(({ result }) => stages.flatMap(({ metric }) => result.metrics[metric] ?? []));
  if (times.length === 0) return null;
  const longest = Math.max(...times) || 1;
  const laneOf = ({ result }: TimedStanding): LaneView => view.lanes[result.lane] as LaneView;
  const columns = stages.map(
    ({ metric, title, note }): Column<TimedStanding> => ({
      title,
      note,
      cell(standing): ReactNode {
        const ms = standing.result.metrics[metric];
        return (
          <div className="ml-auto w-24 space-y-1">
            <Figure text={formatMs(ms)} />
            {ms !== undefined && <Meter fraction={ms / longest} color={laneOf(standing).color} />}
          </div>
        );
      },
    }),
  );
  const title = 'Where the time went';
  return (
    <Panel title={title} aside={times.length < rows.length * stages.length && 'A dash is a stage that was not timed'}>
      <Table
        label={title}
        heading={{ title: 'Lane', cell: (standing): ReactNode => <LaneName lane={laneOf(standing)} /> }}
        columns={columns}
        rows={rows}
        keyOf={({ result }): string => result.id}
        instead={(): null => null}
      />
    </Panel>
  );
}
