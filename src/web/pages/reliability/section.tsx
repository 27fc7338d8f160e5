// The published jobs, or the user's results: their rates over a period, and their course.
import type { ReactNode } from 'react';
import { type Period, stepsOf } from '../../../core/dashboard/reliability/periods.ts';
import type { Count } from '../../../core/dashboard/reliability/schema.ts';
import { DAY_MS } from '../../../core/days.ts';
import { formatCount, formatPortion, plural } from '../../../core/format.ts';
import { sum } from '../../../core/stats.ts';
import { Plot } from '../../charts/plot.tsx';
import { drawRanking, type Rank, rankingHeight } from '../../charts/ranking.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { Picture } from '../../dashboard/picture.ts';
import { type SortedColumn, SortedTable, sheetOf } from '../../dashboard/sorted-table.tsx';
import { dayOf, oneOf, useView } from '../../dashboard/view.ts';
import { Segments } from '../../fields/toggles.tsx';
import { Blank } from '../../ui/states.tsx';
import { type Cell, cellsOf, drawCourse } from './course.ts';
import { DayField } from './day-field.tsx';
import { countText, type Describe, daysText, type Ledger, ledgerOf, type Row } from './ledger.ts';

const MODES = [
  { key: 'bars', label: 'Bars' },
  { key: 'time', label: 'Over time' },
  { key: 'table', label: 'Table' },
] as const;

export interface Subject {
  title: string;
  /** What a row is, and what is counted. */
  row: 'GPU' | 'Machine';
  noun: 'job' | 'result';
  /** Opens its names in the link. */
  prefix: '' | 'own_';
  counts: readonly Count[];
  describe: Describe;
  notes: string[];
  credits: string[];
}

function columnsOf<Item extends Count>({ row, noun, describe }: Subject): SortedColumn<Item>[] {
  const counted = (key: string, title: string, value: (item: Item) => number): SortedColumn<Item> => ({
    ...{ key, title, unit: `${noun}s`, value },
    cell: (item) => formatCount(value(item)),
  });
  return [
    { key: 'name', title: row, isText: true, value: ({ key }) => describe(key).label },
    {
      ...{ key: 'rate', title: 'Success rate', unit: '%' },
      value: ({ successes, total }) => (100 * successes) / total,
      cell: ({ successes, total }) => formatPortion(successes / total),
    },
    counted('successful', 'Successful', ({ successes }) => successes),
    counted('failed', 'Unsuccessful', ({ successes, total }) => total - successes),
    counted('total', 'Total', ({ total }) => total),
  ];
}

function notesOf({ idle, undated, hasUndated, days }: Ledger, { noun, notes }: Subject, isCourse: boolean): string[] {
  const [step] = days ? stepsOf(days).slice(-1) : [];
  const length = step ? (Date.parse(step.to) - Date.parse(step.from)) / DAY_MS + 1 : 1;
  return [
    isCourse &&
      `A column is ${length === 1 ? 'a day' : `${length} days`}, filled as high as the share that succeeded. Where there is none, nothing ran.`,
    idle.length > 0 && `No ${noun} in this period, and so no rate: ${idle.join(', ')}.`,
    undated > 0 && `${hasUndated ? 'In the totals' : 'Only in All time'}: ${plural(undated, noun)} with no date.`,
    ...notes,
  ].filter((note) => note !== false);
}

const rankOf = (row: Row): Rank => ({
  ...row,
  value: 100 * row.rate,
  text: `${formatPortion(row.rate)} · ${countText(row)}`,
  facts: [
    ['Successful', countText(row)],
    ['Rate', formatPortion(row.rate)],
  ],
});

export function ReliabilitySection({ subject, period }: { subject: Subject; period: Period }): ReactNode {
  const [view, change] = useView();
  const { title, noun, prefix, credits } = subject;
  const [until, chart, sort] = ['until', 'chart', 'sort'].map((name) => prefix + name) as [string, string, string];
  const ledger = ledgerOf(subject.counts, period, dayOf(view[until]), subject.describe);
  const { rows, days, extent } = ledger;
  const modes = MODES.filter(({ key }) => days || key !== 'time');
  const mode =
    oneOf(
      view[chart],
      modes.map(({ key }) => key),
    ) ?? 'bars';
  const cells = mode === 'time' && days ? cellsOf(rows, days) : null;
  const scale = { name: `Successful ${noun}s (%)`, format: (value: number): string => `${value}%`, max: 100 };
  const draw = cells && days ? drawCourse(rows, cells, days) : drawRanking(rows.map(rankOf), scale);
  const all = { successes: sum(rows.map(({ successes }) => successes)), total: sum(rows.map(({ total }) => total)) };
  const outcome =
    all.total > 0 ? `${countText(all)} succeeded (${formatPortion(all.successes / all.total)})` : 'None ran';
  const subtitle = `${outcome} · ${days ? daysText(days) : 'all time, since none has a date'}`;
  const [notes, height] = [notesOf(ledger, subject, cells !== null), rankingHeight(rows.length)];

  function sheet(): Sheet {
    const ends = (['from', 'to'] as const).map(
      (end): SortedColumn<Row | Cell> => ({
        ...{ key: end, title: end === 'from' ? 'From' : 'To' },
        value: (item) => ('step' in item ? item.step : days)?.[end],
      }),
    );
    return sheetOf<Row | Cell>(cells ?? rows, [...columnsOf(subject), ...ends], () => credits.join('; '));
  }
  return (
    <ChartPanel
      {...{ title, subtitle, notes, credits }}
      actions={
        <>
          {days && extent && (
            <DayField
              value={days.to}
              within={extent}
              onChange={(day): void => change({ [until]: day }, { replace: true })}
            />
          )}
          <Segments
            label={`${title}: shown as`}
            options={modes}
            value={mode}
            onChange={(key): void => change({ [chart]: key })}
          />
          <ExportMenu
            name={`reliability ${title} ${days ? daysText(days) : ''}`}
            picture={rows.length > 0 ? (): Picture => ({ title, subtitle, draw, height, notes, credits }) : undefined}
            sheet={sheet}
            pinned={{ period, [until]: days?.to }}
          />
        </>
      }
    >
      {rows.length === 0 ? (
        <Blank>Nothing ran in this period. Choose a longer one, or another day.</Blank>
      ) : mode === 'table' ? (
        <SortedTable
          label={`${title}, as a table`}
          columns={columnsOf<Row>(subject)}
          rows={rows}
          keyOf={({ key }): string => key}
          sort={view[sort] ?? '-rate'}
          onSort={(next): void => change({ [sort]: next }, { replace: true })}
        />
      ) : (
        <div style={{ height }}>
          <Plot draw={draw} label={`${title}: ${subtitle}. Table shows the figures.`} />
        </div>
      )}
    </ChartPanel>
  );
}
