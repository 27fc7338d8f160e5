// The entries of imported changelogs.
import type { Change } from '../../core/dashboard/changelogs.ts';
import type { Store } from '../schema.ts';

export interface ChangeFilter {
  /** Days, both included. Either leaves out the undated. */
  from?: string;
  to?: string;
  run?: string;
}

const textOf = (value: unknown): string | null => (typeof value === 'string' ? value : null);

/** Newest first, without those that changed only evals. */
export async function changesOf(store: Store, { from, to, run }: ChangeFilter): Promise<Change[]> {
  const rows = await store
    .selectFrom('attachments')
    .leftJoin('runs', 'runs.id', 'attachments.run_id')
    .select(['attachments.id', 'run_id', 'attachments.date', 'started_at', 'data'])
    .where('attachments.kind', '=', 'changelog')
    .$if(run !== undefined, (query) => query.where('run_id', '=', run as string))
    .orderBy('attachments.id')
    .execute();
  const changes = rows.flatMap(({ id, run_id, started_at, ...row }): Change[] => {
    const date = row.date || started_at?.slice(0, 10) || null;
    if ((from && !(date && date >= from)) || (to && !(date && date <= to))) return [];
    // An export can be edited before it is imported, so nothing of the data's shape is taken for granted.
    const { config_keys, description, pr_link, evals_only } = JSON.parse(row.data) ?? {};
    if (evals_only === true) return [];
    const keys = [config_keys].flat().flatMap((key) => textOf(key) ?? []);
    return [{ id, run_id, date, config_keys: keys, description: textOf(description) ?? '', pr_link: textOf(pr_link) }];
  });
  return changes.sort((a, b) => (b.date ?? '').localeCompare(a.date ?? ''));
}
