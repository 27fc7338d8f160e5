// Which results a reader asked for.
import { type RawBuilder, sql } from 'kysely';
import { fold, type Registry } from '../core/registry/registry.ts';
import { NAMED_FIELDS, type NamedField, resolveNames } from '../core/registry/resolve.ts';
import { ofMachine } from './machine-filter.ts';
import { type JoinedRow, selectResults } from './result-rows.ts';
import type { Store } from './schema.ts';

export interface ResultFilter extends Partial<Record<NamedField, string>> {
  runId?: string;
  /** Only the results with these ids. It takes the place of any names. */
  ids?: ReadonlySet<string>;
  kind?: string;
  /** A machine's name or id. */
  machine?: string;
  sequence?: string;
  /** The price set and tier to work costs out by. They leave no result out. */
  prices?: string;
  tier?: string;
}

/** Well within both databases' limits on a statement's parameters. */
const MOST_LISTED = 2000;

/** Names are matched here and not in SQL, whose idea of letter case differs between databases. */
async function matchingConfigs(store: Store, filter: ResultFilter, registry: Registry): Promise<string[] | null> {
  const wanted = NAMED_FIELDS.flatMap((field) => {
    const name = filter[field];
    return name ? [{ field, names: [fold(name), registry.keyOf(field === 'hardware' ? 'gpu' : field, name)] }] : [];
  });
  if (wanted.length === 0) return null;
  const configs = await store.selectFrom('configs').selectAll().execute();
  return configs
    .filter((config) => {
      const resolved = resolveNames(config, registry);
      return wanted.every(({ field, names }) =>
        [resolved[field], config[`${field}_raw`], field === 'model' && config.model_prefix].some(
          (name) => name && names.includes(fold(name)),
        ),
      );
    })
    .map(({ id }) => id);
}

export interface Filtered {
  query: ReturnType<typeof selectResults>;
  /** For what is too long to list in a statement: the caller keeps only the rows that pass. */
  sieve: ((row: JoinedRow) => boolean) | null;
}

/** The same value, which no index can be chosen for. */
const unindexed = (column: string): RawBuilder<string> => sql`${sql.ref(column)} || ''`;

/** A run's own index is in no order, so each page sorts all of the run. Past this size, passing all results once is less work. */
export const LARGE_RUN = 30_000;

async function ofRun(store: Store, id: string): Promise<Filtered['query']> {
  const own = store.selectFrom('results').where('run_id', '=', id);
  const isLarge = await own.select('run_id').offset(LARGE_RUN).limit(1).executeTakeFirst();
  return selectResults(store).where(isLarge ? unindexed('run_id') : 'run_id', '=', id);
}

export async function filtered(store: Store, filter: ResultFilter, registry: Registry): Promise<Filtered> {
  let query = filter.runId ? await ofRun(store, filter.runId) : selectResults(store);
  if (filter.kind) query = query.where('kind', '=', fold(filter.kind));
  if (filter.machine) query = query.where(await ofMachine(store, filter.machine));
  if (filter.sequence) {
    const { isl, osl } = registry.lengthsNamed(filter.sequence);
    query = query.where('isl', '=', isl).where('osl', '=', osl);
  }
  const configs = filter.ids ? null : await matchingConfigs(store, filter, registry);
  const wanted = filter.ids ?? (configs && new Set(configs));
  const column = filter.ids ? 'id' : 'config_id';
  if (!wanted) return { query, sieve: null };
  if (wanted.size > MOST_LISTED) return { query, sieve: (row) => wanted.has(row[column]) };
  // Otherwise each run of an export would be looked for among all results of these configurations.
  const listed = filter.ids ? 'results.id' : filter.runId ? unindexed('config_id') : 'config_id';
  // PostgreSQL refuses an empty list, and no id is empty.
  return { query: query.where(listed, 'in', wanted.size > 0 ? [...wanted] : ['']), sieve: null };
}
