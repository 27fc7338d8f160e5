// A table that any column sorts. The same columns make its CSV.
import { ArrowDown, ArrowUp } from 'lucide-react';
import type { ReactNode } from 'react';
import { ABSENT, formatNumber } from '../../core/format.ts';
import { Scroller } from '../ui/scroller.tsx';
import type { Sheet } from './export-menu.tsx';

export interface SortedColumn<Row> {
  /** For the link. */
  key: string;
  title: string;
  unit?: string;
  /** What is sorted and exported. What is unknown is null or undefined. */
  value(row: Row): string | number | null | undefined;
  /** Where the value is not shown as it is. */
  cell?(row: Row): ReactNode;
  isText?: boolean;
}

type Columns<Row> = readonly SortedColumn<Row>[];

/** `sort` is a column's key, after a minus for the largest first. What is unknown comes last either way. */
export function sortedRows<Row>(rows: readonly Row[], columns: Columns<Row>, sort = ''): Row[] {
  const column = columns.find(({ key }) => key === sort.replace(/^-/, ''));
  const sign = sort.startsWith('-') ? -1 : 1;
  return rows.toSorted((one, other) => {
    const [a, b] = [column?.value(one), column?.value(other)];
    if (a == null || b == null) return Number(a == null) - Number(b == null);
    return sign * (typeof a === 'number' ? a - Number(b) : a.localeCompare(`${b}`, 'en', { numeric: true }));
  });
}

export function sheetOf<Row>(rows: readonly Row[], columns: Columns<Row>, creditOf: (row: Row) => string): Sheet {
  return {
    headings: [...columns.map(({ title, unit }) => (unit ? `${title} (${unit})` : title)), 'Credit'],
    rows: rows.map((row) => [...columns.map(({ value }) => value(row)), creditOf(row)]),
  };
}

function shown<Row>({ cell, value: read }: SortedColumn<Row>, row: Row): ReactNode {
  const value = read(row);
  const plain = typeof value === 'number' ? formatNumber(value) : value;
  return (value == null ? null : (cell?.(row) ?? plain)) ?? <span className="text-muted">{ABSENT}</span>;
}

interface Props<Row> {
  label: string;
  /** The first names each row, and stays in view. */
  columns: Columns<Row>;
  rows: readonly Row[];
  keyOf(row: Row): string;
  sort: string | undefined;
  onSort(sort: string): void;
}

type HeadingProps<Row> = Pick<Props<Row>, 'sort' | 'onSort'> & { column: SortedColumn<Row>; className?: string };

/** A first press puts words from A, and figures from the largest. */
export function SortHeading<Row>({ column, sort, onSort, className = '' }: HeadingProps<Row>): ReactNode {
  const { key, title, unit, isText } = column;
  const order = sort === key ? 'ascending' : sort === `-${key}` ? 'descending' : undefined;
  const isNextUp = order ? order === 'descending' : isText;
  const Arrow = order === 'ascending' ? ArrowUp : ArrowDown;
  const side = isText ? 'text-left' : 'text-right';
  return (
    <th scope="col" aria-sort={order} className={`${side} ${className}`}>
      <button
        type="button"
        className={`min-h-6 cursor-pointer font-medium hover:text-link ${side}`}
        onClick={(): void => onSort(isNextUp ? key : `-${key}`)}
      >
        {title}
        {order && <Arrow className="ml-1 inline size-3" />}
        <span className="block min-h-4 font-normal text-muted">{unit}</span>
      </button>
    </th>
  );
}

const STAYS = 'sticky left-0 bg-panel pl-4';

export function SortedTable<Row>({ label, columns, rows, keyOf, sort, onSort }: Props<Row>): ReactNode {
  const [first, ...rest] = columns as [SortedColumn<Row>, ...Columns<Row>];
  return (
    <Scroller label={label}>
      <table className="w-full whitespace-nowrap text-[13px] [&_:is(td,th)]:py-2 [&_:is(td,th)]:pr-4">
        <thead className="border-b text-xs">
          <tr>
            {columns.map((column) => (
              <SortHeading key={column.key} {...{ column, sort, onSort }} className={column === first ? STAYS : ''} />
            ))}
          </tr>
        </thead>
        <tbody className="divide-y">
          {sortedRows(rows, columns, sort).map((row) => (
            <tr key={keyOf(row)}>
              <th scope="row" className={`${STAYS} text-left font-medium`}>
                <div className="wrap-anywhere w-max max-w-36 whitespace-normal sm:max-w-96">{shown(first, row)}</div>
              </th>
              {rest.map((column) => (
                <td key={column.key} className={column.isText ? undefined : 'text-right tabular-nums'}>
                  {shown(column, row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}
