// Runs that a catch-up leaves out.
import type { Store } from '../schema.ts';

export const deletedMark = (run: string): string => `deleted:${run}`;

export async function hasMark(store: Store, mark: string): Promise<boolean> {
  return (await store.selectFrom('marks').select('mark').where('mark', '=', mark).executeTakeFirst()) !== undefined;
}

export async function addMark(store: Store, mark: string, run_id: string, import_id: string | null): Promise<void> {
  await store
    .insertInto('marks')
    .values({ mark, run_id, import_id })
    .onConflict((conflict) => conflict.doNothing())
    .execute();
}

export const isDeleted = (store: Store, run: string): Promise<boolean> => hasMark(store, deletedMark(run));

export async function markDeleted(store: Store, run: string): Promise<void> {
  await store.deleteFrom('marks').where('run_id', '=', run).execute();
  await addMark(store, deletedMark(run), run, null);
}

/** For a run that the user has asked for again. */
export async function unmarkDeleted(store: Store, run: string): Promise<void> {
  await store.deleteFrom('marks').where('mark', '=', deletedMark(run)).execute();
}
