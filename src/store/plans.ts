import type { Run } from '../core/run.ts';
import { findRun } from './runs.ts';
import type { Store } from './schema.ts';

export interface PlanRun {
  run: Run;
  /** When it first reached the end of its plan. Null while it has only ever been interrupted. */
  sweptAt: string | null;
}

export async function latestPlanRun(store: Store, digest: string, machineId: string): Promise<PlanRun | null> {
  const row = await store
    .selectFrom('plans')
    .select(['run_id', 'swept_at'])
    .where('digest', '=', digest)
    .where('machine_id', '=', machineId)
    .executeTakeFirst();
  return row ? { run: await findRun(store, row.run_id), sweptAt: row.swept_at } : null;
}

export async function setLatestPlanRun(
  store: Store,
  digest: string,
  run: Run,
  machine_id = run.machine.id,
): Promise<void> {
  const latest = { run_id: run.id, swept_at: null };
  await store
    .insertInto('plans')
    .values({ digest, machine_id, ...latest })
    .onConflict((conflict) => conflict.columns(['digest', 'machine_id']).doUpdateSet(latest))
    .execute();
}

/** Only the first time counts, so that retrying a failure does not keep an old run alive. */
export async function markSwept(store: Store, runId: string, at = new Date().toISOString()): Promise<void> {
  await store
    .updateTable('plans')
    .set({ swept_at: at })
    .where('run_id', '=', runId)
    .where('swept_at', 'is', null)
    .execute();
}
