import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunksOf } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { type Names, namedResult, resolveNames } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import { rowsWithIds } from '../../store/dashboard/point.ts';
import { rawResultOf } from '../../store/result-rows.ts';
import type { Store } from '../../store/schema.ts';

/** What `convert` makes of each, in the order of `ids`. They are not priced, and one that has been deleted is left out. */
export async function mapResults<T>(
  store: Store,
  registry: Registry,
  ids: readonly string[],
  convert: (result: Result) => T,
): Promise<T[]> {
  const known = new Map<string, Names>();
  const converted = new Map<string, T>();
  for (const some of chunksOf(ids)) {
    for (const row of await rowsWithIds(store, some)) {
      const raw = rawResultOf(row);
      const names = known.get(row.config_id) ?? resolveNames(raw, registry);
      known.set(row.config_id, names);
      converted.set(row.id, convert(namedResult(raw, registry, names)));
    }
    await nextTurn();
  }
  return ids.flatMap((id) => (converted.has(id) ? [converted.get(id) as T] : []));
}
