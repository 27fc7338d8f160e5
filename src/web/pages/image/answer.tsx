import type { ReactNode } from 'react';
import { formatCount, formatMetric, formatMs } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import type { TimedStanding } from '../../../core/verdicts/timed-standings.ts';
import { LaneGrid } from '../../run/lane-card.tsx';
import { rankingOf, Standings } from '../../run/timed/standings.tsx';
import type { RunView } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import type { Column } from '../../ui/table.tsx';
import { Gallery } from './gallery.tsx';
import { ImageLane } from './lane-card.tsx';
import { Marks } from './marks.tsx';
import { pieceOf } from './pictures.ts';
import { Stages } from './stages.tsx';

function column(title: string, note: string, text: (result: Result) => string, unit?: string): Column<TimedStanding> {
  return { title, note, cell: ({ result }): ReactNode => <Figure text={text(result)} unit={unit} /> };
}

const columnsOf = (piece: string): Column<TimedStanding>[] => [
  column(`One ${piece}`, 'without queueing', ({ metrics }) => formatMs(metrics.image_ms)),
  column('Sampling', 'that stage alone', (result) => formatMetric(result, 'steps_per_s'), 'steps/s'),
  column('Images', 'measured', ({ metrics }) => formatCount(metrics.images)),
];

export function ImageAnswer({ view }: { view: RunView }): ReactNode {
  const ranking = rankingOf(view);
  return (
    <>
      <LaneGrid view={view}>
        {(lane): ReactNode => <ImageLane key={lane.index} {...{ view, lane, ranking }} />}
      </LaneGrid>
      <Standings
        {...{ view, ranking }}
        columns={columnsOf(pieceOf(view.lanes))}
        marks={({ result }): ReactNode => <Marks result={result} />}
      />
      <Gallery view={view} />
      <Stages view={view} standings={ranking.standings} />
    </>
  );
}
