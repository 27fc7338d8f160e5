import { Check, Download } from 'lucide-react';
import type { ReactNode } from 'react';
import { STATE_WORDS } from '../../../../core/fleet/checkpoint-words.ts';
import type { CheckpointCell, CheckpointRow, CheckpointTable } from '../../../../core/fleet/checkpoints.ts';
import type { Task } from '../../../../core/fleet/task.ts';
import { formatBytes } from '../../../../core/format.ts';
import { visible } from '../../../../core/text.ts';
import { TaskProgress } from '../../../fleet/task-progress.tsx';
import { Problem } from '../../../ui/states.tsx';
import { useSyncCheckpoints } from './data.ts';

interface Props {
  machine: CheckpointTable['machines'][number];
  row: CheckpointRow;
  cell: CheckpointCell;
  /** Its latest. */
  task: Task | undefined;
}

function State({ machine, row, cell }: Props): ReactNode {
  const sync = useSyncCheckpoints();
  const { state, held_bytes, can_sync, reason } = cell;
  const isLacking = (state === 'missing' || state === 'different') && !machine.excluded;
  const verb = state === 'unchecked' ? 'Check' : held_bytes > 0 ? 'Resume' : 'Sync';
  return (
    <>
      <div className="flex min-h-6 items-center gap-3">
        <span
          className={`flex items-center gap-2 ${isLacking ? 'font-medium text-warn' : state === 'present' ? '' : 'text-muted'}`}
        >
          {state === 'present' && <Check aria-hidden className="size-4 text-good" />}
          {STATE_WORDS[state]}
        </span>
        {can_sync && (
          <button
            type="button"
            aria-label={visible(`${verb} ${row.filename} on ${machine.name}`)}
            className="action flex min-h-6 items-center gap-1 font-medium text-[13px]"
            disabled={sync.isPending}
            onClick={(): void => sync.mutate({ checkpoints: [row.id], machines: [machine.id] })}
          >
            <Download className="size-3.5" /> {verb}
          </button>
        )}
      </div>
      {held_bytes > 0 && <p className="text-muted text-xs">{formatBytes(held_bytes)} so far</p>}
      {reason && machine.online && state !== 'no_comfyui' && (
        <p className="wrap-anywhere text-muted text-xs">{visible(reason)}</p>
      )}
      {sync.error && (
        <div className="text-xs">
          <Problem error={sync.error} />
        </div>
      )}
    </>
  );
}

/** What one machine has of one checkpoint, and the work that is changing that. */
export function Cell(props: Props): ReactNode {
  const { task, cell } = props;
  const isRunning = task?.status === 'running';
  // An old failure is moot once the file is there, or the cell has a reason of its own.
  const isNews = isRunning || (task?.status !== 'ok' && cell.can_sync);
  return (
    <div className="min-w-0 space-y-1.5 sm:max-w-72">
      {!isRunning && <State {...props} />}
      {task && isNews && (
        <div className="wrap-anywhere text-xs sm:min-w-72">
          <TaskProgress task={task} />
        </div>
      )}
    </div>
  );
}
