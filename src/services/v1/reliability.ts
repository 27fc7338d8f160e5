import { withoutRepeats } from '../../core/dashboard/reliability/once.ts';
import { runStats } from '../../store/dashboard/reliability.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { statsIn } from '../dashboard/reliability.ts';
import { by, newestFirst } from './order.ts';
import type { ReliabilityRow } from './schema.ts';

/** A row for each GPU or cluster of each run, the newest day first. Clients add them up. */
export async function readReliabilityRows(store: Store): Promise<ReliabilityRow[]> {
  const stats = withoutRepeats(statsIn(await runStats(store), await loadRegistry(store)));
  return stats
    .flatMap(({ key, date, successes, total }) => (date ? [{ hardware: key, date, n_success: successes, total }] : []))
    .sort(by<ReliabilityRow>(newestFirst, ({ hardware }) => hardware));
}
