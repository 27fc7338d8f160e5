import type { ReactNode } from 'react';
import { Scroller } from './scroller.tsx';

export interface Column {
  title: string;
  /** What the figures are, with their unit. */
  note?: string;
  numeric?: boolean;
}

export function Table({
  label,
  columns,
  children,
}: {
  label: string;
  columns: Column[];
  children: ReactNode;
}): ReactNode {
  return (
    <Scroller label={label}>
      <table className="w-full text-left [&_:is(td,th)]:px-4 [&_:is(td,th)]:py-2.5 [&_tbody_tr]:border-t">
        <thead>
          <tr className="whitespace-nowrap align-top text-xs">
            {columns.map(({ title, note, numeric }) => (
              <th key={title + note} scope="col" className={`font-medium ${numeric ? 'text-right' : ''}`}>
                {title}
                {note && <span className="block font-normal text-muted">{note}</span>}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>{children}</tbody>
      </table>
    </Scroller>
  );
}
