// What has been imported, from where, and how much of it there is.
import type { PastImport } from '../../core/data/imports.ts';
import { groupBy } from '../../core/lists.ts';
import type { Source } from '../../core/result.ts';
import { orderedBy } from '../order.ts';
import type { ConfigsTable, Store } from '../schema.ts';
import { listImports } from './imports.ts';

const MOST_RUN_URLS = 5;

async function sourcesOf(store: Store): Promise<(Source & { id: string; import_id: string })[]> {
  const rows = await store.selectFrom('sources').select(['id', 'import_id', 'source']).orderBy('id').execute();
  return rows.map(({ source, ...ids }) => ({ ...JSON.parse(source), ...ids }));
}

const distinct = (sources: Source[], field: 'credit' | 'file' | 'url'): string[] =>
  [...new Set(sources.flatMap((source) => source[field] ?? []))].sort();

/** Newest first. */
export async function pastImports(store: Store): Promise<PastImport[]> {
  const byImport = groupBy(await sourcesOf(store), ({ import_id }) => import_id);
  return (await listImports(store)).map((record) => {
    const sources = byImport.get(record.id) ?? [];
    const urls = distinct(sources, 'url').reverse();
    const runs = { run_urls: urls.slice(0, MOST_RUN_URLS), runs: urls.length };
    return { ...record, credits: distinct(sources, 'credit'), files: distinct(sources, 'file').length, ...runs };
  });
}

export interface DayCount {
  config: ConfigsTable;
  date: string | null;
  /** Pitwall measured them. */
  is_own: boolean;
  credit: string | null;
  results: number;
}

export async function countsByDay(store: Store): Promise<DayCount[]> {
  const columns = ['config_id', 'date', 'runs.kind', 'source_id'] as const;
  const rows = await store
    .selectFrom('results')
    .innerJoin('runs', 'runs.id', 'run_id')
    .select(columns)
    .select(({ fn }) => fn.countAll().as('results'))
    .groupBy(columns)
    .$call(orderedBy(columns))
    .execute();
  // Read second, so that an import meanwhile leaves no row without its configuration.
  const configs = new Map((await store.selectFrom('configs').selectAll().execute()).map((one) => [one.id, one]));
  const credits = new Map((await sourcesOf(store)).map(({ id, credit }) => [id, credit]));
  return rows.flatMap(({ config_id, date, kind, source_id, results }) => {
    const credit = credits.get(source_id ?? '') ?? null;
    const config = configs.get(config_id);
    return config
      ? [{ config, date: date || null, is_own: kind !== 'imported', credit, results: Number(results) }]
      : [];
  });
}

export async function countsByLengths(
  store: Store,
): Promise<{ isl: number | null; osl: number | null; results: number }[]> {
  const rows = await store
    .selectFrom('results')
    .select(({ fn }) => ['isl', 'osl', fn.countAll().as('results')])
    .groupBy(['isl', 'osl'])
    .$call(orderedBy(['isl', 'osl']))
    .execute();
  return rows.map((row) => ({ ...row, results: Number(row.results) }));
}
