// Works out days' rows of the summary from their results.
import { expressionBuilder } from 'kysely';
import { groupBy } from '../../core/lists.ts';
import type { Store, Tables } from '../schema.ts';
import { type Alike, alikeWhere } from './alike.ts';
import { type Keys, keysOf, shortKey } from './keys.ts';
import { type DaysTable, NEVER, PART } from './tables.ts';

const listed = (keys: string[]): string => [...new Set(keys)].sort().join(' ');

/**
 * One damaged row must not stop every write, nor the migration without which the store cannot be opened. Its day is still
 * counted, under a key that no other day has, so readers go on reading it. `pitwall db check` names the row.
 */
function read(groups: Alike[]): { keys: Map<Alike, Keys>; creditOf(group: Alike): unknown } {
  try {
    return { keys: keysOf(groups), creditOf: ({ result }) => result.source?.credit };
  } catch {
    const succeeded = groups.filter(({ row }) => row.status === 'ok');
    const keys = new Map(succeeded.map((group) => [group, { series: shortKey([group.row.date]), points: [] }]));
    return { keys, creditOf: ({ row }) => row.source_id };
  }
}

function daysOf(groups: Alike[]): DaysTable[] {
  const { keys, creditOf } = read(groups);
  const days = groupBy(groups, (group) => {
    const { row } = group;
    return shortKey([PART.map((name) => row[name]), row.date, row.run_id, creditOf(group)]);
  });
  return [...days].map(([id, same]) => {
    const { row, isOwn } = same[0] as Alike;
    const { config_id, kind, status, isl, osl, method, date, run_id, source_id } = row;
    const results = same.reduce((sum, { concurrencies }) => sum + concurrencies.length, 0);
    const found = same.flatMap((group) => keys.get(group) ?? []);
    return {
      ...{ id: `${date}${id}`, config_id, kind, status, isl, osl, method, date, run_id, source_id },
      results,
      own: isOwn ? results : 0,
      gpus: same.reduce((most, group) => Math.max(most, group.row.gpus ?? 1), 0),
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
