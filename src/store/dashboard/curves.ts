// The results behind a chart, and their runs.
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import type { CurveRun } from '../../core/dashboard/curves.ts';
import { chunksOf, groupBy } from '../../core/lists.ts';
import type { Result } from '../../core/result.ts';
import { sum } from '../../core/stats.ts';
import { oldestFirst } from '../order.ts';
import { type JoinedRow, selectResults } from '../result-rows.ts';
import type { Store, Tables } from '../schema.ts';
import { among } from '../summary/days.ts';
import { onDays, type PartDay, type RunDay, runDaysOf } from '../summary/find-days.ts';
import type { Part } from '../summary/tables.ts';

export interface Span {
  /** Up to this day, which leaves out the undated. */
  until?: string;
  runId?: string;
}

function within({ until, runId }: Span): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'results'>();
  return eb.and([
    ...(until ? [eb('date', '>', ''), eb('date', '<=', until)] : []),
    ...(runId ? [eb('run_id', '=', runId)] : []),
  ]);
}

/** Few enough to be made into points before the garbage collector takes them for long-lived. */
const ROWS_AT_ONCE = 500;

/** Its successful results, some whole runs at a time, since a run's results are told apart among themselves. */
export async function* rowsOf(store: Store, part: Part, span: Span): AsyncGenerator<JoinedRow[]> {
  const days = (await runDaysOf(store, [part])).filter(({ run_id }) => run_id === (span.runId ?? run_id));
  const runs = [...groupBy(oldestFirst(days), ({ run_id }) => run_id).values()];
  let some: RunDay[] = [];
  for (const [at, run] of runs.entries()) {
    some.push(...run);
    if (at < runs.length - 1 && sum(some.map(({ results }) => results)) < ROWS_AT_ONCE) continue;
    const distinct = (name: 'date' | 'run_id'): string[] => [...new Set(some.map((day) => day[name]))];
    const query = selectResults(store)
      .where(among([part]))
      .where(within(span));
    yield oldestFirst(
      await query.where('date', 'in', distinct('date')).where('run_id', 'in', distinct('run_id')).execute(),
    );
    some = [];
  }
}

export async function rowsOnDays(store: Store, days: readonly PartDay[], span: Span): Promise<JoinedRow[]> {
  const found: JoinedRow[][] = [];
  for (const some of onDays(days)) found.push(await selectResults(store).where(some).where(within(span)).execute());
  return oldestFirst(found.flat());
}

export type Sourced = Pick<Result, 'run_id' | 'source'>;

/** The runs that these results name. */
export async function runsOf(store: Store, results: readonly Sourced[]): Promise<CurveRun[]> {
  const byRun = groupBy(results, ({ run_id }) => run_id);
  const runs: CurveRun[] = [];
  for (const ids of chunksOf([...byRun.keys()])) {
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
