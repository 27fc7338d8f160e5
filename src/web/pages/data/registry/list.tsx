import { Link } from '@tanstack/react-router';
import type { ReactNode } from 'react';
import type { Names } from '../../../../core/dashboard/names.ts';
import type { ListedEntry } from '../../../../core/data/registry.ts';
import { ABSENT, formatCount } from '../../../../core/format.ts';
import type { Kind } from '../../../../core/registry/entries.ts';
import type { View } from '../../../dashboard/view.ts';
import { COLUMNS, cellText } from './columns.ts';
import { valueIn } from './draft.ts';
import { Mark } from './mark.tsx';

export const TABLE =
  'w-full text-left text-[13px] [&_:is(td,th)]:px-3 [&_:is(td,th)]:py-2 [&_tr>:first-child]:pl-4 [&_tr>:last-child]:pr-4';

export function Tag({ children }: { children: string }): ReactNode {
  return (
    <span className="whitespace-nowrap rounded border border-edge px-1.5 font-normal text-muted text-xs">
      {children}
    </span>
  );
}

/** On a phone it shows only names and counts, and the rest is in the entry. */
export function EntryList({ kind, rows, names }: { kind: Kind; rows: ListedEntry[]; names: Names }): ReactNode {
  const columns = COLUMNS[kind].map((one) => ({
    ...one,
    style: `max-md:hidden ${one.unit ? 'text-right tabular-nums' : ''}`,
  }));
  return (
    <table className={TABLE}>
      <thead className="border-b text-xs">
        <tr className="*:font-medium">
          <th scope="col">Name</th>
          <th scope="col">Key</th>
          {columns.map(({ title, style }) => (
            <th key={title} scope="col" className={style}>
              {title}
            </th>
          ))}
          <th scope="col" className="text-right">
            Results
          </th>
        </tr>
      </thead>
      <tbody className="divide-y">
        {rows.map(({ key, entry, shipped, is_own, results }) => (
          <tr key={key} className="relative hover:bg-inset">
            <th scope="row" className="font-medium">
              <span className="flex items-center gap-2">
                <Mark kind={kind} name={key} names={names} />
                <Link
                  to="/data"
                  search={(view: View): View => ({ ...view, entry: key })}
                  resetScroll={false}
                  className="wrap-anywhere after:absolute after:inset-0"
                >
                  {entry.label ?? key}
                </Link>
                {is_own && <Tag>{shipped ? 'Changed' : 'Added'}</Tag>}
              </span>
            </th>
            <td className="wrap-anywhere text-muted">{key}</td>
            {columns.map(({ title, path, unit, style }) => (
              <td key={title} className={`wrap-anywhere ${style}`}>
                {cellText(valueIn(entry, path), unit) ?? <span className="text-muted">{ABSENT}</span>}
              </td>
            ))}
            <td className={`text-right tabular-nums ${results > 0 ? '' : 'text-muted'}`}>{formatCount(results)}</td>
          </tr>
        ))}
      </tbody>
    </table>
  );
}
