// The hardware that a number of concurrent users takes, and its monthly cost.
import type { ReactNode } from 'react';
import { doubtsOf } from '../../../core/dashboard/calculator/doubts.ts';
import { HOURS_A_MONTH, LONG_WAIT_S, waitOf } from '../../../core/dashboard/calculator/quote.ts';
import { type Fleet, type Sizing, sizingOf } from '../../../core/dashboard/calculator/sizing.ts';
import { creditsOf } from '../../../core/dashboard/editions.ts';
import { formatMeasure } from '../../../core/dashboard/measures.ts';
import { formatCount, plural } from '../../../core/format.ts';
import { ChartPanel } from '../../dashboard/chart-panel.tsx';
import { ExportMenu, type Sheet } from '../../dashboard/export-menu.tsx';
import type { View } from '../../dashboard/view.ts';
import { plainNumber } from '../../fields/amount.ts';
import { type Column, Table } from '../../ui/table.tsx';
import { type Asked, amountOf } from './asked.ts';
import { Between, Cell, Doubts, Reason, SeriesName } from './cells.tsx';
import { LinkField } from './link-field.tsx';
import type { Reckoning, Row } from './reckoning.ts';
import { fileOf, fleetsSheet } from './sheets.ts';
import { basisInWords, dollars, PER_WORDS, targetInWords } from './words.ts';

const USUAL_USERS = 100;

type Sized = Row & { sizing: Sizing };

function whyNot(sizing: Exclude<Sizing, Fleet>, { statistic, wait_s = LONG_WAIT_S }: Asked): string {
  if (sizing.status === 'too_slow') return 'No measured point reaches the target.';
  if (sizing.status === 'failing') return 'Requests failed at every point that is fast enough.';
  if (sizing.status !== 'kept_waiting') return 'No point states its speed, GPUs, load and output.';
  if (sizing.wait_s === undefined) return `It is fast enough, but its ${statistic} first token was not timed.`;
  return `It is fast enough, but its first token takes ${formatMeasure(sizing.wait_s)} s, over the limit of ${wait_s} s.`;
}

function columnsOf(users: number, { statistic }: Asked): Column<Sized>[] {
  const of =
    (cell: (fleet: Fleet, row: Row) => ReactNode) =>
    (row: Sized): ReactNode =>
      row.sizing.status === 'sized' && cell(row.sizing, row);
  const cost = ({ usd_per_month: usd, rate }: Fleet): ReactNode =>
    usd === undefined ? (
      <Reason>{rate.basis === 'owned' ? 'For admins only' : 'No price'}</Reason>
    ) : (
      <Cell note={basisInWords(rate)}>
        <span className="font-semibold">{dollars(usd)}</span>
      </Cell>
    );
  return [
    {
      ...{ title: 'Hardware', note: 'in whole deployments' },
      cell: of(({ units, deployments }, { series }) => (
        <Cell note={series.per === 'gpu' && `${formatCount(deployments)} × ${plural(units / deployments, 'GPU')}`}>
          {plural(units, PER_WORDS[series.per])}
        </Cell>
      )),
    },
    {
      ...{ title: 'Capacity', note: 'users at once' },
      cell: of(({ users_each, deployments }) => (
        <Cell note={`${formatCount(users_each)} each`}>{formatCount(users_each * deployments)}</Cell>
      )),
    },
    {
      ...{ title: 'First token', note: statistic },
      cell: of(({ point }) => <Cell>{formatMeasure(waitOf(point, statistic) as number)} s</Cell>),
    },
    { title: 'Cost', note: 'a month', cell: of(cost) },
    {
      ...{ title: 'Per user', note: 'a month' },
      cell: of(({ usd_per_month: usd }) => <Cell>{dollars(usd && usd / users)}</Cell>),
    },
  ];
}

function notesOf({ statistic, wait_s, terms }: Asked): string[] {
  const limit = wait_s === undefined ? `${LONG_WAIT_S} s, unless you set another limit` : `${plainNumber(wait_s)} s`;
  return [
    'A user is one request in flight, with the next sent as soon as it ends. People who pause to read need less.',
    `Each fleet repeats one measured deployment that reaches the target, with no failed request and its ${statistic} first token within ${limit}. Nothing is interpolated, and nothing is added for peaks or failures.`,
    'A deployment counts for the users that it was measured with, or for fewer if its output could not feed them all at the target.',
    `A month is ${HOURS_A_MONTH} paid hours, whatever the utilisation; listed prices are estimates from the set ${terms.prices}. A machine that you own costs its price over its lifetime, and electricity under load all month where its power is known.`,
  ];
}

export function UsersPanel({ reckoning, view }: { reckoning: Reckoning; view: View }): ReactNode {
  const { field, asked } = reckoning;
  const users = amountOf(view, 'users') ?? USUAL_USERS;
  const rank = ({ sizing }: Sized): number =>
    sizing.status === 'sized' ? (sizing.usd_per_month ?? Number.MAX_SAFE_INTEGER) : Number.MAX_VALUE;
  const rows = reckoning.rows
    .map((row) => ({ ...row, sizing: sizingOf(row.series, row.points, users, asked) }))
    .sort((a, b) => rank(a) - rank(b));
  const name = ({ sizing, ...row }: Sized): ReactNode => (
    <SeriesName row={row}>
      {sizing.status === 'sized' && (
        <>
          <Between points={[sizing.point]} asked={asked} />
          <Doubts doubts={doubtsOf([sizing.point], asked.statistic)} />
        </>
      )}
    </SeriesName>
  );
  return (
    <ChartPanel
      title={`Serving ${plural(users, 'user')} at once, at ${targetInWords(asked)}`}
      subtitle="The least hardware of each series that was measured to do it"
      actions={<ExportMenu {...fileOf(reckoning, 'users')} sheet={(): Sheet => fleetsSheet(reckoning, rows, users)} />}
      notes={notesOf(asked)}
      credits={creditsOf(field.curves)}
      isStale={field.isStale}
    >
      <div className="grid grid-cols-2 gap-3 border-b p-4 sm:grid-cols-[repeat(2,13rem)]">
        <LinkField name="users" label="Concurrent users" value={users} />
      </div>
      <div className="lg:[&_thead_th:first-child]:w-2/5">
        <Table
          label="Hardware needed"
          heading={{ title: 'Series', cell: name }}
          columns={columnsOf(users, asked)}
          rows={rows}
          keyOf={({ series }): string => series.key}
          instead={({ sizing }): ReactNode => sizing.status !== 'sized' && <Reason>{whyNot(sizing, asked)}</Reason>}
        />
      </div>
    </ChartPanel>
  );
}
