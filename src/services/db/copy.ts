import { basename, dirname } from 'node:path';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { describeLocation, type Location, SQLITE_FILE } from '../../store/location.ts';
import { type Loaded, type LoadOptions, load } from '../../store/upkeep/load.ts';
import { unpackLogs } from '../../store/upkeep/logs.ts';
import { withSnapshot } from '../../store/upkeep/reading.ts';
import { runningHub } from '../hub-client/find.ts';
import { isSameStore } from './named.ts';

export interface Copied extends Loaded {
  from: string;
  to: string;
  /** What went wrong, or should be known, though the copy was made. */
  warnings: string[];
}

export interface CopyOrder extends Omit<LoadOptions, 'home'> {
  /** This machine's data folder. */
  home: string;
}

/** A SQLite store has a data folder when it has the name that one gives it. */
function homeOf(location: Location, home: string): string | null {
  if (location.kind === 'postgres') return home;
  return basename(location.path) === SQLITE_FILE ? dirname(location.path) : null;
}

/** It has its fleet and its runs in memory too, and would write them over what was put in their place. */
export async function refuseBesideHub(target: Location, home: string): Promise<void> {
  // On PostgreSQL the hub's own lock says so, wherever it runs.
  const folder = target.kind === 'sqlite' && homeOf(target, home);
  const hub = folder && (await runningHub(folder));
  if (hub) throw new PitwallError('busy', `A hub is running on this store, at ${hub.url}. Stop it, and try again.`);
}

/** Loads a store, and then writes out the logs that came with it. */
export async function loadWithLogs(source: Location, target: Location, order: CopyOrder): Promise<Copied> {
  if (target.kind === 'postgres' && target.isReadOnly) {
    throw new PitwallError(
      'forbidden',
      'Only DATABASE_READONLY_URL is set, so the store is read-only. Set DATABASE_URL.',
    );
  }
  const loaded = await load(source, target, { ...order, home: homeOf(source, order.home) });
  const warnings = loaded.left_out.map((name) => `The table ${name} is not Pitwall's, and was left out.`);
  const home = homeOf(target, order.home);
  if (home !== null && loaded.logs > 0) {
    await withSnapshot(target, (store) => unpackLogs(store, home)).catch((error: unknown) => {
      warnings.push(`The store holds the plans' logs, but not all were written out as files. ${messageOf(error)}`);
    });
  }
  return { from: describeLocation(source), to: describeLocation(target), ...loaded, warnings };
}

export async function copyStore(source: Location, target: Location, order: CopyOrder): Promise<Copied> {
  if (isSameStore(source, target)) {
    const remedy = 'Name another, or say where to copy from with --from.';
    throw new PitwallError('usage', `${describeLocation(target)} is the store that would be copied. ${remedy}`);
  }
  if (order.mayReplace) await refuseBesideHub(target, order.home);
  const copied = await loadWithLogs(source, target, order);
  const home = homeOf(source, order.home);
  if (home !== null && (await runningHub(home))) {
    copied.warnings.push('A hub is running here. What it has stored since the copy began is not in the copy.');
  }
  return copied;
}
