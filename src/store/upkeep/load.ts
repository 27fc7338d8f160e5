// Makes one store hold what another does, in one transaction. Restoring and copying are both this.
import { randomInt } from 'node:crypto';
import { closeSync, existsSync, openSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { ensureFolder, homePath } from '../../machine/home.ts';
import { applyMigrations, FORMAT } from '../formats.ts';
import { failAbandonedRuns } from '../heartbeat.ts';
import { kindOf } from '../kind.ts';
import { describeLocation, type Location } from '../location.ts';
import { openAt } from '../open.ts';
import { lockKey } from '../postgres/locks.ts';
import type { Store } from '../schema.ts';
import { withScratch } from '../sqlite-file.ts';
import { settle } from '../summary/settle.ts';
import { NoPlace, withCopy } from './backup.ts';
import { removeDatabase } from './draft.ts';
import { backUpToReplace } from './kept.ts';
import { packLogs } from './logs.ts';
import { needStore, ownFormat, tablesOfFormat, withReader, withSnapshot } from './reading.ts';
import { ask, holdsAnything, quoted } from './tables.ts';
import { type Transferred, transfer } from './transfer.ts';
import { step, type Watch } from './watch.ts';

export interface LoadOptions extends Watch {
  mayReplace: boolean;
  /** The data folder whose logs go with the source. */
  home: string | null;
}

export interface Loaded extends Transferred {
  /** The source's, from which its rows were migrated if it is older. */
  format: number;
  logs: number;
  /** The file that has what the target held. */
  replaced: string | null;
}

/** Not in the data folder's words, since PITWALL_HOME does not move a file that was named. */
function unwritable(error: unknown, path: string): PitwallError {
  const said = `Cannot write to ${path} (${messageOf((error as Error).cause ?? error)}).`;
  return new PitwallError('disk', `${said} Choose a place that has room, and that you can write to.`, { cause: error });
}

function folderFor(path: string): string {
  try {
    return ensureFolder(dirname(path));
  } catch (error) {
    throw unwritable(error, path);
  }
}

/** An older source is migrated in a copy, beside the target, since the temporary folder is often in memory. */
async function withCurrent<T>(
  source: Location,
  target: Location,
  watch: Watch,
  work: (from: Store, format: number) => Promise<T>,
): Promise<T> {
  const done = await withSnapshot(source, async (from) =>
    (await needStore(from, source)) === FORMAT ? { value: await work(from, FORMAT) } : null,
  );
  if (done) return done.value;
  const folder = target.kind === 'sqlite' ? folderFor(target.path) : ensureFolder(homePath());
  return withCopy(source, folder, watch, async (path, format) => {
    await step(watch, `Migrating a copy from format ${format}…`);
    await withScratch(path, applyMigrations);
    return withSnapshot({ kind: 'sqlite', path }, (from) => work(from, format));
  }).catch((error: unknown) => {
    if (!(error instanceof NoPlace)) throw error;
    const said = `The source is of an older format, and a copy to migrate cannot be written in ${folder}`;
    throw new PitwallError('disk', `${said}: ${error.message}. Make room there.`, { cause: error });
  });
}

function occupied(target: Location): PitwallError {
  const remedy = 'Add --replace to replace all of it; what it holds is then kept as a backup.';
  return new PitwallError(
    'store',
    `${describeLocation(target)} already holds something, and was left alone. ${remedy}`,
  );
}

/** A hub that runs a fleet has its members and runs in memory too. None can start while this holds its lock. */
async function refuseBesideHub(to: Store, target: Location): Promise<void> {
  if (target.kind === 'sqlite') return;
  const [lock] = await ask(to, `select pg_try_advisory_xact_lock(${lockKey('fleet', target.schema)}) as is_free`);
  if (lock?.is_free) return;
  const said = `A hub is running its fleet on ${describeLocation(target)}, so nothing was replaced.`;
  throw new PitwallError('busy', `${said} Stop it first. Read-only hubs can stay.`);
}

/** Gives where what the target held has gone. */
async function makeWay(to: Store, target: Location, options: LoadOptions): Promise<string | null> {
  await ownFormat(to, target);
  if (!(await holdsAnything(to))) return null;
  if (!options.mayReplace) throw occupied(target);
  await refuseBesideHub(to, target);
  await failAbandonedRuns(to);
  const run = await to.selectFrom('runs').select('id').where('status', '=', 'running').executeTakeFirst();
  if (run) {
    const said = `Run ${run.id} is being recorded in ${describeLocation(target)}, so nothing was replaced.`;
    throw new PitwallError('busy', `${said} Cancel it, or wait for it to end.`);
  }
  return backUpToReplace(target, options);
}

async function replaceRows(from: Store, to: Store, options: LoadOptions): Promise<Transferred & { logs: number }> {
  await applyMigrations(to);
  // Carried logs go with their runs, and a table that someone else has put there stays.
  const own = (await tablesOfFormat(FORMAT)).map(({ name }) => name);
  for (const name of own.toReversed()) await ask(to, `delete from ${quoted(name)}`);
  const transferred = await transfer(from, to, options);
  const logs = await packLogs(to, options.home, options);
  // Both numbers, since a cache must not take the new rows for additions to those that it has.
  const [value, edits] = [randomInt(2 ** 48 - 1), randomInt(2 ** 48 - 1)];
  await to.updateTable('revision').set({ value, edits }).execute();
  // PostgreSQL would otherwise plan for empty tables until its next round of housekeeping.
  if (kindOf(to) === 'postgres') await ask(to, `analyze ${own.map(quoted).join(', ')}`);
  await step(options, 'Summarising…');
  await settle(to);
  if (kindOf(to) === 'postgres') await ask(to, 'analyze pitwall_days');
  await step(options, 'Committing…');
  return { ...transferred, logs };
}

/** A new file is private, and is not left behind by a failure. */
async function withTarget<T>(target: Location, work: (store: Store) => Promise<T>): Promise<T> {
  const created = target.kind === 'sqlite' && !existsSync(target.path) ? target.path : null;
  if (created) folderFor(created);
  try {
    if (created) closeSync(openSync(created, 'wx', 0o600));
  } catch (error) {
    throw unwritable(error, created as string);
  }
  try {
    const store = await openAt(target, { migrate: false });
    return await work(store).finally(() => store.destroy());
  } catch (error) {
    const isUnused = created && !(await withReader(target, holdsAnything).catch(() => false));
    if (isUnused) removeDatabase(created);
    throw error;
  }
}

/** All or nothing. The source is read at one moment and never changed, and readers of the target see one or the other. */
export async function load(source: Location, target: Location, options: LoadOptions): Promise<Loaded> {
  if (target.kind === 'postgres' || existsSync(target.path)) {
    // Before any long work, and before the target is opened for writing.
    await withReader(target, async (store) => {
      await ownFormat(store, target);
      if (!options.mayReplace && (await holdsAnything(store))) throw occupied(target);
    });
  }
  return withCurrent(source, target, options, (from, format) =>
    withTarget(target, (store) =>
      store.transaction().execute(async (to) => {
        const replaced = await makeWay(to, target, options);
        return { format, replaced, ...(await replaceRows(from, to, options)) };
      }),
    ),
  );
}
