import type { ReactNode } from 'react';
import { CARD_GRID } from '../../fleet/machine-grid.tsx';
import { FleetHead } from '../../run/fleet-head.tsx';
import { LanePhase } from '../../run/lane.tsx';
import type { RunView } from '../../run/view.ts';
import { PANEL } from '../../ui/panel.tsx';
import { Problem } from '../../ui/states.tsx';

/** What each machine of a fleet's sweep is doing, or did. */
export function SweepMachines({ view: { run, lanes } }: { view: RunView }): ReactNode {
  return (
    <div className={`${CARD_GRID} empty:hidden`}>
      {lanes.map(
        (lane) =>
          lane.seat && (
            <article key={lane.index} aria-label={lane.name} className={`${PANEL} space-y-3 p-4 text-[13px]`}>
              <FleetHead run={run} lane={lane} seat={lane.seat} />
              <LanePhase lane={lane} />
              <Problem error={lane.phase === 'failed' && lane.detail} />
            </article>
          ),
      )}
    </div>
  );
}
