import type { ReactNode } from 'react';
import { labelOf, type Names } from '../../../../core/dashboard/names.ts';
import { ABSENT, formatCount } from '../../../../core/format.ts';
import { Scroller } from '../../../ui/scroller.tsx';
import { TABLE } from '../registry/list.tsx';
import { Mark } from '../registry/mark.tsx';
import { type Facet, groupsOf, keyOf, type Row, totalOf } from './tally.ts';

const MOST_COLUMNS = 8;

/** A row for each of `facet`, and a column for each of the other. */
export function Matrix({ rows, facet, names }: { rows: Row[]; facet: Facet; names: Names }): ReactNode {
  const across = facet === 'gpu' ? 'model' : 'gpu';
  const all = groupsOf(rows, across).map(([key]) => key);
  const named = all.slice(0, MOST_COLUMNS);
  const columns = [
    ...named.map((key) => ({ id: key, title: labelOf(names, across, key), keys: [key] })),
    ...(all.length > named.length ? [{ id: '', title: 'Others', keys: all.slice(MOST_COLUMNS) }] : []),
  ];
  return (
    <Scroller label="Results by hardware and model">
      <table className={`${TABLE} tabular-nums [&_:is(td,th+th)]:text-right`}>
        <thead className="border-b text-xs">
          <tr className="align-bottom *:font-medium">
            <th scope="col">{facet === 'gpu' ? 'Hardware' : 'Model'}</th>
            <th scope="col">All</th>
            <th scope="col">Newest</th>
            {columns.map(({ id, title }) => (
              <th key={id} scope="col" className="wrap-anywhere min-w-24">
                {title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {groupsOf(rows, facet).map(([key, own]) => (
            <tr key={key}>
              <th scope="row" className="wrap-anywhere min-w-40 font-medium">
                <span className="flex items-center gap-2">
                  <Mark kind={facet} name={key} names={names} /> {labelOf(names, facet, key)}
                </span>
              </th>
              <td className="font-medium">{formatCount(totalOf(own))}</td>
              <td className="whitespace-nowrap text-muted">
                {own
                  .flatMap(({ date }) => date ?? [])
                  .sort()
                  .at(-1) ?? 'Undated'}
              </td>
              {columns.map(({ id, keys }) => {
                const count = totalOf(own.filter((row) => keys.includes(keyOf(row, across))));
                return (
                  <td key={id}>{count > 0 ? formatCount(count) : <span className="text-muted">{ABSENT}</span>}</td>
                );
              })}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
