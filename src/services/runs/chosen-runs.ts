// Several runs at once, each by its id or the start of it.
import type { AnyRun } from '../../core/run.ts';
import { deleteRun, findAnyRun, importedAmong } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';

/** Each once, in the order of naming. */
export async function runsNamed(store: Store, ids: readonly string[]): Promise<AnyRun[]> {
  const runs = new Map<string, AnyRun>();
  for (const id of ids) {
    const run = await findAnyRun(store, id);
    runs.set(run.id, run);
  }
  return [...runs.values()];
}

/** In one transaction, so that a wrong id among them deletes nothing. */
export function deleteRuns(store: Store, ids: readonly string[]): Promise<{ deleted: string[]; imported: string[] }> {
  return store.transaction().execute(async (transaction) => {
    const runs = await runsNamed(transaction, ids);
    const deleted = runs.map(({ id }) => id);
    const imported = await importedAmong(transaction, deleted);
    for (const run of runs) await deleteRun(transaction, run);
    return { deleted, imported: [...imported] };
  });
}
