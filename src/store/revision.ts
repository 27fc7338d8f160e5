// What tells a cache that the store has changed. Triggers keep it, so no writer, in any process, can forget to.
import { randomInt } from 'node:crypto';
import { sql } from 'kysely';
import type { Store } from './schema.ts';

const LAST_RESULT = sql<number>`(select coalesce(max(rowid), 0) from results)`;

/**
 * Differs after any change to results, runs, their attachments, the registry, machines or settings. It stays after a
 * heartbeat, a token's use, an agent's coming and going, or telemetry, which a running job writes every few seconds.
 * It never comes back once it has changed. Read it outside any transaction, and before the rows that it is to vouch for.
 */
export async function revisionOf(store: Store): Promise<string> {
  const { value, last } = await store
    .selectFrom('revision')
    .select((eb) => eb.cast<string>('value', 'text').as('value'))
    // Stands in for the trigger that new results lack. PostgreSQL, with one for each statement, will need only `value`.
    .select(LAST_RESULT.as('last'))
    .executeTakeFirstOrThrow();
  return `${value}.${last}`;
}

/** While `edits` stays, results have only been added, and those since are the rows after `last`. */
export interface Mark {
  edits: string;
  last: number;
}

export function markOf(store: Store): Promise<Mark> {
  return store
    .selectFrom('revision')
    .select((eb) => eb.cast<string>('edits', 'text').as('edits'))
    .select(LAST_RESULT.as('last'))
    .executeTakeFirstOrThrow();
}

/** Outdates whatever any process has kept. */
export async function renewRevision(store: Store): Promise<void> {
  await store
    .updateTable('revision')
    .set({ value: randomInt(2 ** 48 - 1) })
    .execute();
}

/** `read`, done once for each revision of a store. Callers share its answer, and must not change it. */
export function untilRevised<T>(read: (store: Store) => Promise<T>): (store: Store) => Promise<T> {
  const kept = new WeakMap<Store, { revision: string; answer: Promise<T> }>();
  return async (store) => {
    const revision = await revisionOf(store);
    const latest = kept.get(store);
    if (latest?.revision === revision) return latest.answer;
    const answer = read(store);
    kept.set(store, { revision, answer });
    answer.catch(() => kept.get(store)?.answer === answer && kept.delete(store));
    return answer;
  };
}
