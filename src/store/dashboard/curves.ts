// The results behind a chart, and their runs.
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import type { CurveRun } from '../../core/dashboard/curves.ts';
import { groupBy } from '../../core/lists.ts';
import type { Result } from '../../core/result.ts';
import { oldestFirst } from '../order.ts';
import { type JoinedRow, selectResults } from '../result-rows.ts';
import type { Store, Tables } from '../schema.ts';

/** The successful results of one raw configuration under one workload. */
export interface Part {
  config_id: string;
  kind: string;
  method: string;
  isl: number | null;
  osl: number | null;
}

export interface Span {
  /** Up to this day, which leaves out the undated. */
  until?: string;
  runId?: string;
}

/** Well within both databases' limits on a statement's parameters. */
const MOST_LISTED = 2000;

function* inPieces<T>(list: readonly T[]): Generator<T[]> {
  for (let at = 0; at < list.length; at += MOST_LISTED) yield list.slice(at, at + MOST_LISTED);
}

function within({ config_id, kind, method, isl, osl }: Part, { until, runId }: Span): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'results'>();
  return eb.and([
    eb.and({ config_id, kind, status: 'ok', isl, osl, method }),
    ...(until ? [eb('date', '>', ''), eb('date', '<=', until)] : []),
    ...(runId ? [eb('run_id', '=', runId)] : []),
  ]);
}

export function rowsOf(store: Store, part: Part, span: Span): Promise<JoinedRow[]> {
  return selectResults(store).where(within(part, span)).execute().then(oldestFirst);
}

/**
 * At least the rows of each series' newest day, however long its history. Which series a row is in can be told only
 * once it is parsed, but it follows from these columns, so the last day of each combination of them is enough.
 */
export async function newestRowsOf(store: Store, part: Part, span: Span): Promise<JoinedRow[]> {
  const lasts = await store
    .selectFrom('results')
    .select(({ fn }) => fn.max('date').as('last'))
    .where(within(part, span))
    .groupBy(['label', 'machine', 'machine_id', 'gpus', 'workload', 'engine', 'flags', 'setup'])
    .execute();
  const rows: JoinedRow[] = [];
  for (const days of inPieces([...new Set(lasts.map(({ last }) => last))])) {
    rows.push(...(await selectResults(store).where(within(part, span)).where('date', 'in', days).execute()));
  }
  return oldestFirst(rows);
}

export async function daysOf(store: Store, part: Part): Promise<{ date: string; run_id: string; results: number }[]> {
  const rows = await store
    .selectFrom('results')
    .select(({ fn }) => ['date', 'run_id', fn.countAll().as('results')])
    .where(within(part, {}))
    .groupBy(['date', 'run_id'])
    .orderBy('date')
    .orderBy('run_id')
    .execute();
  return rows.map((row) => ({ ...row, results: Number(row.results) }));
}

export type Sourced = Pick<Result, 'run_id' | 'source'>;

/** The runs that these results name. */
export async function runsOf(store: Store, results: readonly Sourced[]): Promise<CurveRun[]> {
  const byRun = groupBy(results, ({ run_id }) => run_id);
  const runs: CurveRun[] = [];
  for (const ids of inPieces([...byRun.keys()])) {
    const rows = await store
      .selectFrom('runs')
      .select(['id', 'kind', 'label', 'started_at'])
      .where('id', 'in', ids)
      .orderBy('id')
      .execute();
    const logs = store.selectFrom('attachments').select(['run_id', 'data']).where('kind', '=', 'changelog');
    const changes = groupBy(await logs.where('run_id', 'in', ids).execute(), ({ run_id }) => run_id ?? '');
    for (const { started_at, ...row } of rows) {
      const sources = (byRun.get(row.id) ?? []).flatMap(({ source }) => source ?? []);
      runs.push({
        ...row,
        started_at: started_at || null,
        url: sources.find(({ url }) => url)?.url ?? null,
        credits: [...new Set(sources.flatMap(({ credit }) => credit ?? []))],
        is_append_only: changes.get(row.id)?.every(({ data }) => JSON.parse(data)?.append_only === true) ?? false,
      });
    }
  }
  return runs;
}
