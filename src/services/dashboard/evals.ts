// The evals of one model on one task, and which there are.
import { evalOf, taskOf } from '../../core/dashboard/evals/collect.ts';
import type { EvalSet, EvalSets, Evals } from '../../core/dashboard/evals/schema.ts';
import { modelOf } from '../../core/dashboard/names.ts';
import { groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { resolveNames } from '../../core/registry/resolve.ts';
import { sum } from '../../core/stats.ts';
import { runsOf } from '../../store/dashboard/curves.ts';
import { evalRowsOf, evalTallies } from '../../store/dashboard/evals.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { JoinedRow } from '../../store/result-rows.ts';
import { resultsOf } from '../../store/results.ts';
import type { Store } from '../../store/schema.ts';

async function partsOf(store: Store, registry: Registry): Promise<(EvalSet & { config_id: string })[]> {
  return (await evalTallies(store)).map(({ config, setup, evals }) => {
    const names = resolveNames({ ...config, model_raw: config.model_raw || null }, registry);
    const model = modelOf({ ...names, model_prefix: config.model_prefix });
    return { model, task: taskOf(setup), evals, config_id: config.id };
  });
}

export async function readEvalSets(store: Store): Promise<EvalSets> {
  const parts = await partsOf(store, await loadRegistry(store));
  const sets = [...groupBy(parts, ({ model, task }) => JSON.stringify([model, task])).values()].map((same) => {
    const { model, task } = same[0] as EvalSet;
    return { model, task, evals: sum(same.map(({ evals }) => evals)) };
  });
  return {
    sets: sets.sort((a, b) => b.evals - a.evals || `${a.model} ${a.task}`.localeCompare(`${b.model} ${b.task}`)),
  };
}

/** Without a set, those of every model and task. */
export async function readEvals(store: Store, set?: Pick<EvalSet, 'model' | 'task'>): Promise<Evals> {
  const registry = await loadRegistry(store);
  const parts = (await partsOf(store, registry)).filter(({ model }) => !set || model === set.model);
  const rows: JoinedRow[][] = [];
  for (const id of new Set(parts.map(({ config_id }) => config_id))) rows.push(await evalRowsOf(store, id));
  const results = resultsOf(rows.flat(), registry).filter(({ setup }) => !set || taskOf(setup) === set.task);
  return { evals: results.map(evalOf), runs: await runsOf(store, results) };
}
