// The newest row of each point, and every row of one workload.
import { groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { isModel } from '../../ingest/sources/site/plan.ts';
import type { Store } from '../../store/schema.ts';
import { type RunHead, runHeads } from '../../store/v1/rows.ts';
import { type Batch, readBatches, storedModels } from './batches.ts';
import { by } from './order.ts';
import { mapResults } from './results.ts';
import { benchmarkRowOf } from './rows.ts';
import { byAge } from './runs.ts';
import type { BenchmarkRow } from './schema.ts';

interface Point {
  id: string;
  conc: number;
  batch: Batch;
}

/** The keys that share a display name, or the one that a key or an alias means. None for a name that nothing has. */
export async function modelsNamed(store: Store, registry: Registry, name: string): Promise<string[]> {
  const keys = new Set([...registry.entries.model.keys(), ...(await storedModels(store, registry))]);
  return [...keys].filter((key) => isModel(key, name, registry));
}

const pointsOf = (batches: Batch[]): Point[] =>
  batches.flatMap((batch) => batch.points.map(({ id, conc }) => ({ id, conc, batch })));

const byPlace = by<Point>(
  ({ batch }) => batch.lineage,
  ({ conc }) => conc,
  ({ batch }) => batch.isl,
  ({ batch }) => batch.osl,
  ({ id }) => id,
);

/** Of each point, the newest run's. That run may have measured it twice, in set-ups that a row's fields cannot tell apart. */
function newestPoints(batches: Batch[], ranks: ReadonlyMap<string, number>): Point[] {
  const age = by<Batch>(
    ({ date }) => date,
    ({ run_id }) => ranks.get(run_id) ?? null,
  );
  const curves = groupBy(batches, ({ lineage, isl, osl }) => `${isl} ${osl} ${lineage}`);
  return [...curves.values()].flatMap((curve) => {
    const runs = new Map<number, string>();
    const kept = new Map<string, Point>();
    for (const batch of curve.sort(age).reverse()) {
      for (const { id, conc } of batch.points) {
        if ((runs.get(conc) ?? batch.run_id) !== batch.run_id) continue;
        runs.set(conc, batch.run_id);
        const key = `${conc} ${batch.setup}`;
        if (id < (kept.get(key)?.id ?? '\uffff')) kept.set(key, { id, conc, batch });
      }
    }
    return [...kept.values()];
  });
}

const ranksOf = (runs: Iterable<RunHead>): Map<string, number> =>
  new Map([...runs].sort(byAge).map(({ id }, rank) => [id, rank]));

export interface BenchmarksQuestion {
  models?: readonly string[];
  /** Up to this day, or on it where `isExact`. */
  date?: string;
  isExact?: boolean;
  /** Up to this run, or only its own rows where `isExactRun`. */
  runId?: string;
  isExactRun?: boolean;
}

/** By configuration, concurrency and lengths. */
export async function readBenchmarks(
  store: Store,
  registry: Registry,
  asked: BenchmarksQuestion,
): Promise<BenchmarkRow[]> {
  const { models, date, isExact, runId, isExactRun } = asked;
  const ranks = ranksOf((await runHeads(store)).values());
  const days = isExact ? { date } : { until: date };
  const batches = await readBatches(store, registry, { models, ...(runId && isExactRun ? { runId } : days) });
  const last = ranks.get(runId ?? '') ?? Number.POSITIVE_INFINITY;
  const soFar = batches.filter(({ run_id }) => (ranks.get(run_id) ?? 0) <= last);
  const points = newestPoints(soFar, ranks).sort(byPlace);
  return mapResults(
    store,
    registry,
    points.map(({ id }) => id),
    (result) => benchmarkRowOf(result),
  );
}

/** By date, configuration and concurrency. With no lengths, the agentic rows. */
export async function readHistory(
  store: Store,
  registry: Registry,
  models: readonly string[],
  lengths: { isl: number; osl: number } | null,
): Promise<BenchmarkRow[]> {
  const batches = await readBatches(store, registry, { models, ...(lengths ?? { method: 'inferencex-agentic' }) });
  const points = pointsOf(batches)
    .sort(byPlace)
    .sort(by(({ batch }) => batch.date));
  return mapResults(
    store,
    registry,
    points.map(({ id }) => id),
    (result) => benchmarkRowOf(result, true),
  );
}
