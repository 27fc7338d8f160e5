import type { AnyRunWithResults, RunDetail, RunsPage } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { countsOfRuns } from '../../store/run-contents.ts';
import { findAnyRun, findRun, importedAmong, listRuns, type RunFilter } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { keptRequests, withPruned } from '../retention/kept.ts';

// Both look for abandoned runs first, since a hub stays open while commands beside it come and go.

export async function runsPage(store: Store, filter: RunFilter): Promise<RunsPage> {
  await failAbandonedRuns(store);
  const { items, next } = await listRuns(store, filter);
  const ids = items.map(({ id }) => id);
  const [results, imported] = [await resultsOfRuns(store, ids), await importedAmong(store, ids)];
  const runs = items.map((run) => ({
    run,
    results: results.filter(({ run_id }) => run_id === run.id),
    imported: imported.has(run.id),
  }));
  return { runs, next };
}

export async function runDetail(store: Store, id: string): Promise<RunDetail> {
  await failAbandonedRuns(store);
  const run = await withPruned(store, await findRun(store, id));
  const results = await resultsOfRuns(store, [run.id]);
  const outputs = new Map<string, RunDetail['outputs'][number]>();
  for await (const { result_id, status, output, reasoning } of keptRequests(
    store,
    run,
    run.kind === 'race' ? results : [],
  )) {
    if (status === 'ok' || !outputs.has(result_id)) outputs.set(result_id, { result_id, text: output, reasoning });
  }
  return { run, results, outputs: [...outputs.values()] };
}

const MOST_COMPARED = 10_000;

export async function runToCompare(store: Store, id: string): Promise<AnyRunWithResults> {
  const run = await withPruned(store, await findAnyRun(store, id));
  const count = (await countsOfRuns(store, [run.id])).get(run.id)?.results ?? 0;
  if (run.spec === null && count > MOST_COMPARED) {
    const problem = `Run ${run.id} has ${formatCount(count)} results, and a comparison takes ${formatCount(MOST_COMPARED)}.`;
    throw new PitwallError(
      'usage',
      `${problem} Compare a part: \`pitwall export --run ${run.id} --model NAME -o FILE\`.`,
    );
  }
  return { run, results: await resultsOfRuns(store, [run.id]) };
}
