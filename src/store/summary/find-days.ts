// Which days' results a question needs.
import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import { chunksOf, groupBy } from '../../core/lists.ts';
import type { Store, Tables } from '../schema.ts';
import { among, byWorkload, summaryOf } from './days.ts';
import { NEVER, type Part } from './tables.ts';

export interface PartDay extends Part {
  date: string;
}

/** Every moment from the start of the day `from` to the start of the day `to`. Both are the end of time if left out. */
export interface Moments {
  from?: string;
  to?: string;
}

/** Sorts after that day, and before the next. */
export const endOf = (date: string): string => `${date}T24`;

async function daysWhere(store: Store, parts: readonly Part[], condition: Expression<SqlBool>): Promise<PartDay[]> {
  const { days } = await summaryOf(store);
  const found = byWorkload(parts).map(async (some) => {
    const rows = await days.select(['config_id', 'date']).where(among(some)).where(condition).execute();
    const { kind, isl, osl, method } = some[0] as Part;
    return rows.map(({ config_id, date }) => ({ config_id, kind, isl, osl, method, date }));
  });
  return (await Promise.all(found)).flat();
}

const day = expressionBuilder<Tables, 'pitwall_days'>();

/** At least the days that held the newest edition of some series, or the newest result of some point, in those moments. */
export function newestDays(
  store: Store,
  parts: readonly Part[],
  of: 'series' | 'points',
  { to = NEVER, from = to }: Moments,
): Promise<PartDay[]> {
  // The first follows from the second, and is what the index can seek.
  const isKept = [day('points_until', '>=', from), day(`${of}_until`, '>=', from)];
  return daysWhere(store, parts, day.and([...isKept, day('date', '<', to)]));
}

export const daysOfRun = (store: Store, parts: readonly Part[], runId: string): Promise<PartDay[]> =>
  daysWhere(store, parts, day('run_id', '=', runId));

export interface RunDay {
  date: string;
  run_id: string;
  results: number;
}

/** In no order, and with a run's day once for each workload. */
export async function runDaysOf(store: Store, parts: readonly Part[]): Promise<RunDay[]> {
  const { days } = await summaryOf(store);
  const counted = days.select(({ fn }) => ['date', 'run_id', fn.sum<number>('results').as('results')]);
  const found = byWorkload(parts).map((some) => counted.where(among(some)).groupBy(['date', 'run_id']).execute());
  return (await Promise.all(found)).flat();
}

/** Far within SQLite's limit on the depth of an expression. */
const MOST_TERMS = 50;

/** For the successful results of these days, a statement each. No result meets two of them. */
export function onDays(days: readonly PartDay[]): Expression<SqlBool>[] {
  const eb = expressionBuilder<Tables, 'results'>();
  const terms = byWorkload(days).flatMap((some) =>
    [...groupBy(some, ({ date }) => date)].map(([date, same]) => eb.and([among(same), eb('date', '=', date)])),
  );
  return [...chunksOf(terms, MOST_TERMS)].map((some) => eb.or(some));
}
