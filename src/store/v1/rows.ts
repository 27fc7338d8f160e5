// Runs, evals and attachments for InferenceX's routes.

import { type Expression, expressionBuilder, type SqlBool } from 'kysely';
import type { Attachment } from '../../core/attachment.ts';
import { chunksOf } from '../../core/lists.ts';
import type { Origin } from '../../core/run.ts';
import type { Store, Tables } from '../schema.ts';
import { endOf } from '../summary/find-days.ts';

export interface RunHead {
  id: string;
  label: string | null;
  /** A time, only a day, or empty. */
  started_at: string;
  /** Null for a run that Pitwall measured. */
  origin: Origin | null;
}

async function headsWhere(store: Store, condition: Expression<SqlBool>): Promise<RunHead[]> {
  const rows = await store
    .selectFrom('runs')
    .select(['id', 'label', 'started_at', 'origin'])
    .where(condition)
    .execute();
  return rows.map((row) => ({ ...row, origin: JSON.parse(row.origin) }));
}

const run = expressionBuilder<Tables, 'runs'>();

/** By id. */
export async function runHeads(store: Store, ids: Iterable<string>): Promise<Map<string, RunHead>> {
  const found: RunHead[][] = [];
  for (const some of chunksOf([...new Set(ids)])) found.push(await headsWhere(store, run('id', 'in', some)));
  return new Map(found.flat().map((head) => [head.id, head]));
}

/** In no order. */
export const runsStartedOn = (store: Store, date: string): Promise<RunHead[]> =>
  headsWhere(store, run.and([run('started_at', '>=', date), run('started_at', '<', endOf(date))]));

/** Of the successful and dated. */
export function evalIds(store: Store, runId?: string): Promise<{ id: string; run_id: string }[]> {
  return (
    store
      .selectFrom('results')
      .select(['id', 'run_id'])
      // Naming every configuration lets the index find evals among many sweeps.
      .where('config_id', 'in', store.selectFrom('configs').select('configs.id'))
      .where((eb) => eb.and({ kind: 'eval', status: 'ok' }))
      .where('date', '!=', '')
      .$if(runId !== undefined, (query) => query.where('run_id', '=', runId as string))
      .orderBy('id')
      .execute()
  );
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
