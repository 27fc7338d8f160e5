import { ArrowDown, ArrowUp, ChevronLeft, ChevronRight } from 'lucide-react';
import { type ReactNode, useMemo } from 'react';
import { formatMeasure, type Measure, unitOf } from '../../../core/dashboard/measures.ts';
import { ABSENT, formatCount } from '../../../core/format.ts';
import { Swatch } from '../../charts/swatch.tsx';
import { type ChangeView, positive, type View } from '../../dashboard/view.ts';
import { Button } from '../../ui/button.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import type { Drawing } from './option.ts';
import { type Row, rowsOf } from './sheet.ts';

const PAGE = 50;

interface Column {
  key: string;
  title: string;
  unit?: string;
  isFigure?: true;
  value(row: Row): string | number | null;
}

function columnsOf({ traces, x, y }: Drawing): Column[] {
  const series = traces.map((trace) => trace.series);
  const figure = (key: 'x' | 'y', measure: Measure): Column => ({
    ...{ key, title: measure.title, unit: unitOf(measure, series), isFigure: true },
    value: (row): number => row[key],
  });
  const noteOf = ({ isBest, point }: Row): string => [...(isBest ? [] : ['dominated']), ...point.flags].join(', ');
  return [
    { key: 'series', title: 'Series', value: ({ trace }): string => trace.label },
    figure('y', y),
    figure('x', x),
    {
      key: 'load',
      title: traces.some(({ dots }) => dots.some(({ point }) => point.rate !== null)) ? 'Load' : 'Users',
      isFigure: true,
      value: ({ point }): number | null => point.rate ?? point.concurrency,
    },
    { key: 'gpus', title: 'GPUs', isFigure: true, value: ({ point }): number | null => point.gpus },
    { key: 'parallelism', title: 'Parallelism', value: ({ point }): string | null => point.parallelism },
    { key: 'date', title: 'Date', value: ({ point }): string | null => point.date },
    { key: 'notes', title: 'Notes', value: noteOf },
  ];
}

const WORDS = new Intl.Collator('en', { numeric: true });

/** What is unknown comes last either way. */
function sorted(rows: Row[], { value }: Column, sign: number): Row[] {
  return rows.toSorted((one, other) => {
    const [a, b] = [value(one), value(other)];
    if (a === null || b === null) return Number(a === null) - Number(b === null);
    return sign * (typeof a === 'number' ? a - Number(b) : WORDS.compare(a, `${b}`));
  });
}

function textOf({ key, unit, value }: Column, row: Row): string {
  const cell = value(row);
  if (key === 'load' && row.point.rate !== null) return `${row.point.rate} req/s`;
  if (typeof cell !== 'number') return cell ?? ABSENT;
  return unit ? formatMeasure(cell) : formatCount(cell);
}

export function PointTable({ drawing, view, change }: { drawing: Drawing; view: View; change: ChangeView }): ReactNode {
  const columns = useMemo(() => columnsOf(drawing), [drawing]);
  const isFalling = view.sort?.startsWith('-') ?? false;
  const by = columns.find(({ key }) => key === view.sort?.replace(/^-/, ''));
  const rows = useMemo(
    () => (by ? sorted(rowsOf(drawing), by, isFalling ? -1 : 1) : rowsOf(drawing)),
    [drawing, by, isFalling],
  );
  const pages = Math.max(1, Math.ceil(rows.length / PAGE));
  const page = Math.min(pages, Math.ceil(positive(view.page) ?? 1));
  const some = rows.slice((page - 1) * PAGE, page * PAGE);
  const turn = (to: number) => (): void => change({ page: to > 1 ? `${Math.min(to, pages)}` : undefined });
  const Arrow = isFalling ? ArrowDown : ArrowUp;
  return (
    <>
      <Scroller label="Points" className="max-h-[36rem]">
        <table className="w-full text-[13px] [&_:is(td,th)]:px-2 [&_:is(td,th)]:py-1.5 [&_tr>:first-child]:pl-4">
          <thead className="sticky top-0 bg-panel shadow-[0_1px_var(--color-line)]">
            <tr className="align-top text-xs">
              {columns.map((column) => (
                <th
                  key={column.key}
                  scope="col"
                  aria-sort={column === by ? (isFalling ? 'descending' : 'ascending') : undefined}
                  className={column.isFigure ? 'text-right' : 'text-left'}
                >
                  <button
                    type="button"
                    className="min-h-6 cursor-pointer font-medium [text-align:inherit]"
                    onClick={(): void =>
                      change({ sort: (column === by && !isFalling ? '-' : '') + column.key, page: undefined })
                    }
                  >
                    {column.title}
                    {column === by && <Arrow className="ml-1 inline size-3" />}
                    {column.unit && <span className="block font-normal text-muted">{column.unit}</span>}
                  </button>
                </th>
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
                    className={`${column.isFigure ? 'text-right' : 'text-muted'} tabular-nums ${column.key === 'date' ? 'whitespace-nowrap' : 'max-sm:whitespace-nowrap'}`}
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
