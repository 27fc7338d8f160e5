import type { ReactNode } from 'react';
import { visible } from '../../../core/text.ts';
import { useRuns } from '../../data/queries.ts';
import { Panel } from '../../ui/panel.tsx';
import { formatTime } from '../../ui/time.ts';
import { Hardware } from './hardware.tsx';

const RECENT_RUNS = 20;

/** The machines of the latest runs. Whoever may read a run may read this much of its machine. */
export function RecordedMachines(): ReactNode {
  const runs = useRuns({ limit: RECENT_RUNS }).data?.runs.map(({ run }) => run) ?? [];
  // In a run across a fleet, `machine` is the hub's, which may have done none of the work.
  const seen = runs.flatMap((run) => (run.machines ?? [run.machine]).map((machine) => ({ ...run, machine })));
  return seen
    .filter((one) => one === seen.find(({ machine }) => machine.id === one.machine.id))
    .map(({ machine, kind, started_at }) => (
      <Panel
        key={machine.id}
        title={visible(machine.name)}
        aside={`As it was for a ${kind} on ${formatTime(started_at)}`}
      >
        <Hardware machine={machine} />
      </Panel>
    ));
}
