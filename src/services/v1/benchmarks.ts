// The newest row of each point, and every row of one workload.

import { setImmediate as nextTurn } from 'node:timers/promises';
import { chunksOf, groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { isModel } from '../../ingest/sources/site/plan.ts';
import type { Store } from '../../store/schema.ts';
import { daysOfRun, endOf, type Moments, newestDays, runDaysOf } from '../../store/summary/find-days.ts';
import { type PointRow, pointRows } from '../../store/v1/batches.ts';
import { type RunHead, runHeads } from '../../store/v1/rows.ts';
import {
  type Batch,
  batchesOfDate,
  batchesOn,
  everyBatch,
  type ServedPart,
  servedParts,
  storedModels,
} from './batches.ts';
import { by } from './order.ts';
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

const byDate = by<Batch>(({ date }) => date);

/** Of each point, the newest run's. That run may have measured it twice, in set-ups that a row's fields cannot tell apart. */
function newestPoints(batches: Batch[]): Point[] {
  const age = (a: Batch, b: Batch): number => byDate(a, b) || byAge(a.run, b.run);
  const curves = groupBy(batches, ({ lineage, isl, osl }) => `${isl} ${osl} ${lineage}`);
  return [...curves.values()].flatMap((curve) => {
    const editions = new Map<number, string>();
    const kept = new Map<string, Point>();
    for (const batch of curve.sort(age).reverse()) {
      // The rows of one run may give several dates.
      const edition = `${batch.date} ${batch.run.id}`;
      for (const { id, conc } of batch.points) {
        if ((editions.get(conc) ?? edition) !== edition) continue;
        editions.set(conc, edition);
        const key = `${conc} ${batch.setup}`;
        if (id < (kept.get(key)?.id ?? '\uffff')) kept.set(key, { id, conc, batch });
      }
    }
    return [...kept.values()];
  });
}

/** Some at a time, since a year's are too many to hold. */
export type Rows = AsyncIterable<BenchmarkRow[]>;

const ROWS_AT_ONCE = 200;

/** One that has been deleted meanwhile is left out. */
async function* rowsOf(store: Store, points: readonly Point[], isOfHistory: boolean): Rows {
  const pieces = [...chunksOf(points, ROWS_AT_ONCE)];
  function read(at: number): Promise<PointRow[]> {
    const ids = pieces[at]?.map(({ id }) => id);
    const rows = ids ? pointRows(store, ids) : Promise.resolve([]);
    // Nothing awaits it if the reader stops first.
    rows.catch(() => {});
    return rows;
  }
  let next = read(0);
  for (const [at, some] of pieces.entries()) {
    const stored = new Map((await next).map((row) => [row.id, row]));
    // PostgreSQL finds the next rows while these are being written.
    next = read(at + 1);
    // For that to be sent, and for the hub to go on answering agents.
    await nextTurn();
    yield some.flatMap(({ id, conc, batch }) => {
      const row = stored.get(id);
      if (!row) return [];
      const [metrics, metered, source] = [
        JSON.parse(row.metrics),
        JSON.parse(row.metered),
        JSON.parse(row.source ?? 'null'),
      ];
      return benchmarkRowOf(batch, { id, conc, metrics, metered, source }, isOfHistory);
    });
  }
}

export async function gathered(rows: Rows): Promise<BenchmarkRow[]> {
  const all: BenchmarkRow[] = [];
  for await (const some of rows) all.push(...some);
  return all;
}

export interface BenchmarksQuestion {
  models?: readonly string[];
  /** Up to this day, or on it where `isExact`. */
  date?: string;
  isExact?: boolean;
  /** Up to this run, or only its own rows where `isExactRun`. */
  runId?: string;
  isExactRun?: boolean;
}

/** Runs are not always in the order of their results' dates, so some days may have runs from before it and after. */
async function momentsOfRun(
  store: Store,
  parts: readonly ServedPart[],
  last: RunHead,
  until?: string,
): Promise<Moments> {
  const days = (await runDaysOf(store, parts)).filter(({ date }) => date !== '' && date <= (until ?? date));
  const runs = await runHeads(
    store,
    days.map(({ run_id }) => run_id),
  );
  const datesOf = (isLater: boolean): string[] =>
    days.flatMap(({ run_id, date }) => (byAge(runs.get(run_id) ?? last, last) > 0 === isLater ? [date] : [])).sort();
  const to = endOf(datesOf(false).at(-1) ?? '');
  return { from: [to, ...datesOf(true)].sort()[0], to };
}

/** At least those that hold each point's newest result. */
async function candidates(store: Store, parts: readonly ServedPart[], asked: BenchmarksQuestion): Promise<Batch[]> {
  const { date, isExact, runId, isExactRun } = asked;
  if (runId && isExactRun) return batchesOn(store, parts, await daysOfRun(store, parts, runId), runId);
  const last = runId ? (await runHeads(store, [runId])).get(runId) : undefined;
  const soFar = (batches: Batch[]): Batch[] => batches.filter(({ run }) => !last || byAge(run, last) <= 0);
  if (isExact && date) return soFar(await batchesOfDate(store, parts, date));
  const moments = last ? await momentsOfRun(store, parts, last, date) : { to: date && endOf(date) };
  return soFar(await batchesOn(store, parts, await newestDays(store, parts, 'points', moments)));
}

/** By configuration, concurrency and lengths. */
export async function readBenchmarks(store: Store, registry: Registry, asked: BenchmarksQuestion): Promise<Rows> {
  const batches = await candidates(store, await servedParts(store, registry, asked.models), asked);
  return rowsOf(store, newestPoints(batches).sort(byPlace), false);
}

/** By date, configuration and concurrency. With no lengths, the agentic rows. */
export async function readHistory(
  store: Store,
  registry: Registry,
  models: readonly string[],
  lengths: { isl: number; osl: number } | null,
): Promise<Rows> {
  const parts = (await servedParts(store, registry, models)).filter(({ isl, osl, method }) =>
    lengths ? isl === lengths.isl && osl === lengths.osl : method === 'inferencex-agentic',
  );
  const batches: Batch[][] = [];
  for await (const some of everyBatch(store, parts)) batches.push(some);
  const byDateAndPlace = (a: Point, b: Point): number => byDate(a.batch, b.batch) || byPlace(a, b);
  return rowsOf(store, pointsOf(batches.flat()).sort(byDateAndPlace), true);
}
