// Changes to the user's entries. Each is made whole or not at all, and applies to the next read.
import type { Edited } from '../core/data/registry.ts';
import { type Change, type Outcome, outcomeOf, withChanges } from '../core/registry/change.ts';
import { KINDS, type Kind } from '../core/registry/entries.ts';
import { Registry } from '../core/registry/registry.ts';
import { without } from '../core/registry/remove.ts';
import { NAMED_FIELDS, resolveNames } from '../core/registry/resolve.ts';
import { countWithLengths, loadRegistry, saveEntries, storedNames } from '../store/registry.ts';
import type { Store } from '../store/schema.ts';

export interface Applied {
  /** One for each change, with the entry as it now reads. */
  entries: Outcome[];
  /** The user's entries that `replace` dropped. */
  removed: { kind: Kind; key: string }[];
  /** How many stored results have a name, or lengths, that the registry did not know before. */
  resolved: number;
}

export interface ApplyOptions {
  dryRun?: boolean;
  /** Drops all of the user's entries first. */
  replace?: boolean;
}

type Revision = [before: Registry, after: Registry];

function revise(store: Store, change: (before: Registry) => Registry, dryRun = false): Promise<Revision> {
  return store.transaction().execute(async (transaction): Promise<Revision> => {
    const before = await loadRegistry(transaction);
    const after = change(before);
    if (!dryRun) await saveEntries(transaction, after.own);
    return [before, after];
  });
}

async function countResolved(store: Store, [before, after]: Revision): Promise<number> {
  let resolved = 0;
  for (const names of await storedNames(store)) {
    const [old, now] = [resolveNames(names, before).unregistered, resolveNames(names, after).unregistered];
    if (NAMED_FIELDS.some((field) => old.includes(field) && !now.includes(field))) resolved += names.count;
  }
  return resolved;
}

/** Throws an `EntryError` when an entry is invalid, or has a name that another entry owns. */
export async function applyEntries(
  store: Store,
  changes: readonly Change[],
  { dryRun, replace }: ApplyOptions = {},
): Promise<Applied> {
  const change = (before: Registry): Registry => withChanges(replace ? new Registry(before.shipped) : before, changes);
  const [before, after] = await revise(store, change, dryRun);
  let resolved = await countResolved(store, [before, after]);
  // Lengths are counted only by themselves, so that no result is counted twice.
  for (const [key, { isl, osl }] of changes.every(({ kind }) => kind === 'sequence') ? after.own.sequence : []) {
    if (isl && osl && !before.entries.sequence.has(key)) resolved += await countWithLengths(store, isl, osl);
  }
  const removed = KINDS.flatMap((kind) =>
    [...before.own[kind].keys()].filter((key) => !after.own[kind].has(key)).map((key) => ({ kind, key })),
  );
  return { entries: changes.map((one) => outcomeOf(one, before, after)), removed, resolved };
}

/** Takes off the user's entry, or one of its names. Returns how many stored results no longer resolve. */
export async function removeEntry(store: Store, kind: Kind, key: string, name?: string): Promise<number> {
  const [before, after] = await revise(store, (registry) => without(registry, kind, key, name));
  return countResolved(store, [after, before]);
}

/** Makes `change` of the user's entries, and counts the stored results that gain a name or lose one by it. */
export async function editRegistry(store: Store, change: (before: Registry) => Registry): Promise<Edited> {
  const [before, after] = await revise(store, change);
  return { resolved: await countResolved(store, [before, after]), lost: await countResolved(store, [after, before]) };
}
