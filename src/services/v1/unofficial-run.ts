// InferenceX fetches these from GitHub for whoever asks. A hub never does that for a reader, and serves what it has.
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { type RunHead, runHeads } from '../../store/v1/rows.ts';
import { gathered, readBenchmarks } from './benchmarks.ts';
import { readEvaluations } from './evaluations.ts';
import { isWorkflow, runInfoOf } from './runs.ts';
import type { UnofficialRun } from './schema.ts';

export async function findWorkflow(store: Store, id: string): Promise<RunHead | null> {
  const run = (await runHeads(store, [id])).get(id);
  return run && isWorkflow(run) ? run : null;
}

export async function readUnofficial(store: Store, runs: readonly RunHead[]): Promise<UnofficialRun> {
  const registry = await loadRegistry(store);
  const runInfos = runs
    .map(runInfoOf)
    .map((info) => ({ ...info, isNonMainBranch: (info.branch ?? 'main') !== 'main' }));
  const benchmarks = runs.map(({ id }) =>
    readBenchmarks(store, registry, { runId: id, isExactRun: true }).then(gathered),
  );
  const evaluations = runs.map(({ id }) => readEvaluations(store, id));
  const [benchmarkRows, evalRows] = await Promise.all([Promise.all(benchmarks), Promise.all(evaluations)]);
  return {
    ...(runs.length === 1 && { runInfo: runInfos[0] }),
    runInfos,
    benchmarks: benchmarkRows.flat(),
    evaluations: evalRows.flat(),
  };
}
