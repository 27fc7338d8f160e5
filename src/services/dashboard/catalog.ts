// What the dashboard can show: each model's workloads, and the registry's names.
import { collect } from '../../core/dashboard/collect.ts';
import type { Catalog, Slice } from '../../core/dashboard/curves.ts';
import { modelOf, type Names, UNKNOWN } from '../../core/dashboard/names.ts';
import { workloadKey } from '../../core/dashboard/workload.ts';
import { groupBy } from '../../core/lists.ts';
import { defaultPrices, priceSets } from '../../core/registry/cost.ts';
import { KINDS } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { namedResult, type Names as ResolvedNames, resolveNames } from '../../core/registry/resolve.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import { latestSweep, likenessesOfRun } from '../../store/dashboard/latest-sweep.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { tallies } from '../../store/summary/days.ts';
import type { Part } from '../../store/summary/tables.ts';

export interface NamedPart extends Part {
  names: ResolvedNames;
  model: string;
  workload: string;
  precision: string;
  results: number;
  /** How many of those Pitwall measured. */
  own: number;
  latest: string | null;
}

/** Every chart is of tokens, which compute and image results do not have. */
export async function partsOf(store: Store, registry: Registry): Promise<NamedPart[]> {
  const charted = (await tallies(store)).filter(({ kind, status }) => status === 'ok' && !isTimedKind(kind));
  return charted.map(({ config, config_id, kind, isl, osl, method, results, own, date }) => {
    const names = resolveNames({ ...config, model_raw: config.model_raw || null }, registry);
    const model = modelOf({ ...names, model_prefix: config.model_prefix });
    const [workload, precision] = [workloadKey({ isl, osl, method }), names.precision ?? UNKNOWN];
    return { config_id, kind, isl, osl, method, results, own, latest: date || null, names, model, workload, precision };
  });
}

const countOf = (parts: NamedPart[]): number => parts.reduce((sum, { results }) => sum + results, 0);

function sliceOf(parts: NamedPart[]): Slice {
  const { kind, model, workload, isl, osl } = parts[0] as NamedPart;
  const precisions = [...groupBy(parts, ({ precision }) => precision)].map(([key, some]) => [key, countOf(some)]);
  const own = parts.reduce((sum, part) => sum + part.own, 0);
  const dates = parts.flatMap(({ latest }) => latest ?? []).sort();
  const counts = { precisions: Object.fromEntries(precisions), own, imported: countOf(parts) - own };
  const ofTools = parts.filter(({ method }) => !method.startsWith('inferencex'));
  const from_tools = ofTools.reduce((sum, part) => sum + part.results - part.own, 0);
  return {
    kind,
    model,
    workload,
    isl,
    osl,
    ...counts,
    ...(from_tools > 0 && { from_tools }),
    latest: dates.at(-1) ?? null,
  };
}

export async function readCatalog(store: Store): Promise<Catalog> {
  const registry = await loadRegistry(store);
  const slices = groupBy(await partsOf(store, registry), ({ kind, model, workload }) => `${kind} ${workload} ${model}`);
  const run_id = await latestSweep(store);
  const swept = (run_id === null ? [] : await likenessesOfRun(store, run_id)).map((raw) => namedResult(raw, registry));
  const series = collect(swept, registry).series.map(({ ownership: _, ...rest }) => rest);
  return { slices: [...slices.values()].map(sliceOf), latest_sweep: run_id === null ? null : { run_id, series } };
}

export function namesOf(registry: Registry): Names {
  const entries = Object.fromEntries(KINDS.map((kind) => [kind, Object.fromEntries(registry.entries[kind])]));
  return {
    entries: entries as Names['entries'],
    price_sets: priceSets(registry.entries),
    default_prices: defaultPrices(registry),
  };
}
