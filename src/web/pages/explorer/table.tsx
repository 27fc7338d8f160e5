import { ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { formatMeasure, type Measure, unitOf } from '../../../core/dashboard/measures.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import { Swatch } from '../../charts/swatch.tsx';
import { type SortedColumn, SortHeading, sortedRows } from '../../dashboard/sorted-table.tsx';
import { type ChangeView, positive, type View } from '../../dashboard/view.ts';
import { Button } from '../../ui/button.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import type { Drawing } from './option.ts';
import { type Row, rowsOf } from './sheet.ts';

const PAGE = 50;

type Column = SortedColumn<Row>;

function columnsOf({ traces, x, y }: Drawing): Column[] {
  const series = traces.map((trace) => trace.series);
  const figure = (key: 'x' | 'y', measure: Measure): Column => ({
    ...{ key, title: measure.title, unit: unitOf(measure, series) },
    value: (row): number => row[key],
  });
  const noteOf = ({ isBest, point }: Row): string => [...(isBest ? [] : ['dominated']), ...point.flags].join(', ');
  return [
    { key: 'series', title: 'Series', isText: true, value: ({ trace }): string => trace.label },
    figure('y', y),
    figure('x', x),
    {
      key: 'load',
      title: traces.some(({ dots }) => dots.some(({ point }) => point.rate !== null)) ? 'Load' : 'Users',
      value: ({ point }): number | null => point.rate ?? point.concurrency,
    },
    { key: 'gpus', title: 'GPUs', value: ({ point }): number | null => point.gpus },
    { key: 'parallelism', title: 'Parallelism', isText: true, value: ({ point }): string | null => point.parallelism },
    { key: 'date', title: 'Date', isText: true, value: ({ point }): string | null => point.date },
    { key: 'notes', title: 'Notes', isText: true, value: noteOf },
  ];
}

function textOf({ key, unit, value }: Column, row: Row): string {
  const cell = value(row);
  if (key === 'load' && row.point.rate !== null) return `${row.point.rate} req/s`;
  if (typeof cell !== 'number') return cell ?? ABSENT;
  return unit ? formatMeasure(cell) : formatCount(cell);
}

export function PointTable({ drawing, view, change }: { drawing: Drawing; view: View; change: ChangeView }): ReactNode {
  const columns = useMemo(() => columnsOf(drawing), [drawing]);
  const { sort } = view;
  const rows = useMemo(() => sortedRows(rowsOf(drawing), columns, sort), [drawing, columns, sort]);
  const pages = Math.max(1, Math.ceil(rows.length / PAGE));
  const page = Math.min(pages, Math.ceil(positive(view.page) ?? 1));
  const some = rows.slice((page - 1) * PAGE, page * PAGE);
  const turn = (to: number) => (): void => change({ page: to > 1 ? `${Math.min(to, pages)}` : undefined });
  const onSort = (next: string): void => change({ sort: next, page: undefined }, { replace: true });
  return (
    <>
      <Scroller label="Points" className="max-h-[36rem]">
        <table className="w-full text-[13px] [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5 [&_tr>:first-child]:pl-4">
          <thead className="sticky top-0 bg-panel shadow-[0_1px_var(--color-line)]">
            <tr className="align-top text-xs">
              {columns.map((column) => (
                <SortHeading key={column.key} {...{ column, sort, onSort }} />
              ))}
            </tr>
          </thead>
          <tbody className="divide-y">
            {some.map((row) => (
              <tr key={`${row.trace.id} ${row.point.id}`} className="hover:bg-inset">
                <th scope="row" className="min-w-44 text-left sm:min-w-56 font-normal">
                  <button
                    type="button"
                    className="wrap-anywhere flex min-h-6 items-center gap-2 text-left cursor-pointer hover:underline"
                    onClick={(): void => change({ point: row.point.id })}
                  >
                    <Swatch look={row.trace.look} /> {row.trace.label}
                  </button>
                </th>
                {columns.slice(1).map((column) => (
                  <td
                    key={column.key}
                    className={`${column.isText ? 'text-muted' : 'text-right'} tabular-nums ${column.key === 'date' ? 'whitespace-nowrap' : 'max-sm:whitespace-nowrap'}`}
                  >
                    {textOf(column, row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      <div className="flex items-center justify-end gap-1 border-t px-4 py-1.5 text-muted text-xs">
        <span role="status" className="mr-2 tabular-nums">
          {rows.length === 0
            ? 'No points'
            : `${formatCount((page - 1) * PAGE + 1)}–${formatCount((page - 1) * PAGE + some.length)} of ${formatCount(rows.length)}`}
        </span>
        <Button look="icon" aria-label="Previous page" disabled={page === 1} onClick={turn(page - 1)}>
          <ChevronLeft />
        </Button>
        <Button look="icon" aria-label="Next page" disabled={page === pages} onClick={turn(page + 1)}>
          <ChevronRight />
        </Button>
      </div>
    </>
  );
}
