// What a trend needs beside its curves.
import type { Store } from '../schema.ts';

/** Every run's changelog entries. A year of a nightly benchmark has a few thousand. */
export async function changelogEntries(store: Store): Promise<{ run_id: string; data: unknown }[]> {
  const rows = await store
    .selectFrom('attachments')
    .select(['run_id', 'data'])
    .where('kind', '=', 'changelog')
    .orderBy('name')
    .execute();
  return rows.flatMap(({ run_id, data }) => (run_id === null ? [] : { run_id, data: JSON.parse(data) }));
}
