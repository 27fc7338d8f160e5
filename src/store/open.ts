import { join } from 'node:path';
import { Kysely } from 'kysely';
import { ensureFolder } from '../machine/home.ts';
import { migrate } from './migrate.ts';
import { failAbandonedRuns } from './runs.ts';
import type { Store, Tables } from './schema.ts';
import { sqliteDialect } from './sqlite.ts';

/**
 * Opens the store in a data folder, creating or migrating it. Close it with `destroy`. A caller that
 * `isBrief` may keep others out when the disk is full, which is the only way to read it then.
 */
export async function openStore(home: string, isBrief = false): Promise<Store> {
  const store = new Kysely<Tables>({ dialect: await sqliteDialect(join(ensureFolder(home), 'pitwall.db'), isBrief) });
  try {
    await migrate(store);
    await failAbandonedRuns(store);
    return store;
  } catch (error) {
    await store.destroy();
    throw error;
  }
}
