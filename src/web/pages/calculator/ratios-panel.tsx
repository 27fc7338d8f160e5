// Each bar against each other.
import type { ReactNode } from 'react';
import type { Point } from '../../../core/dashboard/curves.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { formatMeasure } from '../../../core/dashboard/measures.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import { Scroller } from '../../ui/scroller.tsx';
import { Blank } from '../../ui/states.tsx';
import { SeriesName } from './cells.tsx';
import { type Bar, isRough, type Reckoning } from './reckoning.ts';
import { fileOf, ratiosSheet } from './sheets.ts';
import { figureInWords, rangeInWords, speedInWords, targetInWords } from './words.ts';

const VERBS = { cost: 'costs', tput: 'serves', per_mw: 'serves, for each megawatt,' };

export function RatiosPanel({ reckoning }: { reckoning: Reckoning }): ReactNode {
  const { field, asked, measure, bars } = reckoning;
  const ratio = (row: Bar, column: Bar): string =>
    `${isRough(row) || isRough(column) ? '≈' : ''}${formatMeasure(row.value / column.value)}×`;
  const isBetter = (row: Bar, column: Bar): boolean =>
    measure.better === 'lower' ? row.value < column.value : row.value > column.value;
  const arePlacesApart = new Set(bars.map(({ place }) => place)).size === bars.length;
  const [first, last] = [bars[0], bars.at(-1)];
  const example =
    first && last && first !== last
      ? [`${last.label} ${VERBS[asked.metric]} ${ratio(last, first)} as much as ${first.label}.`]
      : [];
  return (
    <ChartPanel
      title={`Ratios at ${targetInWords(asked)}`}
      subtitle={`${measure.title}: each row's divided by each column's, in bold where the row's is better`}
      actions={<ExportMenu {...fileOf(reckoning, 'ratios')} sheet={(): Sheet => ratiosSheet(reckoning)} />}
      notes={example}
      credits={creditsOf(field.curves)}
      isStale={field.isStale}
    >
      {bars.length < 2 ? (
        <Blank>A ratio takes two bars. Add a precision or another series, or lower the target.</Blank>
      ) : (
        <Scroller label="Ratios">
          <table className="w-full text-right [&_:is(td,th)]:px-2.5 [&_:is(td,th)]:py-2.5 [&_tr>:first-child]:pl-4 [&_tr>:last-child]:pr-4">
            <thead className="border-b">
              <tr className="align-bottom text-xs *:font-medium">
                <th scope="col" className="text-left">
                  Series
                </th>
                {bars.map(({ series, label, place }) => (
                  <th key={series.key} scope="col" className={arePlacesApart ? '' : 'min-w-36'}>
                    {arePlacesApart ? place : label}
                  </th>
                ))}
              </tr>
            </thead>
            <tbody className="divide-y">
              {bars.map((row) => (
                <tr key={row.series.key} className="align-baseline">
                  <th scope="row" className="sticky left-0 min-w-40 bg-panel text-left font-medium sm:min-w-72">
                    <SeriesName row={row}>
                      {(isRough(row) && rangeInWords(row, asked)) || figureInWords(row.value, asked.metric)}
                      {row.quote.status === 'faster' && ` at ${speedInWords(row.quote.points[0] as Point, asked)}`}
                    </SeriesName>
                  </th>
                  {bars.map((column) => (
                    <td
                      key={column.series.key}
                      className={`tabular-nums ${isBetter(row, column) ? 'font-semibold' : 'text-muted'}`}
                    >
                      {row === column ? '–' : ratio(row, column)}
                    </td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </Scroller>
      )}
    </ChartPanel>
  );
}
