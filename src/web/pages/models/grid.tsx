import { Pin, PinOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { modelNameFault } from '../../../core/fleet/fetchable.ts';
import type { ModelCell, ModelRow, ModelTable } from '../../../core/fleet/models.ts';
import type { Task } from '../../../core/fleet/task.ts';
import { visible } from '../../../core/text.ts';
import { Button } from '../../ui/button.tsx';
import { Problem } from '../../ui/states.tsx';
import { Cell } from './cell.tsx';
import { useChangePolicy, useSync } from './data.ts';
import { MachineMatrix } from './matrix.tsx';

interface Props {
  table: ModelTable;
  tasks: readonly Task[];
}

function ModelName({ row }: { row: ModelRow }): ReactNode {
  const [policy, sync] = [useChangePolicy(), useSync()];
  const { name, required, difference, cells } = row;
  const label = `${required ? 'Stop requiring' : 'Require'} ${visible(name)}`;
  const pullable = cells.filter(
    ({ can_sync, copies }) => can_sync && copies.some(({ framework }) => framework === 'ollama'),
  );
  return (
    <>
      <div className="flex items-start gap-2">
        <div className="min-w-0 flex-1">
          <p className="wrap-anywhere font-medium">{visible(name)}</p>
          {required && <p className="text-muted text-xs">Required</p>}
        </div>
        {(required || modelNameFault(name) === null) && (
          <Button
            look="icon"
            title={label}
            aria-label={label}
            onClick={(): void => policy.mutate({ [required ? 'unrequire' : 'require']: [name] })}
          >
            {required ? <PinOff /> : <Pin />}
          </Button>
        )}
      </div>
      <div className="space-y-1.5 text-xs *:first:mt-1.5">
        {difference && (
          <p className="flex gap-1.5 text-muted">
            <TriangleAlert className="mt-px size-3.5 shrink-0 text-warn" />
            <span className="wrap-anywhere min-w-0">{visible(difference)}</span>
          </p>
        )}
        {difference && pullable.length > 1 && (
          <Button
            aria-label={`Pull again: ${visible(name)}`}
            disabled={sync.isPending}
            onClick={(): void =>
              sync.mutate({ models: [name], machines: pullable.map(({ machine }) => machine), update: true })
            }
          >
            Pull again
          </Button>
        )}
        <Problem error={policy.error ?? sync.error} />
      </div>
    </>
  );
}

export function ModelGrid({ table: { machines, models }, tasks }: Props): ReactNode {
  const tasksOn = machines.map(({ name }) => tasks.filter(({ machine }) => machine === name));
  return (
    <MachineMatrix
      noun="Model"
      machines={machines}
      rows={models}
      keyOf={({ name }): string => name}
      heading={(row): ReactNode => <ModelName row={row} />}
      cell={(row, machine, at): ReactNode => (
        <Cell machine={machine} row={row} cell={row.cells[at] as ModelCell} tasks={tasksOn[at] ?? []} />
      )}
    />
  );
}
