// Which results are served as benchmark rows. Every route that lists or counts them starts here, so they all agree.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { modelOf } from '../../core/dashboard/names.ts';
import { hasFlag } from '../../core/flags.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { resolveNames } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import type { ConfigsTable, Store } from '../../store/schema.ts';
import { type BatchRow, batchRowsOf, type Scope, storedConfigs } from '../../store/v1/batches.ts';
import { runHeads } from '../../store/v1/rows.ts';
import { type Configured, rowConfigOf } from './config.ts';
import { imageOf, typeOf } from './rows.ts';
import type { BenchmarkRow, RowConfig } from './schema.ts';

/** One configuration's points under one workload, in one run. */
export interface Batch extends Pick<BenchmarkRow, 'benchmark_type' | 'isl' | 'osl' | 'date'> {
  config: RowConfig;
  /** The same for results that may take each other's place, at equal lengths and concurrency. */
  lineage: string;
  /** What else may tell two points of one run apart. */
  setup: string;
  run_id: string;
  image: string | null;
  points: { id: string; conc: number }[];
}

type Named = Omit<Configured, 'gpus' | 'setup' | 'details'>;

function namedOf(config: ConfigsTable, registry: Registry): Named {
  const { model_raw, model_prefix, spec_method, disagg } = config;
  const names = resolveNames({ ...config, model_raw: model_raw || null }, registry);
  return { ...names, model_prefix, spec_method, disagg: disagg === 1 };
}

/** A row has only its lengths to say what was asked, so they must be the whole truth. */
function hasPlainWorkload(row: BatchRow, { depth }: Result['setup']): boolean {
  const workload: Result['workload'] = JSON.parse(row.workload);
  if (depth || workload?.prompt || workload?.dataset || workload?.shared_prefix) return false;
  return typeOf(row) === 'agentic_traces' || (row.isl !== null && row.osl !== null);
}

/** Its figures are then no GPU's, whichever was declared. */
const ranOnCpu = ({ flags, engine }: BatchRow): boolean =>
  JSON.parse(engine)?.backend === 'cpu' || hasFlag({ flags: JSON.parse(flags) }, 'cpu_fallback');

function batchOf(row: BatchRow, named: Named, isOwn: boolean): Batch[] {
  const { run_id, date, isl, osl, gpus, method, machine, machine_id } = row;
  const [setup, details] = [JSON.parse(row.setup), JSON.parse(row.details)];
  if (ranOnCpu(row) || !hasPlainWorkload(row, setup)) return [];
  const config = rowConfigOf({ ...named, gpus, setup, details });
  const lineage = JSON.stringify([
    ...Object.values(config),
    setup.offloading === true,
    isOwn,
    method,
    machine_id ?? machine,
  ]);
  const points = row.points.split(',').map((point) => {
    const [conc, id = ''] = point.split(' ');
    return { id, conc: Number(conc) };
  });
  const workload = { benchmark_type: typeOf(row), isl, osl };
  return [{ config, lineage, setup: row.setup, run_id, date, ...workload, image: imageOf({ details }), points }];
}

export async function storedModels(store: Store, registry: Registry): Promise<Set<string>> {
  return new Set((await storedConfigs(store)).map((config) => modelOf(namedOf(config, registry))));
}

export async function readBatches(
  store: Store,
  registry: Registry,
  { models, ...scope }: Scope & { models?: readonly string[] },
): Promise<Batch[]> {
  const runs = await runHeads(store);
  const batches: Batch[] = [];
  for (const config of await storedConfigs(store)) {
    const named = namedOf(config, registry);
    if (models && !models.includes(modelOf(named))) continue;
    for (const row of await batchRowsOf(store, config.id, scope)) {
      batches.push(...batchOf(row, named, runs.get(row.run_id)?.origin === null));
    }
    // The store is read on the hub's own thread, which must go on answering agents.
    await nextTurn();
  }
  return batches;
}
