import type { RunDetail, RunsPage } from '../core/api.ts';
import { streamRequests } from '../store/requests.ts';
import { resultsOfRuns } from '../store/results.ts';
import { failAbandonedRuns, findRun, listRuns, type RunFilter } from '../store/runs.ts';
import type { Store } from '../store/schema.ts';

// Both look for abandoned runs first, since a hub stays open while commands beside it come and go.

export async function runsPage(store: Store, filter: RunFilter): Promise<RunsPage> {
  await failAbandonedRuns(store);
  const { items, next } = await listRuns(store, filter);
  const results = await resultsOfRuns(
    store,
    items.map(({ id }) => id),
  );
  return { runs: items.map((run) => ({ run, results: results.filter(({ run_id }) => run_id === run.id) })), next };
}

export async function runDetail(store: Store, id: string): Promise<RunDetail> {
  await failAbandonedRuns(store);
  const run = await findRun(store, id);
  const results = await resultsOfRuns(store, [run.id]);
  const outputs = new Map<string, RunDetail['outputs'][number]>();
  for await (const { result_id, status, output, reasoning } of streamRequests(
    store,
    run.kind === 'race' ? results : [],
  )) {
    if (status === 'ok' || !outputs.has(result_id)) outputs.set(result_id, { result_id, text: output, reasoning });
  }
  return { run, results, outputs: [...outputs.values()] };
}
