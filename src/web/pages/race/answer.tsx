import type { ReactNode } from 'react';
import { type Heat, rankRace } from '../../../core/verdicts/standings.ts';
import { LaneGrid } from '../../run/lane-card.tsx';
import { lastResult, type RunView } from '../../run/view.ts';
import { HeatPanel } from './heat.tsx';
import { RaceLane } from './lane-card.tsx';

export function heatsOf({ results, lanes }: RunView): Heat[] {
  return rankRace(
    results,
    lanes.map(({ name }) => name),
  );
}

export function Lanes({ view }: { view: RunView }): ReactNode {
  const { spec } = view.run;
  if (spec.kind !== 'race') return null;
  const standings = heatsOf(view).flatMap((heat) => heat.standings);
  return (
    <LaneGrid view={view}>
      {(lane): ReactNode => (
        <RaceLane
          key={lane.index}
          view={view}
          lane={lane}
          limit={spec.max_tokens}
          standing={standings.find(({ result }) => result === lastResult(lane.results))}
        />
      )}
    </LaneGrid>
  );
}

export function RaceAnswer({ view }: { view: RunView }): ReactNode {
  const anyFinished = view.results.some(({ status }) => status === 'ok');
  return (
    <>
      <Lanes view={view} />
      {anyFinished && heatsOf(view).map((heat) => <HeatPanel key={heat.isl} heat={heat} view={view} />)}
    </>
  );
}
