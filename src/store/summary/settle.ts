// Brings the summary up to date with the results. Readers are right without it, and only slower.

import { chunksOf } from '../../core/lists.ts';
import { insertMany } from '../imports/bulk.ts';
import { renewRevision } from '../revision.ts';
import type { Store } from '../schema.ts';
import { talliesFrom } from './days.ts';
import { summarise } from './summarise.ts';
import { supersede } from './supersede.ts';
import { type DaysTable, PART } from './tables.ts';

/** A round ends at either of these, which bound its memory. */
const ROUND = { days: 500, results: 20_000 };

const isSame = (a: DaysTable, b?: DaysTable): boolean =>
  b !== undefined && (Object.keys(a) as (keyof DaysTable)[]).every((name) => a[name] === b[name]);

async function replaceDays(store: Store, before: DaysTable[], after: DaysTable[]): Promise<void> {
  const stored = new Map(before.map((day) => [day.id, day]));
  const changed = after.filter((day) => !(isSame(day, stored.get(day.id)) && stored.delete(day.id)));
  for (const ids of chunksOf([...stored.keys()]))
    await store.deleteFrom('pitwall_days').where('id', 'in', ids).execute();
  await insertMany(store, 'pitwall_days', changed);
}

/** Of each of these configurations on each of these dates, the earliest of which is first. */
async function settleDays(store: Store, configIds: string[], dates: string[]): Promise<void> {
  const since = dates[0] as string;
  const before = await store
    .selectFrom('pitwall_days')
    .selectAll()
    .where('config_id', 'in', configIds)
    .where('points_until', '>=', since)
    .execute();
  const renewed = new Set(dates);
  const days = [...before.filter(({ date }) => !renewed.has(date)), ...(await summarise(store, configIds, dates))];
  await replaceDays(store, before, supersede(days, since));

  await store.deleteFrom('pitwall_tallies').where('config_id', 'in', configIds).execute();
  await store
    .insertInto('pitwall_tallies')
    .columns([...PART, 'results', 'own', 'gpus', 'date'])
    .expression(talliesFrom(store.selectFrom('pitwall_days as days')).where('config_id', 'in', configIds))
    .execute();
  await store.deleteFrom('pitwall_unsettled').where('config_id', 'in', configIds).where('date', 'in', dates).execute();
}

async function settleAll(store: Store): Promise<void> {
  const unsettled = await store
    .selectFrom('pitwall_unsettled as one')
    .selectAll()
    .select((eb) =>
      eb
        .selectFrom('results')
        .select(eb.fn.countAll<number>().as('count'))
        .whereRef('results.config_id', '=', 'one.config_id')
        .whereRef('results.date', '=', 'one.date')
        .as('results'),
    )
    .orderBy('config_id')
    .orderBy('date')
    .execute();
  // A replica is trusted by its revision, and must not answer from a summary that the primary has since settled.
  if (unsettled.length > 0) await renewRevision(store);
  let [start, results] = [0, 0];
  for (const [at, day] of unsettled.entries()) {
    results += day.results ?? 0;
    if (at + 1 < Math.min(unsettled.length, start + ROUND.days) && results < ROUND.results) continue;
    const round = unsettled.slice(start, at + 1);
    const distinct = (name: 'config_id' | 'date'): string[] => [...new Set(round.map((row) => row[name]))].sort();
    await settleDays(store, distinct('config_id'), distinct('date'));
    [start, results] = [at + 1, 0];
  }
}

/** Call it after changing results, in the same transaction where there is one. */
export function settle(store: Store): Promise<void> {
  return store.isTransaction ? settleAll(store) : store.transaction().execute(settleAll);
}
