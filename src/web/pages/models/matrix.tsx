import type { ReactNode } from 'react';
import type { ModelTable } from '../../../core/fleet/models.ts';
import { absenceOf } from '../../../core/fleet/table-heading.ts';
import { visible } from '../../../core/text.ts';
import { Scroller } from '../../ui/scroller.tsx';

type Machine = ModelTable['machines'][number];

interface Props<Row> {
  /** What a row is, such as Model. */
  noun: string;
  machines: readonly Machine[];
  rows: readonly Row[];
  keyOf(row: Row): string;
  heading(row: Row): ReactNode;
  cell(row: Row, machine: Machine, at: number): ReactNode;
}

/** It stays in sight while many machines scroll past. */
const FIRST = 'bg-panel sm:sticky sm:left-0 sm:z-10 sm:w-80 sm:min-w-64';

function MachineName({ machine }: { machine: Machine }): ReactNode {
  const notes = [absenceOf(machine), machine.excluded && 'excluded'].filter(Boolean).join(', ');
  return (
    <>
      <span className="wrap-anywhere font-medium">{visible(machine.name)}</span>
      {notes && <span className="font-normal text-muted"> {notes}</span>}
    </>
  );
}

/** On a phone each row becomes a block, with a line for each machine. */
export function MachineMatrix<Row>({ noun, machines, rows, keyOf, heading, cell }: Props<Row>): ReactNode {
  return (
    <Scroller label={`${noun}s on each machine`}>
      <table className="w-full text-left max-sm:block sm:[&_:is(td,th)]:px-4 sm:[&_:is(td,th)]:py-2.5">
        <thead className="border-b text-xs max-sm:hidden">
          <tr className="align-top">
            <th scope="col" className={`${FIRST} font-medium`}>
              {noun}
            </th>
            {machines.map((machine) => (
              <th key={machine.id} scope="col" className="min-w-44">
                <MachineName machine={machine} />
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y max-sm:block">
          {rows.map((row) => (
            <tr
              key={keyOf(row)}
              className="align-top max-sm:grid max-sm:grid-cols-1 max-sm:gap-2 max-sm:px-4 max-sm:py-3"
            >
              <th scope="row" className={`${FIRST} font-normal`}>
                {heading(row)}
              </th>
              {machines.map((machine, at) => (
                <td key={machine.id} className="grid-cols-[6rem_minmax(0,1fr)] gap-3 max-sm:grid">
                  <span className="pt-0.5 text-xs sm:hidden">
                    <MachineName machine={machine} />
                  </span>
                  {cell(row, machine, at)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
