// The Calculator's tables as CSV, at full precision.
import type { Cell } from '../../../core/csv.ts';
import { type BreakEven, isBalance, type Offer } from '../../../core/dashboard/calculator/break-even.ts';
import { figureOf, speedOf, usdPerBusyHour, waitOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Sizing } from '../../../core/dashboard/calculator/sizing.ts';
import { creditsOf, narrowed } from '../../../core/dashboard/editions.ts';
import type { Rate } from '../../../core/dashboard/rates.ts';
import type { Sheet } from '../../dashboard/export-menu.tsx';
import { pinnedOf } from '../../dashboard/slice-picker.tsx';
import type { View } from '../../dashboard/view.ts';
import { METRICS, TOKENS } from './asked.ts';
import { measureFor, type Reckoning, type Row } from './reckoning.ts';
import { basisInWords, utilizationOf } from './words.ts';

/** For an `ExportMenu`. */
export function fileOf({ field, asked }: Reckoning, what: string): { name: string; pinned: View } {
  const { model, workload } = field.choice.slice;
  const defaults = { target: `${asked.target}`, stat: asked.statistic, prices: asked.terms.prices };
  return { name: `${model} ${workload} ${what} at ${asked.target}`, pinned: { ...pinnedOf(field), ...defaults } };
}

type Cells = Record<string, Cell>;

const creditOf = ({ field }: Reckoning, ...rows: Row[]): string =>
  creditsOf(
    narrowed(
      field.curves,
      rows.flatMap(({ points }) => points),
    ),
  ).join('; ');

const sheetOf = (lines: Cells[]): Sheet => ({ headings: Object.keys(lines[0] ?? {}), rows: lines.map(Object.values) });

/** Each line says what it is of, and whose data it is. */
function lineOf(reckoning: Reckoning, row: Row, cells: Cells): Cells {
  const { model, workload, hardware, framework, precision } = row.series;
  const { target, statistic, wait_s } = reckoning.asked;
  return {
    ...{ Series: row.label, Model: model, Workload: workload, Hardware: hardware, Framework: framework },
    ...{ Precision: precision, 'Target (tok/s per user)': target, Statistic: statistic },
    ...{ 'First token limit (s)': wait_s, ...cells, Credit: creditOf(reckoning, row) },
  };
}

function priceCells({ asked }: Reckoning, rate: Rate): Cells {
  const isListed = rate.basis && rate.basis !== 'owned' && rate.basis !== 'entered';
  return { 'Price basis': basisInWords(rate), 'Price set': isListed ? asked.terms.prices : undefined };
}

const percentOf = (share: number | undefined): Cell => share && Number((100 * share).toPrecision(12));

export function quotesSheet(reckoning: Reckoning): Sheet {
  const { asked, rows } = reckoning;
  const measures = METRICS.flatMap((metric) => TOKENS.map((tokens) => measureFor(metric, tokens)));
  const lines = rows.map((row) => {
    const { quote, series, doubts } = row;
    const [low, high] = [quote.points[0], quote.points.at(-1)];
    const figures = measures.map((one) => [
      `${one.title} (${one.unit.replace('{per}', 'GPU or machine')})`,
      figureOf(quote, one, asked),
    ]);
    return lineOf(reckoning, row, {
      Status: quote.status,
      'Figures are at (tok/s per user)':
        quote.status === 'within' ? asked.target : speedOf(quote.reading, asked.statistic),
      Per: series.per,
      ...Object.fromEntries(figures),
      'Price ($ per paid hour per GPU or machine)': quote.rate.basis === 'owned' ? undefined : quote.rate.usd_per_hour,
      'Price ($ per busy hour per GPU or machine)': usdPerBusyHour(quote.rate, asked.utilization),
      ...priceCells(reckoning, quote.rate),
      'Utilisation (%)': percentOf(utilizationOf(row, asked)),
      'Power (kW per GPU or machine)': quote.rate.kw,
      'Slower point (tok/s per user)': low && speedOf(low, asked.statistic),
      'Faster point (tok/s per user)': high && speedOf(high, asked.statistic),
      Results: quote.points.map(({ id }) => id).join(' '),
      Cautions: doubts.map(({ words }) => words).join('. '),
    });
  });
  return sheetOf(lines);
}

export function ratiosSheet(reckoning: Reckoning): Sheet {
  const { bars, measure, asked } = reckoning;
  const at = ({ quote }: Row): Cell =>
    quote.status === 'within' ? asked.target : speedOf(quote.reading, asked.statistic);
  const pairs = bars.flatMap((row) => bars.flatMap((other) => (row === other ? [] : [{ row, other }])));
  const lines = pairs.map(({ row, other }) => ({
    ...{ Series: row.label, 'Series at (tok/s per user)': at(row) },
    ...{ Against: other.label, 'Against at (tok/s per user)': at(other) },
    [`${measure.title} (ratio)`]: row.value / other.value,
    Credit: creditOf(reckoning, row, other),
  }));
  return sheetOf(lines);
}

export function fleetsSheet(reckoning: Reckoning, rows: (Row & { sizing: Sizing })[], users: number): Sheet {
  const { statistic } = reckoning.asked;
  const lines = rows.map((row) => {
    const fleet = row.sizing.status === 'sized' ? row.sizing : undefined;
    return lineOf(reckoning, row, {
      ...{ 'Concurrent users': users, Status: row.sizing.status, Per: row.series.per },
      ...{ 'GPUs or machines': fleet?.units, Deployments: fleet?.deployments, 'Users each': fleet?.users_each },
      'Measured at (tok/s per user)': fleet && speedOf(fleet.point, statistic),
      'First token (s)': fleet && waitOf(fleet.point, statistic),
      'Cost ($ per month)': fleet?.usd_per_month,
      ...priceCells(reckoning, fleet?.rate ?? row.quote.rate),
      ...{ Result: fleet?.point.id, Flags: fleet?.point.flags.join(' ') },
    });
  });
  return sheetOf(lines);
}

export function balancesSheet(reckoning: Reckoning, rows: (Row & { even: BreakEven })[], offer: Offer): Sheet {
  const lines = rows.map((row) => {
    const even = isBalance(row.even) ? row.even : undefined;
    return lineOf(reckoning, row, {
      'API input ($ per million tokens)': offer.input,
      'API output ($ per million tokens)': offer.output,
      ...{ Status: even && even.status !== 'reached' ? `never_${even.status}` : row.even.status, Per: even?.per },
      'API in its mix ($ per million tokens)': even?.api_usd_per_mtok,
      'Electricity ($ per million tokens)': even?.electricity_usd_per_mtok,
      'Capacity (tokens per month)': even?.capacity_per_month,
      'Break-even (tokens per month)': even?.tokens_per_month,
      'Break-even utilisation (%)': percentOf(even?.utilization),
      'Payback (months)': even?.payback?.months,
      'Payback at utilisation (%)': percentOf(even?.payback?.utilization),
      ...priceCells(reckoning, row.quote.rate),
    });
  });
  return sheetOf(lines);
}
