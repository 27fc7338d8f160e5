// A store's format is the number of migrations that it has had.
import type { Kysely, Migration } from 'kysely';
import { PitwallError } from '../core/errors.ts';
import { up as runs } from './migrations/0001-runs.ts';
import { up as loads } from './migrations/0002-loads.ts';
import { up as plans } from './migrations/0003-plans.ts';
import { up as imports } from './migrations/0004-imports.ts';
import { up as machines } from './migrations/0005-machines.ts';
import { up as telemetry } from './migrations/0006-telemetry.ts';
import { up as fleet } from './migrations/0007-fleet.ts';
import { up as revision } from './migrations/0008-revision.ts';
import { up as pictures } from './migrations/0009-pictures.ts';
import { up as nightly } from './migrations/0010-nightly.ts';
import { up as summary } from './migrations/0011-summary.ts';
import type { Store } from './schema.ts';

/** A released migration is never edited: a change is a new one. */
const MIGRATIONS: Record<string, Migration> = {
  '0001-runs': { up: runs },
  '0002-loads': { up: loads },
  '0003-plans': { up: plans },
  '0004-imports': { up: imports },
  '0005-machines': { up: machines },
  '0006-telemetry': { up: telemetry },
  '0007-fleet': { up: fleet },
  '0008-revision': { up: revision },
  '0009-pictures': { up: pictures },
  '0010-nightly': { up: nightly },
  '0011-summary': { up: summary },
};

const NAMES = Object.keys(MIGRATIONS);

/** What this release writes. */
export const FORMAT = NAMES.length;

/** As Kysely's migrator lays it out, which earlier releases use to read it. */
const TABLE = 'pitwall_migrations';

type Ledger = Kysely<{ [TABLE]: { name: string; timestamp: string } }>;

export interface Format {
  applied: string[];
  pending: string[];
  /** Those of a newer release. */
  unknown: string[];
}

export async function readFormat(store: Store): Promise<Format> {
  const hasLedger = (await store.introspection.getTables()).some(({ name }) => name === TABLE);
  const rows = hasLedger ? await (store as unknown as Ledger).selectFrom(TABLE).select('name').execute() : [];
  const applied = rows.map(({ name }) => name).sort();
  return {
    applied,
    pending: NAMES.filter((name) => !applied.includes(name)),
    unknown: applied.filter((name) => !NAMES.includes(name)),
  };
}

/** Zero for an empty database. One from a newer release is refused, under the name `what`. */
export async function knownFormat(store: Store, what = 'The store'): Promise<number> {
  const { applied, unknown } = await readFormat(store);
  if (unknown.length === 0) return applied.length;
  throw new PitwallError('store', `${what} was written by a newer Pitwall, and was left untouched. Update Pitwall.`);
}

/** Call it in a transaction, so that a store has all of them or none, however the process ends. */
export async function applyMigrations(store: Store, format = FORMAT): Promise<void> {
  const { applied } = await readFormat(store);
  const ledger = store.schema
    .createTable(TABLE)
    .ifNotExists()
    .addColumn('name', 'varchar(255)', (column) => column.notNull().primaryKey())
    .addColumn('timestamp', 'varchar(255)', (column) => column.notNull());
  if (applied.length === 0) await ledger.execute();
  for (const [name, { up }] of Object.entries(MIGRATIONS).slice(0, format)) {
    if (applied.includes(name)) continue;
    await up(store);
    const row = { name, timestamp: new Date().toISOString() };
    await (store as unknown as Ledger).insertInto(TABLE).values(row).execute();
  }
}
