import { Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { canSyncAny, checkpointVerdict } from '../../../../core/fleet/checkpoint-words.ts';
import type { CheckpointCell, CheckpointTable } from '../../../../core/fleet/checkpoints.ts';
import type { Task } from '../../../../core/fleet/task.ts';
import { visible } from '../../../../core/text.ts';
import { Button } from '../../../ui/button.tsx';
import { PANEL } from '../../../ui/panel.tsx';
import { Pending, Problem } from '../../../ui/states.tsx';
import { MachineMatrix } from '../matrix.tsx';
import { AddForm } from './add-form.tsx';
import { Cell } from './cell.tsx';
import { useCheckpointTable, useSyncCheckpoints } from './data.ts';
import { Heading } from './heading.tsx';

const FIRST_STEP = 'Add one below. The hub downloads it once, and puts it in the folder of each ComfyUI.';

function Grid({ table, tasks }: { table: CheckpointTable; tasks: readonly Task[] }): ReactNode {
  return (
    <div className="border-t">
      <MachineMatrix
        noun="Checkpoint"
        machines={table.machines}
        rows={table.checkpoints}
        keyOf={({ id }): string => id}
        heading={(row): ReactNode => <Heading row={row} />}
        cell={(row, machine, at): ReactNode => (
          <Cell
            machine={machine}
            row={row}
            cell={row.cells[at] as CheckpointCell}
            task={tasks.findLast((one) => one.machine === machine.name && one.subject === row.filename)}
          />
        )}
      />
    </div>
  );
}

/** `tasks` are those of checkpoints, oldest first. */
export function Checkpoints({ tasks }: { tasks: readonly Task[] }): ReactNode {
  const [query, sync] = [useCheckpointTable(), useSyncCheckpoints()];
  const table = query.data;
  const hasAny = table !== undefined && table.checkpoints.length > 0;
  return (
    <section id="checkpoints" aria-labelledby="checkpoints-title" className={`${PANEL} overflow-hidden`}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 px-4 py-3">
        <div className="min-w-0">
          <h2 id="checkpoints-title" className="font-semibold">
            Image checkpoints
          </h2>
          {table && (
            <p className="text-muted text-xs">
              {visible(checkpointVerdict(table))} {!hasAny && FIRST_STEP}
            </p>
          )}
          <Problem error={sync.error ?? (table && query.error)} />
        </div>
        {hasAny && (
          <Button disabled={!canSyncAny(table) || sync.isPending} onClick={(): void => sync.mutate({})}>
            <Download /> Sync checkpoints
          </Button>
        )}
      </div>
      {!table && <Pending what="The checkpoints" query={query} text="Asking each machine…" />}
      {hasAny && <Grid table={table} tasks={tasks} />}
      <AddForm />
    </section>
  );
}
