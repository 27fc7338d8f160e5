// Runs, evals and attachments for InferenceX's routes.
import type { Attachment } from '../../core/attachment.ts';
import type { Origin } from '../../core/run.ts';
import { untilRevised } from '../revision.ts';
import type { Store } from '../schema.ts';

export interface RunHead {
  id: string;
  label: string | null;
  /** A time, only a day, or empty. */
  started_at: string;
  /** Null for a run that Pitwall measured. */
  origin: Origin | null;
}

/** By id. */
export const runHeads: (store: Store) => Promise<ReadonlyMap<string, RunHead>> = untilRevised(async (store) => {
  const rows = await store.selectFrom('runs').select(['id', 'label', 'started_at', 'origin']).execute();
  return new Map(rows.map((row) => [row.id, { ...row, origin: JSON.parse(row.origin) }]));
});

/** Of the successful and dated. */
export async function evalIds(store: Store, runId?: string): Promise<string[]> {
  const rows = await store
    .selectFrom('results')
    .select('id')
    // Naming every configuration lets the index find evals among many sweeps.
    .where('config_id', 'in', store.selectFrom('configs').select('configs.id'))
    .where((eb) => eb.and({ kind: 'eval', status: 'ok' }))
    .where('date', '!=', '')
    .$if(runId !== undefined, (query) => query.where('run_id', '=', runId as string))
    .orderBy('id')
    .execute();
  return rows.map(({ id }) => id);
}

export interface Head {
  id: string;
  name: string;
}

/** Without their data, by name. */
export async function attachmentHeads(store: Store, kind: Attachment['kind'], runId?: string): Promise<Head[]> {
  const rows = await store
    .selectFrom('attachments')
    .select(['id', 'name'])
    .where('kind', '=', kind)
    .$if(runId !== undefined, (query) => query.where('run_id', '=', runId as string))
    .orderBy('name')
    .orderBy('id')
    .execute();
  return rows.map((row) => ({ ...row, name: JSON.parse(row.name) }));
}

/** Any JSON, since an export may carry that. Null once it has been deleted. */
export async function attachmentData(store: Store, { id }: Head): Promise<unknown> {
  const row = await store.selectFrom('attachments').select('data').where('id', '=', id).executeTakeFirst();
  return JSON.parse(row?.data ?? 'null');
}

/** The results of runs that came with a server log, or that were imported together with one that names no run. */
export async function idsWithLogs(store: Store): Promise<string[]> {
  const logs = store.selectFrom('attachments').where('attachments.kind', '=', 'server_log');
  const imports = logs
    .innerJoin('sources', 'sources.id', 'attachments.source_id')
    .select('sources.import_id')
    .where('attachments.run_id', 'is', null);
  const files = store.selectFrom('sources').select('sources.id').where('sources.import_id', 'in', imports);
  const rows = await store
    .selectFrom('results')
    .select('id')
    .where((eb) => eb.or([eb('run_id', 'in', logs.select('attachments.run_id')), eb('source_id', 'in', files)]))
    .execute();
  return rows.map(({ id }) => id);
}
