import { Check, Download, Trash2 } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { nameKey } from '../../../core/fleet/fetchable.ts';
import type { ModelCell, ModelCopy, ModelRow, ModelTable } from '../../../core/fleet/models.ts';
import type { Task } from '../../../core/fleet/task.ts';
import { ABSENT, formatBytes } from '../../../core/format.ts';
import { visible } from '../../../core/text.ts';
import { TaskProgress } from '../../fleet/task-progress.tsx';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { useChangeOn } from './data.ts';
import { DeleteDialog } from './delete-dialog.tsx';

interface Props {
  machine: ModelTable['machines'][number];
  row: ModelRow;
  cell: ModelCell;
  /** That machine's, oldest first. */
  tasks: readonly Task[];
}

/** The latest, unless the model has come or gone since by other means. */
function taskFor({ row, cell, tasks }: Props): Task | undefined {
  const keys = [row, ...cell.copies].map(({ name }) => nameKey(name));
  const task = tasks.findLast(({ subject }) => keys.includes(nameKey(subject)));
  const isMoot = task?.status !== 'running' && (task?.kind === 'sync') === (cell.state === 'present');
  return isMoot ? undefined : task;
}

function Copy({ copy, row, children }: { copy: ModelCopy; row: ModelRow; children: ReactNode }): ReactNode {
  const { name, framework, quantization, size_bytes, digest } = copy;
  const facts = [quantization, size_bytes !== null && formatBytes(size_bytes)].filter(Boolean).join(' · ');
  const origin = [
    framework,
    nameKey(name) !== nameKey(row.name) && name,
    row.difference && digest?.replace(/^sha256[:-]/, '').slice(0, 12),
  ];
  return (
    <div className="flex items-start gap-2">
      <Check aria-label="Present" className="mt-0.5 size-4 shrink-0 text-good" />
      <div className="min-w-0">
        <p className="whitespace-nowrap tabular-nums">{visible(facts || 'Served')}</p>
        <p className="wrap-anywhere text-muted text-xs">{visible(origin.filter(Boolean).join(' · '))}</p>
      </div>
      {children}
    </div>
  );
}

function Present({ machine, row, cell }: Props): ReactNode {
  const [doomed, setDoomed] = useState<ModelCopy | null>(null);
  return (
    <>
      {cell.copies.map((copy) => (
        <Copy key={copy.engine + copy.name} copy={copy} row={row}>
          {copy.can_delete && (
            <Button
              look="icon"
              title="Delete"
              aria-label={visible(`Delete ${copy.name} from ${machine.name}`)}
              onClick={(): void => setDoomed(copy)}
            >
              <Trash2 />
            </Button>
          )}
        </Copy>
      ))}
      {doomed && (
        <DeleteDialog machine={machine} copy={doomed} isRequired={row.required} onClose={(): void => setDoomed(null)} />
      )}
    </>
  );
}

function Absent({ machine, row, cell }: Props): ReactNode {
  const sync = useChangeOn(machine.id, 'sync');
  const { state, copies, can_sync, reason } = cell;
  const isWanted = row.required && !machine.excluded;
  if (state === 'unknown' && !machine.online) {
    return <p className="text-muted">{copies.length > 0 ? 'Had it when last seen' : 'Unknown'}</p>;
  }
  return (
    <>
      <div className="flex items-center gap-3">
        <span className={isWanted ? 'font-medium text-warn' : 'text-muted'}>
          {state === 'unknown' ? 'Unknown' : row.required ? 'Missing' : ABSENT}
        </span>
        {can_sync && (
          <button
            type="button"
            aria-label={visible(`Sync ${row.name} to ${machine.name}`)}
            className="action flex min-h-6 items-center gap-1 font-medium text-[13px]"
            disabled={sync.isPending}
            onClick={(): void => sync.mutate({ model: row.name })}
          >
            <Download className="size-3.5" /> Sync
          </button>
        )}
      </div>
      {isWanted && reason && <p className="text-muted text-xs">{visible(reason)}</p>}
      {sync.error && (
        <div className="text-xs">
          <Problem error={sync.error} />
        </div>
      )}
    </>
  );
}

/** What one machine has of one model, and the work that is changing that. */
export function Cell(props: Props): ReactNode {
  const task = taskFor(props);
  const State = props.cell.state === 'present' ? Present : Absent;
  return (
    <div className="min-w-0 space-y-1.5 sm:max-w-72">
      {(task?.status !== 'running' || State === Present) && <State {...props} />}
      {task && task.status !== 'ok' && (
        <div className="text-xs sm:min-w-60">
          <TaskProgress task={task} />
        </div>
      )}
    </div>
  );
}
