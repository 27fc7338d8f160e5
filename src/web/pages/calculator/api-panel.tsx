// The break-even against an API, at the prices that the user enters.
import type { ReactNode } from 'react';
import {
  type Balance,
  type BreakEven,
  breakEvenOf,
  isBalance,
  type Offer,
} from '../../../core/dashboard/calculator/break-even.ts';
import { doubtsOf } from '../../../core/dashboard/calculator/doubts.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { formatMeasure } from '../../../core/dashboard/measures.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { View } from '../../dashboard/view.ts';
import { Blank } from '../../ui/states.tsx';
import { type Column, Table } from '../../ui/table.tsx';
import { amountOf } from './asked.ts';
import { Between, Cell, Doubts, Reason, SeriesName } from './cells.tsx';
import { LinkField } from './link-field.tsx';
import { SetCost } from './next-steps.tsx';
import { ownedInWords } from './notes.ts';
import { isRough, type Reckoning, type Row } from './reckoning.ts';
import { balancesSheet, fileOf } from './sheets.ts';
import { basisInWords, dollars, inShort, PER_WORDS, targetInWords } from './words.ts';

type Weighed = Row & { even: BreakEven };

const share = (value: number): string => `${formatMeasure(100 * value)}%`;

function whyNot({ even, series }: Weighed): ReactNode {
  if (!isBalance(even)) {
    if (even.status === 'no_price') return <>No price. {<SetCost series={series} />}</>;
    if (even.status === 'hidden') return 'Only an admin is told what this machine cost.';
    return even.status === 'no_split'
      ? 'Its input and output were not counted apart.'
      : 'It does not reach the target.';
  }
  const { status, tokens_per_month: tokens, api_usd_per_mtok: api, electricity_usd_per_mtok: power } = even;
  if (status === 'reached') return null;
  const most = `a ${PER_WORDS[even.per]} serves at most ${inShort(even.capacity_per_month)}`;
  return (
    <>
      <strong className="font-semibold text-ink">Never.</strong>{' '}
      {status === 'electricity'
        ? `Electricity alone costs ${dollars(power)} a million tokens, and the API ${dollars(api)}.`
        : tokens === undefined
          ? 'The API is free.'
          : `It would take ${inShort(tokens)} tokens a month, and ${most}.`}
    </>
  );
}

function payback({ payback }: Balance): ReactNode {
  if (!payback) return <Cell>{dollars(undefined)}</Cell>;
  const { months, utilization, is_capped, is_within_life } = payback;
  const busy = is_capped ? 'flat out; it cannot serve all your tokens' : `at ${share(utilization)} utilisation`;
  return (
    <Cell note={busy}>
      {formatMeasure(months)} months
      {!is_within_life && <span className="block text-warn text-xs">Beyond its lifetime</span>}
    </Cell>
  );
}

const of =
  (cell: (balance: Balance, row: Row) => ReactNode) =>
  (row: Weighed): ReactNode =>
    isBalance(row.even) && cell(row.even, row);

const COLUMNS: Column<Weighed>[] = [
  {
    ...{ title: 'API price', note: '$ per million, in its mix' },
    cell: of(({ api_usd_per_mtok }) => <Cell>{dollars(api_usd_per_mtok)}</Cell>),
  },
  {
    ...{ title: 'Tokens a month', note: 'to break even' },
    cell: of(({ tokens_per_month = 0, per }) => (
      <Cell note={`for each ${PER_WORDS[per]}`}>{inShort(tokens_per_month)}</Cell>
    )),
  },
  {
    ...{ title: 'Utilisation', note: 'to break even' },
    cell: of(({ utilization = 0 }, row) => (
      <span className="font-semibold tabular-nums">
        {isRough(row) && '≈'}
        {share(utilization)}
      </span>
    )),
  },
  { title: 'Payback', note: 'of the purchase', cell: of(payback) },
];

function offerOf(view: View): Offer | undefined {
  const [input, output, volume] = [amountOf(view, 'api_in'), amountOf(view, 'api_out'), amountOf(view, 'volume')];
  return input === undefined || output === undefined
    ? undefined
    : { input, output, tokens_per_month: volume && volume * 1e6 };
}

const NOTES = [
  "Tokens are input and output together, in the workload's own mix. An API's discounts for cached input are not counted.",
  'A machine that you own must earn its price over its lifetime, after electricity while it serves. Idle power, resale and interest are not counted.',
  'An hourly price is paid for every hour and for whole deployments. It names no purchase, and so has no payback.',
];

export function ApiPanel({ reckoning, view }: { reckoning: Reckoning; view: View }): ReactNode {
  const { field, asked } = reckoning;
  const offer = offerOf(view);
  const isOwn = ({ series }: Row): number => Number(series.origin === 'own');
  const need = ({ even }: Weighed): number => (isBalance(even) ? even.utilization : undefined) ?? Number.MAX_VALUE;
  const rows = reckoning.rows
    .flatMap((row) => (offer ? [{ ...row, even: breakEvenOf(row.series, row.points, offer, asked) }] : []))
    .sort((a, b) => isOwn(b) - isOwn(a) || Number(isRough(a)) - Number(isRough(b)) || need(a) - need(b));
  const owned = rows.filter(({ quote, even }) => quote.rate.basis === 'owned' && isBalance(even));
  const name = ({ even, ...row }: Weighed): ReactNode => (
    <SeriesName row={row}>
      {isBalance(even) && (
        <>
          {basisInWords(row.quote.rate)}. <Between points={even.points} asked={asked} />
          <Doubts doubts={doubtsOf(even.points, asked.statistic)} />
        </>
      )}
    </SeriesName>
  );
  const sheet = offer && ((): Sheet => balancesSheet(reckoning, rows, offer));
  return (
    <ChartPanel
      title={`Break-even against an API, at ${targetInWords(asked)}`}
      subtitle="How busy the hardware must be kept to cost less than buying the same tokens"
      actions={<ExportMenu {...fileOf(reckoning, 'break-even')} sheet={sheet} />}
      notes={offer && [...new Set(owned.map(ownedInWords)), ...NOTES]}
      credits={creditsOf(field.curves)}
      isStale={field.isStale}
    >
      <div className="grid gap-3 border-b p-4 sm:grid-cols-[repeat(3,minmax(0,15rem))]">
        <LinkField name="api_in" label="API input, $ per million tokens" />
        <LinkField name="api_out" label="API output, $ per million tokens" />
        {reckoning.rows.some(({ series }) => series.ownership) && (
          <LinkField name="volume" label="Your tokens a month, millions" placeholder="By its utilisation" />
        )}
      </div>
      {offer ? (
        <Table
          label="Break-even"
          heading={{ title: 'Series', cell: name }}
          columns={COLUMNS}
          rows={rows}
          keyOf={({ series }): string => series.key}
          instead={(row): ReactNode => row.even.status !== 'reached' && <Reason>{whyNot(row)}</Reason>}
        />
      ) : (
        <Blank>Enter both prices of an API that serves this model. None is built in, since they change so often.</Blank>
      )}
    </ChartPanel>
  );
}
