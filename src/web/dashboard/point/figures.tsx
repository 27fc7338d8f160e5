import type { ReactNode } from 'react';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { formatMeasure, measured, STATISTICS, unitOf, Y_MEASURES } from '../../../core/dashboard/measures.ts';
import type { PointDetail } from '../../../core/dashboard/point-detail.ts';
import type { Rate, Terms } from '../../../core/dashboard/rates.ts';
import { ABSENT } from '../../../core/format.ts';
import { Scroller } from '../../ui/scroller.tsx';
import { basisInWords, latencyRows, type Row, tokenRows } from './facts.ts';
import { Note, Section } from './section.tsx';

function Grid({ label, columns, rows }: { label: string; columns: readonly string[]; rows: Row[] }): ReactNode {
  if (rows.length === 0) return null;
  return (
    <Scroller label={label}>
      <table className="w-full text-right tabular-nums max-sm:text-xs [&_:is(td,th)]:py-0.5 [&_:is(td,th)]:align-baseline">
        <thead>
          <tr className="text-muted text-xs *:font-normal">
            <td />
            {columns.map((column) => (
              <th key={column} scope="col" className="pl-2 sm:w-22">
                {column}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ title, unit, cells }) => (
            <tr key={title}>
              <th scope="row" className="text-left font-normal">
                {title} <span className="text-muted text-xs max-sm:block">{unit}</span>
              </th>
              {cells.map((cell, at) => (
                <td key={columns[at]} className="pl-2">
                  {cell === undefined ? ABSENT : formatMeasure(cell)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Scroller>
  );
}

interface Props {
  point: Point;
  series: Series;
  rate: Rate;
  terms: Terms;
  detail?: PointDetail;
}

const SINGLES = Y_MEASURES.filter(({ key }) => !/_(total|input|output)$/.test(key));

export function Figures({ point, series, rate, terms, detail }: Props): ReactNode {
  const metrics = detail?.metrics ?? point.figures;
  const statistics = STATISTICS.filter((one) => latencyRows(metrics, [one]).length > 0);
  const singles = SINGLES.flatMap((measure) => {
    const value = measured(measure, point, rate, series);
    const isSaid = measure.key === 'tput_deployment' && value === point.figures.tput_total;
    return value === undefined || isSaid
      ? []
      : `${measure.title}: ${formatMeasure(value)} ${unitOf(measure, [series])}.`;
  });
  return (
    <Section title="Figures">
      <Grid label="Latencies" columns={statistics} rows={latencyRows(metrics, statistics)} />
      <Grid
        label="Throughput and cost"
        columns={['all tokens', 'input', 'output']}
        rows={tokenRows(point, series, rate)}
      />
      {singles.length > 0 && <Note>{singles.join(' ')}</Note>}
      <Note>{basisInWords(point, series, rate, terms)}</Note>
    </Section>
  );
}
