import { Pin, PinOff, TriangleAlert } from 'lucide-react';
import type { ReactNode } from 'react';
import { modelNameFault } from '../../../core/fleet/fetchable.ts';
import type { ModelCell, ModelRow, ModelTable } from '../../../core/fleet/models.ts';
import type { Task } from '../../../core/fleet/task.ts';
import { visible } from '../../../core/text.ts';
import { Button } from '../../ui/button.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import { Problem } from '../../ui/states.tsx';
import { Cell } from './cell.tsx';
import { useChangePolicy, useSync } from './data.ts';

interface Props {
  table: ModelTable;
  tasks: readonly Task[];
}

/** It stays in sight while many machines scroll past. */
const FIRST = 'bg-panel sm:sticky sm:left-0 sm:z-10 sm:w-80 sm:min-w-64';

function MachineName({ machine: { name, online, excluded } }: { machine: ModelTable['machines'][number] }): ReactNode {
  const notes = [!online && 'offline', excluded && 'excluded'].filter(Boolean).join(', ');
  return (
    <>
      <span className="wrap-anywhere font-medium">{visible(name)}</span>
      {notes && <span className="font-normal text-muted"> {notes}</span>}
    </>
  );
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

/** On a phone each model becomes a block, with a line for each machine. */
export function ModelGrid({ table: { machines, models }, tasks }: Props): ReactNode {
  const tasksOn = machines.map(({ name }) => tasks.filter(({ machine }) => machine === name));
  return (
    <Scroller label="Models on each machine">
      <table className="w-full text-left max-sm:block sm:[&_:is(td,th)]:px-4 sm:[&_:is(td,th)]:py-2.5">
        <thead className="border-b text-xs max-sm:hidden">
          <tr className="align-top">
            <th scope="col" className={`${FIRST} font-medium`}>
              Model
            </th>
            {machines.map((machine) => (
              <th key={machine.id} scope="col" className="min-w-44">
                <MachineName machine={machine} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y max-sm:block">
          {models.map((row) => (
            <tr
              key={row.name}
              className="align-top max-sm:grid max-sm:grid-cols-1 max-sm:gap-2 max-sm:px-4 max-sm:py-3"
            >
              <th scope="row" className={`${FIRST} font-normal`}>
                <ModelName row={row} />
              </th>
              {machines.map((machine, at) => (
                <td key={machine.id} className="grid-cols-[6rem_minmax(0,1fr)] gap-3 max-sm:grid">
                  <span className="pt-0.5 text-xs sm:hidden">
                    <MachineName machine={machine} />
                  </span>
                  <Cell machine={machine} row={row} cell={row.cells[at] as ModelCell} tasks={tasksOn[at] ?? []} />
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
