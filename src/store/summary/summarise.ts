// Works out days' rows of the summary from their results.
import { expressionBuilder } from 'kysely';
import { groupBy } from '../../core/lists.ts';
import type { Store, Tables } from '../schema.ts';
import { type Alike, alikeWhere } from './alike.ts';
import { keysOf, shortKey } from './keys.ts';
import { type DaysTable, NEVER, PART } from './tables.ts';

const listed = (keys: string[]): string => [...new Set(keys)].sort().join(' ');

function daysOf(groups: Alike[]): DaysTable[] {
  const keys = keysOf(groups);
  const days = groupBy(groups, ({ row, result }) =>
    shortKey([PART.map((name) => row[name]), row.date, row.run_id, result.source?.credit]),
  );
  return [...days].map(([id, same]) => {
    const { row, isOwn } = same[0] as Alike;
    const { config_id, kind, status, isl, osl, method, date, run_id, source_id } = row;
    const results = same.reduce((sum, { concurrencies }) => sum + concurrencies.length, 0);
    const found = same.flatMap((group) => keys.get(group) ?? []);
    return {
      ...{ id: `${date}${id}`, config_id, kind, status, isl, osl, method, date, run_id, source_id },
      results,
      own: isOwn ? results : 0,
      gpus: same.reduce((most, { result }) => Math.max(most, result.gpus ?? 1), 0),
      series: listed(found.map(({ series }) => series)),
      points: listed(found.flatMap(({ points }) => points)),
      series_until: NEVER,
      points_until: NEVER,
    };
  });
}

/** Of each of these configurations on each of these dates, as if nothing had superseded them. */
export async function summarise(store: Store, configIds: string[], dates: string[]): Promise<DaysTable[]> {
  const eb = expressionBuilder<Tables, 'results'>();
  const groups = await alikeWhere(store, eb('config_id', 'in', configIds).and('date', 'in', dates));
  return [
    ...groupBy(groups, ({ row }) => JSON.stringify([row.date, ...PART.map((name) => row[name])])).values(),
  ].flatMap(daysOf);
}
