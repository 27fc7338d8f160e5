// Every series' figures: at the target, or at its nearest point.
import type { ReactNode } from 'react';
import { figureOf, type Quote } from '../../../core/dashboard/calculator/quote.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { lackingFor, unitOf } from '../../../core/dashboard/measures.ts';
import { percent } from '../../../core/dashboard/rates.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { METRICS } from './asked.ts';
import { Between, Cell, Doubts, Reason, SeriesName } from './cells.tsx';
import { isRough, measureFor, type Reckoning, type Row } from './reckoning.ts';
import { fileOf, quotesSheet } from './sheets.ts';
import {
  absenceInWords,
  basisInWords,
  dollars,
  figureInWords,
  rangeInWords,
  TOKEN_WORDS,
  targetInWords,
  utilizationOf,
} from './words.ts';

const GROUPS: { statuses: Quote['status'][]; title: string; meaning: string }[] = [
  {
    statuses: ['within'],
    title: 'At the target',
    meaning: 'Interpolated along each frontier. The range under a figure is that of its two measured points.',
  },
  {
    statuses: ['faster'],
    title: 'Faster than the target throughout',
    meaning: 'These serve it. Figures are of the nearest point; a heavier load might cost less.',
  },
  {
    statuses: ['too_slow'],
    title: 'Too slow',
    meaning: 'No measured point reaches the target. Figures are of the fastest, and do not compare with those above.',
  },
  { statuses: ['kept_waiting', 'unplaced'], title: 'No figures', meaning: '' },
];

const TITLES = { cost: 'Cost', tput: 'Throughput', per_mw: 'Per megawatt' };

function columnsOf({ asked }: Reckoning, rows: readonly Row[]): Column<Row>[] {
  const series = rows.map((row) => row.series);
  const figures = METRICS.map((metric): Column<Row> => {
    const measure = measureFor(metric, asked.tokens);
    function cell(row: Row): ReactNode {
      const value = figureOf(row.quote, measure, asked);
      if (lackingFor(measure, row.quote.rate)) return <Reason>No {measure.needs}</Reason>;
      return (
        <Cell note={metric === asked.metric && rangeInWords(row, asked)}>
          {value !== undefined && isRough(row) && <span className="text-muted">≈</span>}
          <span className={metric === asked.metric ? 'font-semibold' : ''}>{figureInWords(value, metric)}</span>
        </Cell>
      );
    }
    return { title: TITLES[metric], note: unitOf(measure, series), cell };
  });
  function price(row: Row): ReactNode {
    const [{ rate }, share] = [row.quote, utilizationOf(row, asked)];
    const note = rate.basis && (
      <>
        {basisInWords(rate)}
        <br />
        {share ? percent(share) : 'Its own'} utilisation
      </>
    );
    return (
      <Cell note={note}>
        {dollars(rate.usd_per_hour)}
        {rate.basis === 'owned' && <span className="text-muted text-xs"> a busy hour</span>}
      </Cell>
    );
  }
  return [
    ...figures,
    {
      title: 'Price',
      note: `an hour, ${unitOf(measureFor('tput', 'total'), series).replace('tok/s ', '')}`,
      cell: price,
    },
  ];
}

export function QuotesPanel({ reckoning }: { reckoning: Reckoning }): ReactNode {
  const { field, asked, rows } = reckoning;
  const name = (row: Row): ReactNode => (
    <SeriesName row={row}>
      <Between points={row.quote.points} asked={asked} />
      <Doubts doubts={row.doubts} />
    </SeriesName>
  );
  return (
    <ChartPanel
      title={`Every series at ${targetInWords(asked)}`}
      subtitle={`Of ${asked.tokens === 'total' ? 'input and output tokens together' : TOKEN_WORDS[asked.tokens]}`}
      actions={<ExportMenu {...fileOf(reckoning, 'table')} sheet={(): Sheet => quotesSheet(reckoning)} />}
      credits={creditsOf(field.curves)}
      isStale={field.isStale}
    >
      <div className="divide-y lg:[&_table]:table-fixed lg:[&_thead_th:first-child]:w-[44%] lg:[&_thead_th:last-child]:w-44">
        {GROUPS.map(({ statuses, title, meaning }) => {
          const some = rows.filter(({ quote }) => statuses.includes(quote.status));
          return (
            some.length > 0 && (
              <div key={title}>
                <div className="flex flex-wrap items-baseline gap-x-3 border-b bg-inset px-4 py-2 text-[13px]">
                  <h3 className="font-semibold">{title}</h3>
                  <p className="text-muted">{meaning}</p>
                </div>
                <Table
                  label={title}
                  heading={{ title: 'Series', cell: name }}
                  columns={columnsOf(reckoning, some)}
                  rows={some}
                  keyOf={({ series }): string => series.key}
                  instead={(row): ReactNode =>
                    row.quote.points.length === 0 && <Reason>{absenceInWords(row, asked)}</Reason>
                  }
                />
              </div>
            )
          );
        })}
      </div>
    </ChartPanel>
  );
}
