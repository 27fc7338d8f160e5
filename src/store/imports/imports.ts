import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import type { ImportRecord } from '../../core/import-report.ts';
import { chunksOf } from '../../core/lists.ts';
import { oneLine } from '../../core/text.ts';
import type { Store } from '../schema.ts';
import { settle } from '../summary/settle.ts';
import { insertMany } from './bulk.ts';
import { undoPictures } from './pictures.ts';
import { undoSetup } from './setup.ts';

const PAGE = 500;

/** Newest first. */
export async function listImports(store: Store): Promise<ImportRecord[]> {
  const rows = await store.selectFrom('imports').selectAll().orderBy('started_at', 'desc').orderBy('id').execute();
  const counted = await store
    .selectFrom('changes')
    .select((eb) => ['import_id', eb.fn.countAll<number>().as('count')])
    .where('table_name', '=', 'setup')
    .groupBy('import_id')
    .execute();
  const settings = new Map(counted.map(({ import_id, count }) => [import_id, { settings: Number(count) }]));
  return rows.map(({ named, added, ...row }) => ({
    ...row,
    sources: JSON.parse(named),
    new: added,
    ...settings.get(row.id),
  }));
}

/** By the start of its id, or `last`. */
async function findImport(store: Store, id: string): Promise<ImportRecord> {
  const all = await listImports(store);
  const found = id === 'last' ? all.slice(0, 1) : all.filter((one) => id !== '' && one.id.startsWith(id));
  if (found.length > 1) throw new PitwallError('usage', `Several imports start with "${id}". Give more of the id.`);
  if (found[0]) return found[0];
  throw new PitwallError('not_found', `There is no import "${oneLine(id, 60)}". \`pitwall imports\` lists them.`);
}

/** Those that changed what this one wrote, newest first. */
async function dependents(store: Store, { id, started_at }: ImportRecord): Promise<{ id: string; rows: number }[]> {
  const own = store.selectFrom('changes').select('row_id').where('import_id', '=', id);
  return store
    .selectFrom('changes')
    .innerJoin('imports', 'imports.id', 'changes.import_id')
    .select((eb) => ['imports.id', eb.fn.countAll<number>().as('rows')])
    .where('imports.id', '!=', id)
    .where((eb) =>
      eb.or([eb('earlier_id', '=', id), eb.and([eb('row_id', 'in', own), eb('started_at', '>', started_at)])]),
    )
    .groupBy(['imports.id', 'started_at'])
    .orderBy('started_at', 'desc')
    .execute();
}

/** A row whose run has been deleted since stays deleted. */
async function restore(store: Store, id: string, table: 'results' | 'attachments'): Promise<void> {
  const changes = store.selectFrom('changes').selectAll().where('import_id', '=', id).where('table_name', '=', table);
  for (let after = '', more = true; more; ) {
    const page = await changes.where('row_id', '>', after).orderBy('row_id').limit(PAGE).execute();
    for (const { previous } of page) {
      const row = JSON.parse(previous);
      const run = store.selectFrom('runs').select('id').where('id', '=', row.run_id);
      if (row.run_id !== null && !(await run.executeTakeFirst())) continue;
      const insert = store.insertInto(table).values(row);
      await insert.onConflict((conflict) => conflict.column('id').doUpdateSet(row)).execute();
    }
    after = page.at(-1)?.row_id ?? '';
    more = page.length === PAGE;
  }
}

/** Puts back the runs and records that another Pitwall's export changed, and gives the runs that it added. */
async function restoreExported(store: Store, id: string): Promise<string[]> {
  const changes = store.selectFrom('changes').select(['row_id', 'previous']).where('import_id', '=', id);
  for (const { row_id, previous } of await changes.where('table_name', '=', 'requests').execute()) {
    await store.deleteFrom('requests').where('result_id', '=', row_id).execute();
    const result = await store.selectFrom('results').select('id').where('id', '=', row_id).executeTakeFirst();
    if (result) await insertMany(store, 'requests', JSON.parse(previous));
  }
  for (const { row_id, previous } of await changes.where('table_name', '=', 'telemetry').execute()) {
    await store.deleteFrom('telemetry').where('run_id', '=', row_id).execute();
    await insertMany(store, 'telemetry', JSON.parse(previous));
  }
  const runs = await changes.where('table_name', '=', 'runs').execute();
  for (const { row_id, previous } of runs) {
    if (previous !== 'null')
      await store.updateTable('runs').set(JSON.parse(previous)).where('id', '=', row_id).execute();
  }
  return runs.filter(({ previous }) => previous === 'null').map(({ row_id }) => row_id);
}

async function removeAdded(store: Store, id: string, addedRuns: string[]): Promise<void> {
  const sources = store.selectFrom('sources').select('id').where('import_id', '=', id);
  const runs = new Set(addedRuns);
  for (const table of ['results', 'attachments'] as const) {
    const touched = await store
      .selectFrom(table)
      .select('run_id')
      .distinct()
      .where('source_id', 'in', sources)
      .execute();
    for (const { run_id } of touched) if (run_id !== null) runs.add(run_id);
    await store.deleteFrom(table).where('source_id', 'in', sources).execute();
  }
  await store.deleteFrom('marks').where('import_id', '=', id).execute();
  for (const some of chunksOf([...runs])) {
    // A later catch-up may have counted these rows as duplicates, and must now fetch them again.
    await store.deleteFrom('marks').where('run_id', 'in', some).execute();
    await store
      .deleteFrom('runs')
      .where('id', 'in', some)
      .where((eb) => eb.not(eb.exists(eb.selectFrom('results').select('id').whereRef('run_id', '=', 'runs.id'))))
      .where((eb) => eb.not(eb.exists(eb.selectFrom('attachments').select('id').whereRef('run_id', '=', 'runs.id'))))
      .execute();
  }
}

/** Removes what an import added, and puts back what it changed. Its machines that have been enrolled are `kept`. */
export function undoImport(store: Store, wanted: string): Promise<ImportRecord & { kept?: string[] }> {
  return store.transaction().execute(async (transaction) => {
    const record = await findImport(transaction, wanted);
    const [later] = await dependents(transaction, record);
    if (later) {
      const problem = `Import ${later.id} has since changed ${plural(Number(later.rows), 'row')} of this one.`;
      throw new PitwallError('busy', `${problem} Undo it first: \`pitwall imports undo ${later.id}\`.`);
    }
    await restore(transaction, record.id, 'results');
    await restore(transaction, record.id, 'attachments');
    await undoPictures(transaction, record.id);
    await removeAdded(transaction, record.id, await restoreExported(transaction, record.id));
    const kept = await undoSetup(transaction, record.id);
    await transaction.deleteFrom('imports').where('id', '=', record.id).execute();
    await settle(transaction);
    return kept.length > 0 ? { ...record, kept } : record;
  });
}
