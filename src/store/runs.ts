import { PitwallError } from '../core/errors.ts';
import { machineSchema } from '../core/machine.ts';
import type { AnyRun, Run } from '../core/run.ts';
import { oneLine } from '../core/text.ts';
import { ownMark } from '../machine/processes.ts';
import { type Page, pageOf, readCursor } from './cursor.ts';
import { failRun, ON_SLURM, timeAt } from './heartbeat.ts';
import { markDeleted } from './imports/marks.ts';
import type { RunsTable, Store } from './schema.ts';
import { settle } from './summary/settle.ts';

/** The owner of a run that came by import. One that was measured here keeps its process for good. */
const NOBODY = 'null';

function runOf({ owner: _, heartbeat_at: __, machine_id: ___, origin: ____, machines, fits, ...row }: RunsTable): Run {
  // The schema fills in the fields that an older run's machine lacks.
  const machine = row.kind === 'imported' ? JSON.parse(row.machine) : machineSchema.parse(JSON.parse(row.machine));
  const fleet = machineSchema.array().parse(JSON.parse(machines));
  const run = { ...row, status: row.status as Run['status'], spec: JSON.parse(row.spec), machine };
  return { ...run, ...(fleet.length > 0 && { machines: fleet }), ...(fits !== null && { fits: JSON.parse(fits) }) };
}

export function anyRunOf(row: RunsTable): AnyRun {
  if (row.kind !== 'imported') return runOf(row);
  const own = { started_at: row.started_at || null, spec: null, machine: null, origin: JSON.parse(row.origin) };
  return { ...runOf(row), kind: 'imported', ...own };
}

/** With no owner, as for a run that is imported. */
export function runRowOf(run: AnyRun): RunsTable {
  return {
    ...run,
    started_at: run.started_at ?? '',
    spec: JSON.stringify(run.spec),
    machine: JSON.stringify(run.machine),
    machines: JSON.stringify(run.machines ?? []),
    fits: run.fits ? JSON.stringify(run.fits) : null,
    machine_id: run.machine?.id ?? '',
    origin: JSON.stringify(run.spec === null ? run.origin : null),
    owner: NOBODY,
    heartbeat_at: run.started_at ?? '',
  };
}

export async function insertRun(store: Store, run: Run): Promise<void> {
  await store
    .insertInto('runs')
    .values({ ...runRowOf(run), owner: JSON.stringify(await ownMark()), heartbeat_at: timeAt(store) })
    .execute();
}

/** Makes an ended run this process's own again. */
export async function reopenRun(store: Store, run: Run): Promise<void> {
  await store
    .updateTable('runs')
    .set({
      status: 'running',
      error: null,
      ended_at: null,
      spec: JSON.stringify(run.spec),
      owner: JSON.stringify(await ownMark()),
      heartbeat_at: timeAt(store),
    })
    .where('id', '=', run.id)
    .execute();
}

export async function endRun(store: Store, { id, status, error, ended_at }: Run): Promise<void> {
  await store.updateTable('runs').set({ status, error, ended_at }).where('id', '=', id).execute();
}

/** For a hub that has just taken the fleet, and so knows that no other is at work on these, wherever it ran. */
export async function failFleetRuns(store: Store): Promise<void> {
  const running = store.selectFrom('runs').select(['id', 'owner']).where('status', '=', 'running');
  const others = running.where('machines', '!=', '[]').where('owner', '!=', JSON.stringify(await ownMark()));
  for (const run of await others.where('machine_id', '!=', ON_SLURM).execute()) await failRun(store, run);
}

export interface RunFilter {
  kind?: string;
  limit: number;
  cursor?: string;
}

async function pageOfRuns(
  store: Store,
  { kind, limit, cursor }: RunFilter,
  isMeasured: boolean,
): Promise<Page<AnyRun>> {
  let query = store.selectFrom('runs').selectAll().orderBy('started_at', 'desc').orderBy('id', 'desc');
  if (isMeasured) query = query.where('kind', '!=', 'imported');
  if (kind) query = query.where('kind', '=', kind);
  if (cursor) query = query.where((eb) => eb(eb.refTuple('started_at', 'id'), '<', eb.tuple(...readCursor(cursor))));
  const rows = await query.limit(limit + 1).execute();
  return pageOf(rows.map(anyRunOf), limit, (run) => [run.started_at ?? '', run.id]);
}

