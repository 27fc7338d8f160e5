import type { StoredRecord } from '../core/events.ts';
import { type Frontiers, frontiersOf as frontiersAmong } from '../core/pareto.ts';
import { choosePrices } from '../core/registry/cost.ts';
import type { Registry } from '../core/registry/registry.ts';
import { type Names, resolveNames, resolveResult } from '../core/registry/resolve.ts';
import type { RawResult, Result } from '../core/result.ts';
import { type Page, pageOf, readCursor } from './cursor.ts';
import { orderedBy } from './order.ts';
import { insertPicture, type Pictures } from './pictures.ts';
import { loadRegistry } from './registry.ts';
import { filtered, type ResultFilter } from './result-filter.ts';
import { configOf, type JoinedRow, rawResultOf, rowOf, selectResults } from './result-rows.ts';
import type { Store } from './schema.ts';
import { settle } from './summary/settle.ts';

export type { ResultFilter };

/** Read at a time when rows are matched here, and not by the database. */
const SIFTED_ROWS = 1000;

/** Keeps a statement's parameters within both databases' limits. */
const INSERT_BATCH = 500;

type Pieces = AsyncIterable<readonly StoredRecord[]> | Iterable<readonly StoredRecord[]>;

/** Call it inside a transaction. */
export async function insertResult(
  store: Store,
  result: RawResult,
  pieces: Pieces,
  pictures: Pictures = [],
): Promise<void> {
  const config = configOf(result);
  await store
    .insertInto('configs')
    .values(config)
    .onConflict((conflict) => conflict.doNothing())
    .execute();
  await store
    .insertInto('results')
    .values(rowOf(result, config.id, null))
    .execute();
  for await (const records of pieces) {
    for (let start = 0; start < records.length; start += INSERT_BATCH) {
      const rows = records
        .slice(start, start + INSERT_BATCH)
        .map(({ position, json }) => ({ result_id: result.id, position, record: json }));
      await store.insertInto('requests').values(rows).execute();
    }
  }
  for await (const picture of pictures) await insertPicture(store, result.id, picture);
  await settle(store);
}

/** A result, its records and its pictures are stored whole or not at all. */
export function saveResult(store: Store, result: RawResult, pieces: Pieces, pictures?: Pictures): Promise<void> {
  return store.transaction().execute((transaction) => insertResult(transaction, result, pieces, pictures));
}

export async function resultsOfLane(store: Store, runId: string, lane: number): Promise<RawResult[]> {
  const query = selectResults(store).where('run_id', '=', runId).where('lane', '=', lane);
  return (await query.$call(orderedBy(['concurrency', 'isl', 'rate', 'results.id'])).execute()).map((row) =>
    rawResultOf(row),
  );
}

export async function setFlags(store: Store, { id, flags }: RawResult): Promise<void> {
  await store
    .updateTable('results')
    .set({ flags: JSON.stringify(flags) })
    .where('id', '=', id)
    .execute();
  await settle(store);
}

/** Records and all. */
export async function deleteResult(store: Store, id: string): Promise<void> {
  await store.deleteFrom('results').where('id', '=', id).execute();
  await settle(store);
}

/** Names are resolved once for each configuration. */
export function resultsOf(rows: JoinedRow[], registry: Registry, prices = choosePrices(registry)): Result[] {
  const known = new Map<string, Names>();
  return rows.map((row) => {
    const raw = rawResultOf(row);
    const names = known.get(row.config_id) ?? resolveNames(raw, registry);
    known.set(row.config_id, names);
    return resolveResult(raw, registry, names, prices);
  });
}

/** In the order of their specs: by lane, then by length and load. */
export async function resultsOfRuns(store: Store, runIds: readonly string[]): Promise<Result[]> {
  if (runIds.length === 0) return [];
  const rows = await selectResults(store)
    .where('run_id', 'in', runIds)
    .$call(orderedBy(['lane', 'isl', 'concurrency', 'rate', 'osl', 'results.id']))
    .execute();
  return resultsOf(rows, await loadRegistry(store));
}

/** Reads pages of results, all under one reading of the registry. */
async function pageReader(
  store: Store,
  filter: ResultFilter,
): Promise<(limit: number, cursor?: string) => Promise<Page<Result>>> {
  const registry = await loadRegistry(store);
  const prices = choosePrices(registry, filter);
  const { query, sieve } = await filtered(store, filter, registry);

  return async (limit, cursor) => {
    const rows: JoinedRow[] = [];
    let after = cursor ? readCursor(cursor) : null;
    const size = sieve ? Math.max(limit + 1, SIFTED_ROWS) : limit + 1;
    while (rows.length <= limit) {
      const from = after;
      const rest = from ? query.where((eb) => eb(eb.refTuple('date', 'results.id'), '>', eb.tuple(...from))) : query;
      const some = await rest.orderBy('date').orderBy('results.id').limit(size).execute();
      rows.push(...(sieve ? some.filter(sieve) : some));
      const last = some[size - 1];
      if (!last) break;
      after = [last.date, last.id];
    }
    const page = pageOf(rows, limit, (row) => [row.date, row.id]);
    return { ...page, items: resultsOf(page.items, registry, prices) };
  };
}

/** By date and then id. */
export async function listResults(
  store: Store,
  filter: ResultFilter,
  limit: number,
  cursor?: string,
): Promise<Page<Result>> {
  return (await pageReader(store, filter))(limit, cursor);
}

/** Every result that matches, a page at a time, so that memory does not grow with the store. */
export async function* streamResults(store: Store, filter: ResultFilter): AsyncGenerator<Result> {
  const read = await pageReader(store, filter);
  let cursor: string | undefined;
  do {
    const page = await read(1000, cursor);
    yield* page.items;
    cursor = page.next ?? undefined;
  } while (cursor);
}

/** Pools every run that matches. */
export function frontiersOf(store: Store, filter: ResultFilter): Promise<Frontiers> {
  return frontiersAmong(streamResults(store, filter));
}
