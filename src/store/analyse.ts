import { sql } from 'kysely';
import { kindOf } from './kind.ts';
import type { Store } from './schema.ts';

/** Fewer new results than this change no plan that matters. */
const MANY = 1000;

/** PostgreSQL would plan for the tables as they were before an import, until autovacuum comes by a minute later. */
export async function analyseAfter(store: Store, added: number): Promise<void> {
  if (added < MANY || kindOf(store) === 'sqlite') return;
  await sql`analyze (skip_locked) results, configs, runs, sources, attachments, pitwall_days`
    .execute(store)
    .catch(() => {});
}
