// What has been imported, from where, and how much of it there is.
import type { PastImport } from '../../core/data/imports.ts';
import { groupBy } from '../../core/lists.ts';
import type { Source } from '../../core/result.ts';
import type { ConfigsTable, Store } from '../schema.ts';
import { summaryOf } from '../summary/days.ts';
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

/** In no order, and with several that differ only in their counts. */
export async function countsByDay(store: Store): Promise<DayCount[]> {
  const { days } = await summaryOf(store);
  const rows = await days.select(['config_id', 'date', 'source_id', 'own', 'results']).execute();
  // Read second, so that an import meanwhile leaves no row without its configuration.
  const configs = new Map((await store.selectFrom('configs').selectAll().execute()).map((one) => [one.id, one]));
  const credits = new Map((await sourcesOf(store)).map(({ id, credit }) => [id, credit]));
  return rows.flatMap(({ config_id, date, source_id, own, results }) => {
    const credit = credits.get(source_id ?? '') ?? null;
    const config = configs.get(config_id);
    return config ? [{ config, date: date || null, is_own: own > 0, credit, results }] : [];
  });
}
