// Results of kind `eval`, failed ones too.

import type { Result } from '../../core/result.ts';
import { oldestFirst } from '../order.ts';
import { type JoinedRow, selectResults } from '../result-rows.ts';
import type { ConfigsTable, Store } from '../schema.ts';

export interface EvalTally {
  config: ConfigsTable;
  setup: Result['setup'];
  evals: number;
}

/** The task is inside `setup`, which the two databases have no common way to open. */
export async function evalTallies(store: Store): Promise<EvalTally[]> {
  const rows = await store
    .selectFrom('results')
    .innerJoin('configs', 'configs.id', 'results.config_id')
    .selectAll('configs')
    .select(({ fn }) => ['setup', fn.countAll().as('evals')])
    // Naming every configuration lets the index find evals among many sweeps.
    .where('config_id', 'in', store.selectFrom('configs').select('configs.id'))
    .where('kind', '=', 'eval')
    .groupBy(['configs.id', 'setup'])
    .orderBy('configs.id')
    .orderBy('setup')
    .execute();
  return rows.map(({ setup, evals, ...config }) => ({ config, setup: JSON.parse(setup), evals: Number(evals) }));
}

export function evalRowsOf(store: Store, configId: string): Promise<JoinedRow[]> {
  return selectResults(store).where('config_id', '=', configId).where('kind', '=', 'eval').execute().then(oldestFirst);
}
