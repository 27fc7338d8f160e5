import type { SeenNames } from '../core/import-report.ts';
import { groupBy } from '../core/lists.ts';
import { type Entries, KINDS, type Kind, noEntries } from '../core/registry/entries.ts';
import { Registry } from '../core/registry/registry.ts';
import { sum } from '../core/stats.ts';
import { insertMany } from './imports/bulk.ts';
import { storedMachines } from './machines.ts';
import type { Store } from './schema.ts';
import { readShipped } from './shipped.ts';
import { type Tally, tallies } from './summary/days.ts';

let shipped: Registry | undefined;

/** Without the user's entries. */
export function shippedRegistry(): Registry {
  shipped ??= new Registry(readShipped());
  return shipped;
}

let latest: { stored: string; registry: Registry } | undefined;

/** The user's few entries and machines are read every time, so that a change by another process applies at once. */
export async function loadRegistry(store: Store): Promise<Registry> {
  const rows = await store.selectFrom('registry').selectAll().orderBy('kind').orderBy('key').execute();
  const owned = (await storedMachines(store)).flatMap(({ id, ownership }) =>
    ownership ? [[id, ownership] as const] : [],
  );
  const stored = JSON.stringify([rows, owned]);
  if (latest?.stored !== stored) {
    const own = noEntries();
    for (const { kind, key, entry } of rows) own[kind as Kind].set(key, JSON.parse(entry));
    latest = { stored, registry: new Registry(shippedRegistry().shipped, own, new Map(owned)) };
  }
  return latest.registry;
}

/** Makes `own` the user's entries. Call it in a transaction. */
export async function saveEntries(store: Store, own: Entries): Promise<void> {
  const rows = KINDS.flatMap((kind) =>
    [...own[kind]].map(([key, entry]) => ({ kind, key, entry: JSON.stringify(entry) })),
  );
  await store.deleteFrom('registry').execute();
  await insertMany(store, 'registry', rows);
}

/** The distinct names among the stored results. */
export async function storedNames(store: Store): Promise<SeenNames[]> {
  return [...groupBy(await tallies(store), ({ config_id }) => config_id).values()].map((parts) => {
    const { model_raw, model_prefix, hardware_raw, framework_raw, precision_raw } = (parts[0] as Tally).config;
    return {
      ...{ model_raw: model_raw || null, model_prefix, hardware_raw, framework_raw, precision_raw },
      count: sum(parts.map(({ results }) => results)),
      is_cpu: parts.every(({ gpus }) => gpus === 0),
      is_runner: parts.some(({ method }) => method.startsWith('inferencex')),
    };
  });
}

export async function countWithLengths(store: Store, isl: number, osl: number): Promise<number> {
  return sum((await tallies(store)).map((part) => (part.isl === isl && part.osl === osl ? part.results : 0)));
}
