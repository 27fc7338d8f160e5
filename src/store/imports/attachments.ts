import { chunksOf } from '../../core/lists.ts';
import type { Source } from '../../core/result.ts';
import type { AttachmentsTable } from '../schema.ts';
import { insertMany } from './bulk.ts';
import type { Journal } from './journal.ts';

export type KeptAttachment = Omit<AttachmentsTable, 'data'> & { source: Source | null };

/** Without their data, by id. */
export async function storedAttachments(journal: Journal, ids: string[]): Promise<Map<string, KeptAttachment>> {
  const found = new Map<string, KeptAttachment>();
  for (const store of journal.base ? [journal.base, journal.store] : [journal.store]) {
    for (const some of chunksOf(ids)) {
      const rows = await store
        .selectFrom('attachments')
        .innerJoin('sources', 'sources.id', 'attachments.source_id')
        .select(['attachments.id', 'run_id', 'source_id', 'kind', 'name', 'date', 'digest', 'source'])
        .where('attachments.id', 'in', some)
        .execute();
      for (const row of rows) found.set(row.id, { ...row, source: JSON.parse(row.source) });
    }
  }
  return found;
}

/** In place of any that have their ids. */
export async function saveAttachments(journal: Journal, rows: AttachmentsTable[]): Promise<void> {
  if (rows.length === 0) return;
  const ids = rows.map(({ id }) => id);
  await journal.remember('attachments', ids);
  await journal.prepare(rows.map(({ source_id }) => source_id));
  for (const some of chunksOf(ids)) await journal.store.deleteFrom('attachments').where('id', 'in', some).execute();
  await insertMany(journal.store, 'attachments', rows);
}
