// Which results are served as benchmark rows. Every route that lists or counts them starts here, so they all agree.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { modelOf } from '../../core/dashboard/names.ts';
import { hasFlag } from '../../core/flags.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { type Names, namedResult, resolveNames } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import { rawResultOf, UNREAD } from '../../store/result-rows.ts';
import type { ConfigsTable, Store } from '../../store/schema.ts';
import { tallies } from '../../store/summary/days.ts';
import type { PartDay } from '../../store/summary/find-days.ts';
import type { Part } from '../../store/summary/tables.ts';
import { type BatchRow, batchRowsOf, batchRowsOn, storedConfigs } from '../../store/v1/batches.ts';
import { type RunHead, runHeads } from '../../store/v1/rows.ts';
import { rowConfigOf } from './config.ts';
import { imageOf, typeOf } from './rows.ts';
import type { BenchmarkRow, RowConfig } from './schema.ts';

/** One configuration's points under one workload, in one run. */
export interface Batch extends Pick<BenchmarkRow, 'benchmark_type' | 'isl' | 'osl' | 'date'> {
  config: RowConfig;
  /** What its results share, which is all but their ids, concurrencies, figures and sources. */
  shared: Result;
  /** The same for results that may take each other's place, at equal lengths and concurrency. */
  lineage: string;
  /** What else may tell two points of one run apart. */
  setup: string;
  run: RunHead;
  image: string | null;
  points: { id: string; conc: number }[];
}

const namesOf = (config: ConfigsTable, registry: Registry): Names =>
  resolveNames({ ...config, model_raw: config.model_raw || null }, registry);

const modelIn = ({ model_prefix }: ConfigsTable, names: Names): string => modelOf({ model_prefix, ...names });

/** A row has only its lengths to say what was asked, so they must be the whole truth. */
function hasPlainWorkload(result: Result): boolean {
  const { setup, workload, isl, osl } = result;
  if (setup.depth || workload?.prompt || workload?.dataset || workload?.shared_prefix) return false;
  return typeOf(result) === 'agentic_traces' || (isl !== null && osl !== null);
}

/** Its figures are then no GPU's, whichever was declared. */
const ranOnCpu = (result: Result): boolean => result.engine?.backend === 'cpu' || hasFlag(result, 'cpu_fallback');

function batchOf(row: BatchRow, part: ServedPart, run: RunHead): Batch[] {
  const { date, isl, osl, setup, method, machine, machine_id } = row;
  const shared = namedResult(rawResultOf(Object.assign({}, part.config, UNREAD, row)), part.registry, part.names);
  if (ranOnCpu(shared) || !hasPlainWorkload(shared)) return [];
  const config = rowConfigOf(shared);
  const lineage = JSON.stringify([
    ...Object.values(config),
    shared.setup.offloading === true,
    run.origin === null,
    method,
    machine_id ?? machine,
  ]);
  const points = row.points.split(',').map((point) => {
    const [conc, id = ''] = point.split(' ');
    return { id, conc: Number(conc) };
  });
  const [benchmark_type, image] = [typeOf(row), imageOf(shared)];
  return [{ config, shared, lineage, setup, run, date, benchmark_type, isl, osl, image, points }];
}

export async function storedModels(store: Store, registry: Registry): Promise<Set<string>> {
  return new Set((await storedConfigs(store)).map((config) => modelIn(config, namesOf(config, registry))));
}

export interface ServedPart extends Part {
  config: ConfigsTable;
  names: Names;
  /** That gave the names. */
  registry: Registry;
}

/** The successful sweeps of these models, or of all. */
export async function servedParts(store: Store, registry: Registry, models?: readonly string[]): Promise<ServedPart[]> {
  return (await tallies(store)).flatMap(({ config, config_id, kind, status, isl, osl, method }) => {
    if (kind !== 'sweep' || status !== 'ok') return [];
    const names = namesOf(config, registry);
    const isWanted = models?.includes(modelIn(config, names)) ?? true;
    return isWanted ? [{ config_id, kind, isl, osl, method, config, names, registry }] : [];
  });
}

async function batchesIn(store: Store, rows: readonly BatchRow[], parts: readonly ServedPart[]): Promise<Batch[]> {
  const byConfig = new Map(parts.map((part) => [part.config_id, part]));
  const runs = await runHeads(
    store,
    rows.map(({ run_id }) => run_id),
  );
  return rows.flatMap((row) => {
    const run = runs.get(row.run_id);
    return run ? batchOf(row, byConfig.get(row.config_id) as ServedPart, run) : [];
  });
}

/** `days` are of these parts. */
export async function batchesOn(
  store: Store,
  parts: readonly ServedPart[],
  days: readonly PartDay[],
  runId?: string,
): Promise<Batch[]> {
  return batchesIn(store, await batchRowsOn(store, days, runId), parts);
}

export const batchesOfDate = (store: Store, parts: readonly ServedPart[], date: string): Promise<Batch[]> =>
  batchesOn(
    store,
    parts,
    parts.map((part) => ({ ...part, date })),
  );

/** Of every date, a part at a time. */
export async function* everyBatch(store: Store, parts: readonly ServedPart[]): AsyncGenerator<Batch[]> {
  for (const part of parts) {
    yield batchesIn(store, await batchRowsOf(store, part), [part]);
    // The store is read on the hub's own thread, which must go on answering agents.
    await nextTurn();
  }
}
