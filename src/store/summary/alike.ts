// Results that differ in nothing but their concurrency and their figures, read as one.
import { type Expression, type RawBuilder, type SqlBool, sql } from 'kysely';
import type { RawResult } from '../../core/result.ts';
import { type JoinedRow, rawResultOf, UNREAD } from '../result-rows.ts';
import type { Store } from '../schema.ts';
import { PART } from './tables.ts';

const ALIKE = [
  ...PART,
  ...(['date', 'run_id', 'source_id', 'label', 'lane', 'machine', 'machine_id', 'gpus', 'rate'] as const),
  ...(['workload', 'engine', 'flags', 'setup', 'details'] as const),
];

/** Stands in for the figures, of which it matters only whether they are for each GPU. Parsing them would cost the most. */
const PER_GPU: RawBuilder<string> = sql`case
  when metrics like '%"tput_per_gpu":%' then '{"tput_per_gpu":1}'
  when metrics like '%"input_tput_per_gpu":%' or metrics like '%"output_tput_per_gpu":%' then '{"output_tput_per_gpu":1}'
  else '{}' end`;

export interface Alike {
  /** Enough to tell its series by. It has no id, and its figures are not real. Reading it throws if the row is damaged. */
  readonly result: RawResult;
  row: Pick<JoinedRow, (typeof ALIKE)[number]>;
  /** One for each result, with 0 for none. */
  concurrencies: string[];
  /** Pitwall measured its run. */
  isOwn: boolean;
  /** Its run has no origin, so it was recorded in this store. */
  isRecorded: boolean;
}

/** In no order. */
export async function alikeWhere(store: Store, condition: Expression<SqlBool>): Promise<Alike[]> {
  const narrow = store
    .selectFrom('results')
    .select([...ALIKE, 'concurrency', PER_GPU.as('per_gpu')])
    .where(condition)
    // With a limit SQLite keeps this query apart, and does not carry every result's figures through its sort.
    .limit(sql.lit(Number.MAX_SAFE_INTEGER));
  const grouped = store
    .selectFrom(narrow.as('narrow'))
    .select([...ALIKE, 'per_gpu'])
    .select(sql<string>`string_agg(cast(coalesce(concurrency, 0) as text), ',')`.as('concurrencies'))
    .groupBy([...ALIKE, 'per_gpu']);
  const rows = await store
    .selectFrom(grouped.as('alike'))
    .innerJoin('configs', 'configs.id', 'alike.config_id')
    .innerJoin('runs', 'runs.id', 'alike.run_id')
    .leftJoin('sources', 'sources.id', 'alike.source_id')
    .selectAll('alike')
    .select(['model_raw', 'model_prefix', 'hardware_raw', 'framework_raw', 'precision_raw', 'spec_method', 'disagg'])
    .select(['runs.kind as run_kind', 'source'])
    .select(sql<number>`case when runs.origin = 'null' then 1 else 0 end`.as('is_recorded'))
    .execute();
  return rows.map((row) => {
    let parsed: RawResult | undefined;
    return {
      get result(): RawResult {
        parsed ??= rawResultOf(Object.assign({}, UNREAD, row, { metrics: row.per_gpu }));
        return parsed;
      },
      row,
      concurrencies: row.concurrencies.split(','),
      isOwn: row.run_kind !== 'imported',
      isRecorded: row.is_recorded === 1,
    };
  });
}
