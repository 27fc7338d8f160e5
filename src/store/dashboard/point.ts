// Single results, and what came with their runs.
import { type JoinedRow, selectResults } from '../result-rows.ts';
import type { Store } from '../schema.ts';

/** Well within both databases' limits on a statement's parameters. */
const MOST_LISTED = 2000;

export async function rowsWithIds(store: Store, ids: readonly string[]): Promise<JoinedRow[]> {
  const rows: JoinedRow[] = [];
  for (let at = 0; at < ids.length; at += MOST_LISTED) {
    rows.push(
      ...(await selectResults(store)
        .where('results.id', 'in', ids.slice(at, at + MOST_LISTED))
        .execute()),
    );
  }
  return rows;
}

/** Of one run, and those that name no run, as a dump's may. */
export async function logsNear(store: Store, runId: string): Promise<{ id: string; name: string; isOfRun: boolean }[]> {
  const rows = await store
    .selectFrom('attachments')
    .select(['id', 'name', 'run_id'])
    .where('kind', '=', 'server_log')
    .where((eb) => eb.or([eb('run_id', '=', runId), eb('run_id', 'is', null)]))
    .orderBy('name')
    .orderBy('id')
    .execute();
  return rows.map(({ id, name, run_id }) => ({ id, name: JSON.parse(name), isOfRun: run_id !== null }));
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
