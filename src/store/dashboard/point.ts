// Single results, and what came with their runs.

import { chunksOf } from '../../core/lists.ts';
import type { Source } from '../../core/result.ts';
import { type JoinedRow, selectResults } from '../result-rows.ts';
import type { Store } from '../schema.ts';

export async function rowsWithIds(store: Store, ids: readonly string[]): Promise<JoinedRow[]> {
  const rows: JoinedRow[] = [];
  for (const some of chunksOf(ids))
    rows.push(...(await selectResults(store).where('results.id', 'in', some).orderBy('results.id').execute()));
  return rows;
}

/** What holds the artifact that a log's file is in. */
const folderOf = (source: string): string =>
  (JSON.parse(source) as Source).file.replace(/[^/\\]*server_logs_.*$/is, '');

/**
 * Of one run, and those that name no run. Artifacts that were downloaded by hand name none, so such a log counts as the
 * run's if they were imported together, from one folder.
 */
export async function logsNear(store: Store, runId: string): Promise<{ id: string; name: string; isOfRun: boolean }[]> {
  const rows = await store
    .selectFrom('attachments')
    .innerJoin('sources', 'sources.id', 'source_id')
    .select(['attachments.id', 'name', 'run_id', 'import_id', 'source'])
    .where('kind', '=', 'server_log')
    .where((eb) => eb.or([eb('run_id', '=', runId), eb('run_id', 'is', null)]))
    .orderBy('name')
    .orderBy('attachments.id')
    .execute();
  const ofResults = store.selectFrom('results').select('source_id').where('run_id', '=', runId);
  const files = rows.every(({ run_id }) => run_id !== null)
    ? []
    : await store.selectFrom('sources').select(['import_id', 'source']).where('id', 'in', ofResults).execute();
  const isBeside = (log: (typeof rows)[number]): boolean =>
    files.some(
      ({ import_id, source }) => import_id === log.import_id && folderOf(source).startsWith(folderOf(log.source)),
    );
  return rows.map((log) => ({ id: log.id, name: JSON.parse(log.name), isOfRun: log.run_id !== null || isBeside(log) }));
}

export async function logWithId(store: Store, id: string): Promise<{ name: string; data: unknown } | null> {
  const row = await store
    .selectFrom('attachments')
    .select(['name', 'data'])
    .where('kind', '=', 'server_log')
    .where('id', '=', id)
    .executeTakeFirst();
  return row ? { name: JSON.parse(row.name), data: JSON.parse(row.data) } : null;
}
