import type { PaceQuestion } from '../../core/compute/auto-n.ts';
import { chooseN, type Pace } from '../../core/compute/ladder.ts';
import { listRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';

const REMEMBERED_RUNS = 50;

/** The N for machines with these paces: that of an earlier run of the same work if it suits, so that they compare. */
export async function autoN(
  store: Store,
  { algorithm, threads }: PaceQuestion,
  paces: readonly Pace[],
): Promise<number> {
  const { items } = await listRuns(store, { kind: 'compute', limit: REMEMBERED_RUNS });
  const earlier = items.flatMap(({ spec, status }) =>
    spec.kind === 'compute' && status === 'ok' && spec.algorithm === algorithm && spec.threads === threads
      ? spec.n
      : [],
  );
  return chooseN(algorithm, paces, earlier);
}