/** Newest first, and undated ones last. */
export const listAnyRuns = (store: Store, filter: RunFilter): Promise<Page<AnyRun>> => pageOfRuns(store, filter, false);

/** Those that this or another Pitwall measured, newest first. */
export const listRuns = (store: Store, filter: RunFilter): Promise<Page<Run>> =>
  pageOfRuns(store, filter, true) as Promise<Page<Run>>;

export async function* everyRun(store: Store): AsyncGenerator<AnyRun> {
  let cursor: string | undefined;
  do {
    const page = await listAnyRuns(store, { limit: 100, cursor });
    yield* page.items;
    cursor = page.next ?? undefined;
  } while (cursor);
}

/** Which of these came by import, from another Pitwall or from anything else. */
export async function importedAmong(store: Store, ids: readonly string[]): Promise<Set<string>> {
  if (ids.length === 0) return new Set();
  const rows = await store.selectFrom('runs').select('id').where('id', 'in', ids).where('owner', '=', NOBODY).execute();
  return new Set(rows.map(({ id }) => id));
}

export async function hasMeasured(store: Store): Promise<boolean> {
  return (await store.selectFrom('runs').select('id').where('owner', '!=', NOBODY).limit(1).execute()).length > 0;
}

/** A run by its id, or by a start of it that no other has. */
export async function findAnyRun(store: Store, id: string): Promise<AnyRun> {
  const rows = /^[\w-]+$/.test(id)
    ? await store
        .selectFrom('runs')
        .selectAll()
        .where((eb) => eb(eb.fn('substr', ['id', eb.lit(1), eb.lit(id.length)]), '=', id))
        .orderBy('id')
        .limit(2)
        .execute()
    : [];
  if (rows.length > 1 && rows[0]?.id !== id)
    throw new PitwallError('usage', `Several runs start with "${id}". Give more of the id.`);
  if (!rows[0])
    throw new PitwallError('not_found', `There is no run "${oneLine(id, 60)}". \`pitwall runs\` lists them.`);
  return anyRunOf(rows[0]);
}

/** A run that Pitwall measured. */
export async function findRun(store: Store, id: string): Promise<Run> {
  const run = await findAnyRun(store, id);
  if (run.spec !== null) return run;
  throw new PitwallError(
    'usage',
    `Run ${run.id} was imported, and this is for a race, sweep or plan. \`pitwall runs show ${run.id}\` shows it.`,
  );
}

/** With its results, their records and pictures, and its attachments. Catch-ups then leave an imported one out. */
export async function deleteRun(store: Store, run: AnyRun): Promise<void> {
  if (run.status === 'running') {
    throw new PitwallError('busy', `Run ${run.id} is still running. Cancel it, or wait for it to end.`);
  }
  if ((await importedAmong(store, [run.id])).size > 0) await markDeleted(store, run.id);
  await store.deleteFrom('runs').where('id', '=', run.id).execute();
  // An undo would otherwise put its old rows over those of a later import of the same run.
  await store.deleteFrom('changes').where('run_id', '=', run.id).execute();
  await settle(store);
}

/** Null once it has been deleted. */
export async function runById(store: Store, id: string): Promise<Run | null> {
  const row = await store.selectFrom('runs').selectAll().where('id', '=', id).executeTakeFirst();
  return row ? runOf(row) : null;
}

/** The latest run across a fleet whose hub died before ending it. One that is running has another hub. */
export async function abandonedFleetRun(store: Store): Promise<Run | null> {
  const row = await store
    .selectFrom('runs')
    .selectAll()
    .where('status', '=', 'failed')
    .where('ended_at', 'is', null)
    .where('machines', '!=', '[]')
    .where('owner', '!=', NOBODY)
    .orderBy('started_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return row ? runOf(row) : null;
}

/** Other runs that a machine was recording at any time since `since`, and up to `until` where that is given. */
export async function overlappingRuns(store: Store, run: Run, since: string, until?: string): Promise<Run[]> {
  const rows = await store
    .selectFrom('runs')
    .selectAll()
    .where('machine_id', '=', run.machine.id)
    .where('id', '!=', run.id)
    .where('owner', '!=', NOBODY)
    .$if(until !== undefined, (query) => query.where('started_at', '<=', until as string))
    .where((eb) => eb.or([eb('status', '=', 'running'), eb('ended_at', '>', since)]))
    .orderBy('started_at')
    .execute();
  return rows.map(runOf);
}
