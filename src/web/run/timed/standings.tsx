import type { ReactNode } from 'react';
import { formatEstimate } from '../../../core/format.ts';
import { formatElapsed, paceScale, rankTimed, type TimedStanding } from '../../../core/verdicts/timed-standings.ts';
import { Figure } from '../../ui/figure.tsx';
import { Panel } from '../../ui/panel.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { LaneName } from '../lane.tsx';
import { Place } from '../place.tsx';
import { whyNoFigures } from '../status.tsx';
import { Verdict } from '../verdict.tsx';
import type { LaneView, RunView } from '../view.ts';

/** Read by the cards and the table alike, so that the page never gives two answers. */
export interface Ranking extends ReturnType<typeof rankTimed> {
  of(lane: LaneView): TimedStanding | undefined;
  /** Every lane's in one unit, so that they can be compared by eye. */
  paceOf(standing: TimedStanding | undefined): string;
  unit: string;
}

export function rankingOf({ run, results, lanes }: RunView): Ranking {
  const { standings, verdict } = rankTimed(
    results,
    lanes.map(({ name }) => name),
  );
  const { unit, scaled } = paceScale(run.kind, standings[0]?.pace?.value);
  return {
    standings,
    verdict,
    of: ({ index }): TimedStanding | undefined => standings.find(({ result }) => result.lane === index),
    paceOf: (standing): string => formatEstimate(scaled(standing?.pace ?? null)),
    unit,
  };
}

interface Props {
  view: RunView;
  ranking: Ranking;
  /** After the speed and the time. */
  columns: Column<TimedStanding>[];
  /** Under a lane's name. */
  marks?(standing: TimedStanding): ReactNode;
}

/** A compute or image race's ranking. The verdict waits for the run's end, as a later lane may overturn it. */
export function Standings({ view, ranking: { standings, verdict, paceOf, unit }, columns, marks }: Props): ReactNode {
  const ranked = standings.filter(({ rank }) => rank !== null);
  if (ranked.length === 0) return null;
  const running = view.run.status === 'running';
  const title = running ? 'Standings so far' : 'Standings';
  const name = (standing: TimedStanding): ReactNode => (
    <>
      <LaneName lane={view.lanes[standing.result.lane] as LaneView} />
      {marks?.(standing)}
    </>
  );
  const speed = (standing: TimedStanding): ReactNode => (
    <span className="flex items-center justify-end gap-2.5 font-medium">
      <Figure text={paceOf(standing)} unit={unit} />
      {ranked.length > 1 && <Place rank={standing.rank} />}
    </span>
  );
  return (
    <Panel title={title} aside={ranked.some(({ pace }) => pace?.margin != null) && '± and brackets give 95% intervals'}>
      <Verdict lines={running ? [] : verdict} />
      <Table
        label={title}
        heading={{ title: 'Lane', cell: name }}
        columns={[
          { title: 'Speed', note: 'median repeat', cell: speed },
          {
            title: 'Time',
            note: 'one repeat',
            cell: ({ elapsed }): ReactNode => <Figure text={formatElapsed(elapsed)} />,
          },
          ...columns,
        ]}
        rows={standings}
        keyOf={({ result }): string => result.id}
        instead={({ result }): ReactNode => whyNoFigures(result)}
      />
    </Panel>
  );
}
