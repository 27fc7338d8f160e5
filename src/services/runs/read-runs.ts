import type { AnyRunWithResults, RunDetail, RunsPage } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { groupBy } from '../../core/lists.ts';
import type { AnyRun, Run } from '../../core/run.ts';
import { failAbandonedRuns } from '../../store/heartbeat.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { countsOfRuns } from '../../store/run-contents.ts';
import { findAnyRun, findRun, importedAmong, listRuns, type RunFilter } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { keptRequests, withPruned } from '../retention/kept.ts';

/** Reading this many at once takes about 20 MB. */
const RESULTS_AT_ONCE = 1000;

/** In their order, each group ending with the run that brings it to `most` results. */
async function inGroups<One extends AnyRun>(store: Store, runs: One[], most: number): Promise<One[][]> {
  const counts = await countsOfRuns(
    store,
    runs.map(({ id }) => id),
  );
  const groups: One[][] = [];
  let held = most;
  for (const run of runs) {
    if (held >= most) {
      groups.push([]);
      held = 0;
    }
    groups.at(-1)?.push(run);
    held += counts.get(run.id)?.results ?? 0;
  }
  return groups;
}

/** Some runs at a time, since each night's plan may have hundreds of results. */
export async function* withResults(store: Store, runs: Run[]): AsyncGenerator<RunsPage['runs']> {
  for (const some of await inGroups(store, runs, RESULTS_AT_ONCE)) {
    const ids = some.map(({ id }) => id);
    const [results, imported] = [await resultsOfRuns(store, ids), await importedAmong(store, ids)];
    const byRun = groupBy(results, ({ run_id }) => run_id);
    yield some.map((run) => ({ run, results: byRun.get(run.id) ?? [], imported: imported.has(run.id) }));
  }
}

// Both look for abandoned runs first, since a hub stays open while commands beside it come and go.

export async function runsPage(
  store: Store,
  filter: RunFilter,
  mostResults?: number,
): Promise<{ runs: AsyncIterable<RunsPage['runs']>; next: string | null }> {
  await failAbandonedRuns(store);
  let page = await listRuns(store, filter);
  const [first] = mostResults ? await inGroups(store, page.items, mostResults) : [];
  if (first && first.length < page.items.length) page = await listRuns(store, { ...filter, limit: first.length });
  return { runs: withResults(store, page.items), next: page.next };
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
