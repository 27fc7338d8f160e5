// Brings a store to this release's format as it is opened, after backing it up.
import { messageOf, PitwallError } from '../core/errors.ts';
import { applyMigrations, FORMAT, knownFormat } from './formats.ts';
import { isReadOnly } from './kind.ts';
import type { Location } from './location.ts';
import { patiently } from './outage.ts';
import type { Store } from './schema.ts';
import { isAtRest, withExisting } from './sqlite-file.ts';

/** Loaded only when there is something to back up. */
const kept = (): Promise<typeof import('./upkeep/kept.ts')> => import('./upkeep/kept.ts');

/**
 * Merely connecting for writes would switch a SQLite file to a write-ahead log, or fold in one that a crash had left.
 * Any other fault is left for that connection to explain.
 */
export async function refuseNewerFile(path: string): Promise<void> {
  if (isAtRest(path)) return;
  await withExisting(path, knownFormat).catch((error: unknown) => {
    if (error instanceof PitwallError && error.cause === undefined) throw error;
  });
}

/** The transaction is also the lock: of processes that open the store together, the others find the work done. */
function migrateInTurn(store: Store, location: Location): Promise<void> {
  return store.transaction().execute(async (turn) => {
    const format = await knownFormat(turn);
    if (format === FORMAT) return;
    if (format > 0) await (await kept()).backUpToMigrate(location, format);
    await applyMigrations(turn);
    if (format > 0) await (await import('./summary/settle.ts')).settle(turn);
  });
}

/** Writes nothing when the store is current, so that it still opens on a full disk. */
export async function migrate(store: Store, location: Location): Promise<void> {
  if ((await knownFormat(store)) === FORMAT) return;
  if (isReadOnly(store)) {
    const remedy = 'Update the hub that runs the fleet first, or run this once with DATABASE_URL.';
    throw new PitwallError('store', `The store is from an older Pitwall, and is read-only here. ${remedy}`);
  }
  for (;;) {
    try {
      return await patiently(() => migrateInTurn(store, location));
    } catch (error) {
      // A large store takes longer to back up than SQLite waits for a lock.
      const isLocked = location.kind === 'sqlite' && /kept .* locked/.test(messageOf(error));
      if (!isLocked || !(await kept()).isBackingUp(location)) throw error;
    }
  }
}
