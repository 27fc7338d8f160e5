import type { ReactNode } from 'react';
import type { Task } from '../../core/fleet/task.ts';
import { formatBytes } from '../../core/format.ts';
import { visible } from '../../core/text.ts';
import { useCancelTask } from '../data/tasks.ts';
import { Meter } from '../ui/meter.tsx';
import { Problem } from '../ui/states.tsx';

/** How far a running task is, with the way to cancel it, or why it failed. Nothing once it has gone well. */
export function TaskProgress({ task }: { task: Task }): ReactNode {
  const cancel = useCancelTask();
  const { id, status, subject, detail, progress, error } = task;
  if (status === 'failed') return <Problem error={error ?? 'It failed, and gave no reason.'} />;
  if (status === 'cancelled') return <p className="text-muted text-xs">Cancelled.</p>;
  if (status === 'ok') return null;
  return (
    <div className="min-w-0 text-xs">
      <div className="mb-1.5 flex flex-wrap items-baseline gap-x-3">
        <span role="status" className="min-w-0 grow basis-36 break-words text-muted">
          {visible(detail ?? 'Starting…')}
        </span>
        {progress && (
          <span className="shrink-0 text-muted tabular-nums">
            {formatBytes(progress.done)} of {formatBytes(progress.total)}
          </span>
        )}
        <button
          type="button"
          aria-label={`Cancel ${visible(subject)} on ${visible(task.machine)}`}
          className="action shrink-0 font-medium"
          onClick={(): void => cancel.mutate(id)}
        >
          Cancel
        </button>
      </div>
      <Meter fraction={progress?.total ? progress.done / progress.total : 0} color="var(--color-accent)" />
      <Problem error={cancel.error} />
    </div>
  );
}
