import { expressionBuilder } from 'kysely';
import type { RawResult } from '../../core/result.ts';
import type { Store, Tables } from '../schema.ts';
import { alikeWhere } from '../summary/alike.ts';

/** The newest sweep or plan that Pitwall measured and that has a successful result. */
export async function latestSweep(store: Store): Promise<string | null> {
  const run = await store
    .selectFrom('runs')
    .select('id')
    .where('kind', 'in', ['sweep', 'plan'])
    .where(({ exists, selectFrom }) =>
      exists(
        selectFrom('results')
          .select('results.id')
          .whereRef('run_id', '=', 'runs.id')
          .where('results.status', '=', 'ok'),
      ),
    )
    .orderBy('started_at', 'desc')
    .limit(1)
    .executeTakeFirst();
  return run?.id ?? null;
}

/** Enough to tell its series by, lane by lane. */
export async function likenessesOfRun(store: Store, runId: string): Promise<RawResult[]> {
  const found = await alikeWhere(store, expressionBuilder<Tables, 'results'>()('run_id', '=', runId));
  return found.map(({ result }) => result).sort((a, b) => a.lane - b.lane || (a.isl ?? 0) - (b.isl ?? 0));
}
