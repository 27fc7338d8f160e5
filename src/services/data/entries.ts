import type { ListedEntry } from '../../core/data/registry.ts';
import { KINDS, type Kind } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { NAMED_FIELDS, resolveNames } from '../../core/registry/resolve.ts';
import { loadRegistry, storedNames } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { tallies } from '../../store/summary/days.ts';

/** By kind and key. */
async function countUses(store: Store, registry: Registry): Promise<Map<string, number>> {
  const uses = new Map<string, number>();
  const add = (kind: Kind, key: string | null, count: number): void => {
    if (key !== null) uses.set(`${kind} ${key}`, count + (uses.get(`${kind} ${key}`) ?? 0));
  };
  for (const raw of await storedNames(store)) {
    const names = resolveNames(raw, registry);
    for (const field of NAMED_FIELDS.filter((one) => !names.unregistered.includes(one))) {
      add(field === 'hardware' ? 'gpu' : field, names[field], raw.count);
    }
  }
  for (const { isl, osl, results } of await tallies(store)) add('sequence', registry.sequenceOf(isl, osl), results);
  return uses;
}

export async function readEntries(store: Store): Promise<{ entries: ListedEntry[] }> {
  const registry = await loadRegistry(store);
  const uses = await countUses(store, registry);
  const entries = KINDS.flatMap((kind) =>
    [...registry.entries[kind]].map(([key, entry]) => ({
      ...{ kind, key, entry, shipped: registry.shipped.entries[kind].get(key) ?? null },
      ...{ is_own: registry.own[kind].has(key), results: uses.get(`${kind} ${key}`) ?? 0 },
    })),
  );
  return { entries };
}
