import type { Result } from '../../core/result.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { evalIds, runHeads } from '../../store/v1/rows.ts';
import { rowConfigOf } from './config.ts';
import { rowMetricsOf } from './metrics.ts';
import { by, newestFirst } from './order.ts';
import { mapResults } from './results.ts';
import { numberFor } from './rows.ts';
import { startOf } from './runs.ts';
import type { EvalRow } from './schema.ts';

/** Gives each thing the number that its site gave it, unless that is taken, as it may be with two sites in one store. */
function numbering(): (thing: string, given: unknown) => number {
  const owners = new Map<number, string>();
  return (thing, given) => {
    if (typeof given !== 'number' || (owners.get(given) ?? thing) !== thing) return numberFor(thing);
    owners.set(given, thing);
    return given;
  };
}

/** The newest day first, and then by hardware. */
export async function readEvaluations(store: Store, runId?: string): Promise<EvalRow[]> {
  const [registry, evals] = [await loadRegistry(store), await evalIds(store, runId)];
  const runs = await runHeads(
    store,
    evals.map(({ run_id }) => run_id),
  );
  const [rowId, configId] = [numbering(), numbering()];
  function evalRowOf(result: Result): EvalRow {
    const { id, details, setup, run_id, source } = result;
    const [config, run, date] = [rowConfigOf(result), runs.get(run_id), result.date as string];
    return {
      id: String(rowId(id, details.site_id)),
      config_id: configId(JSON.stringify(config), details.site_config_id),
      ...config,
      task: String(setup.task),
      date,
      conc: result.concurrency,
      metrics: rowMetricsOf(result),
      timestamp: run?.started_at.startsWith(date) ? startOf(run) : date,
      run_url: source?.url ?? null,
    };
  }
  const rows = await mapResults(
    store,
    registry,
    evals.map(({ id }) => id),
    evalRowOf,
  );
  return rows.sort(
    by<EvalRow>(
      newestFirst,
      ({ hardware }) => hardware,
      ({ id }) => Number(id),
    ),
  );
}
