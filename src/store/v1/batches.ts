// The results that could be InferenceX's benchmark rows, found without reading their figures.
import { type Expression, type SqlBool, sql } from 'kysely';
import { orderedBy } from '../order.ts';
import type { JoinedRow } from '../result-rows.ts';
import type { ConfigsTable, ResultsTable, Store } from '../schema.ts';
import { among } from '../summary/days.ts';
import { onDays, type PartDay } from '../summary/find-days.ts';
import type { Part } from '../summary/tables.ts';

const ALIKE = [
  ...(['config_id', 'run_id', 'date', 'isl', 'osl', 'gpus', 'method', 'machine', 'machine_id'] as const),
  ...(['setup', 'details', 'workload', 'engine', 'flags'] as const),
];

/** Results that differ in nothing but their concurrency and their figures. */
export interface BatchRow extends Pick<ResultsTable, (typeof ALIKE)[number]> {
  /** `CONCURRENCY ID` for each, parted by commas, so that a batch costs the driver one row. */
  points: string;
}

export const storedConfigs = (store: Store): Promise<ConfigsTable[]> =>
  store.selectFrom('configs').selectAll().orderBy('id').execute();

/** Of the dated sweep points at a fixed concurrency that have a throughput for each GPU. */
function batchRowsWhere(store: Store, condition: Expression<SqlBool>, runId?: string): Promise<BatchRow[]> {
  return store
    .selectFrom('results')
    .select(ALIKE)
    .select(sql<string>`string_agg(concurrency || ' ' || id, ',')`.as('points'))
    .where(condition)
    .$if(runId !== undefined, (query) => query.where('run_id', '=', runId as string))
    .where('date', '!=', '')
    .where('rate', 'is', null)
    .where('concurrency', 'is not', null)
    .where('metrics', 'like', '%"tput_per_gpu":%')
    .groupBy(ALIKE)
    .$call(orderedBy(ALIKE))
    .execute();
}

export const batchRowsOf = (store: Store, part: Part): Promise<BatchRow[]> => batchRowsWhere(store, among([part]));

export async function batchRowsOn(store: Store, days: readonly PartDay[], runId?: string): Promise<BatchRow[]> {
  return (await Promise.all(onDays(days).map((some) => batchRowsWhere(store, some, runId)))).flat();
}

/** What a batch's results do not share. */
export type PointRow = Pick<JoinedRow, 'id' | 'metrics' | 'metered' | 'source'>;

/** In no order. */
export function pointRows(store: Store, ids: string[]): Promise<PointRow[]> {
  return store
    .selectFrom('results')
    .select(['id', 'metrics', 'metered'])
    .select((eb) => eb.selectFrom('sources').select('source').whereRef('sources.id', '=', 'source_id').as('source'))
    .where('id', 'in', ids)
    .execute();
}
