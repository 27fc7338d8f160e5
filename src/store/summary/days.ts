// The summary as readers see it: what has been settled, with the results of the other days counted on the spot.
import { type Expression, expressionBuilder, type SelectQueryBuilder, type SqlBool, sql } from 'kysely';
import { groupBy } from '../../core/lists.ts';
import { orderedBy } from '../order.ts';
import { untilRevised } from '../revision.ts';
import type { ConfigsTable, Store, Tables } from '../schema.ts';
import { type Day, NEVER, PART, type Part, type TalliesTable } from './tables.ts';

type WithDays = Tables & { days: Day };

/** In an object, since a query cannot be what a promise gives. */
export interface Summary {
  days: SelectQueryBuilder<WithDays, 'days', object>;
  isSettled: boolean;
}

const SHARED = sql.raw(`${PART.join(', ')}, date, run_id, source_id`);

/** A day that an unsettled one may have helped to supersede is no longer known to be. */
const untilOf = (name: string): Expression<string> => sql`case when exists (
    select 1 from pitwall_unsettled one where one.config_id = pitwall_days.config_id
      and one.date > pitwall_days.date and one.date <= ${sql.ref(name)}
  ) then ${sql.lit(NEVER)} else ${sql.ref(name)} end`;

/** A cross join keeps SQLite to this order. It would otherwise pass over all of each configuration's results. */
const UNSETTLED_RESULTS = sql`(select config_id as its_config, date as its_date from pitwall_unsettled) one
  cross join results where config_id = its_config and date = its_date`;

const WITH_UNSETTLED = sql<Day>`(
  select ${SHARED}, results, own, gpus, ${untilOf('series_until')} as series_until, ${untilOf('points_until')} as points_until
  from pitwall_days
  where not exists (
    select 1 from pitwall_unsettled one where one.config_id = pitwall_days.config_id and one.date = pitwall_days.date
  )
  union all
  select ${SHARED}, count(*), count(*) filter (where run_id in (select id from runs where kind != 'imported')),
    max(coalesce(gpus, 1)), ${sql.lit(NEVER)}, ${sql.lit(NEVER)}
  from ${UNSETTLED_RESULTS} group by ${SHARED}
)`;

export async function summaryOf(store: Store): Promise<Summary> {
  const isSettled = !(await store.selectFrom('pitwall_unsettled').select('date').limit(1).executeTakeFirst());
  const source = isSettled ? sql<Day>`${sql.table('pitwall_days')}` : WITH_UNSETTLED;
  return { days: store.selectFrom(source.as('days')), isSettled };
}

export function talliesFrom(days: Summary['days']): SelectQueryBuilder<WithDays, 'days', TalliesTable> {
  return days
    .select(PART)
    .select(({ fn }) => [fn.sum<number>('results').as('results'), fn.sum<number>('own').as('own')])
    .select(({ fn }) => [fn.max('gpus').as('gpus'), fn.max('date').as('date')])
    .groupBy(PART);
}

export interface Tally extends TalliesTable {
  config: ConfigsTable;
}

/** Of every part, for each way in which its results ended. */
export const tallies: (store: Store) => Promise<Tally[]> = untilRevised(async (store) => {
  const { days, isSettled } = await summaryOf(store);
  const rows = await (isSettled
    ? store.selectFrom('pitwall_tallies').selectAll().$call(orderedBy(PART)).execute()
    : talliesFrom(days).$call(orderedBy(PART)).execute());
  // Read second, so that an import by another process meanwhile leaves no row without its configuration.
  const configs = new Map((await store.selectFrom('configs').selectAll().execute()).map((one) => [one.id, one]));
  return rows.flatMap((row) => {
    const config = configs.get(row.config_id);
    return config ? [Object.assign(row, { config })] : [];
  });
});

const workloadOf = ({ kind, isl, osl, method }: Part): string => JSON.stringify([kind, isl, osl, method]);

/** Parts that one use of an index finds. */
export const byWorkload = <T extends Part>(parts: readonly T[]): T[][] => [...groupBy(parts, workloadOf).values()];

/** For the successful results of parts that have one workload, or for their days. */
export function among(parts: readonly Part[]): Expression<SqlBool> {
  const eb = expressionBuilder<Tables, 'pitwall_tallies'>();
  const { kind, isl, osl, method } = parts[0] as Part;
  const ids = [...new Set(parts.map(({ config_id }) => config_id))];
  return eb.and([eb('config_id', 'in', ids), eb.and({ kind, status: 'ok', isl, osl, method })]);
}
