import { chunksOf } from '../../core/lists.ts';
import type { RawResult } from '../../core/result.ts';
import { oldestFirst } from '../order.ts';
import { configOf, rawResultOf, rowOf, selectResults } from '../result-rows.ts';
import type { ResultsTable, Store } from '../schema.ts';
import { insertMany } from './bulk.ts';
import type { Journal } from './journal.ts';

/** A result, and the row of `sources` that it points to. */
export interface Kept {
  result: RawResult;
  sourceId: string | null;
  /** Its metrics as JSON, while `result.metrics` is empty. */
  packed?: string;
}

const NO_METRICS = Object.freeze({});

/** While a row waits for its batch, one string costs the garbage collector far less than dozens of numbers. */
export function pack(kept: Kept): void {
  kept.packed = JSON.stringify(kept.result.metrics);
  kept.result.metrics = NO_METRICS;
}

export function unpack(kept: Kept): void {
  if (kept.packed !== undefined) kept.result.metrics = JSON.parse(kept.packed);
  kept.packed = undefined;
}

/** The first result of an identity has that as its id, and any others add to it after a hyphen. */
export const identityIn = (id: string): string => (id.includes('-') ? id.slice(0, id.indexOf('-')) : id);

async function findResults(store: Store, identities: string[], found: Map<string, Kept[]>): Promise<void> {
  const anyVariant = await store
    .selectFrom('results')
    .select('id')
    .where('variant_of', 'is not', null)
    .limit(1)
    .execute();
  for (const some of chunksOf(identities)) {
    for (const column of anyVariant.length > 0 ? (['results.id', 'variant_of'] as const) : (['results.id'] as const)) {
      const rows = await selectResults(store).where(column, 'in', some).execute();
      for (const row of column === 'variant_of' ? oldestFirst(rows) : rows) {
        const identity = row.variant_of ?? row.id;
        if (!found.has(identity)) found.set(identity, []);
        found
          .get(identity)
          ?.push({ result: rawResultOf({ ...row, metrics: '{}' }), sourceId: row.source_id, packed: row.metrics });
      }
    }
  }
}

/** Finds and writes the results of one file. */
export class ResultLedger {
  readonly #journal: Journal;
  readonly #configs = new Map<string, string>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** By identity. */
  async find(identities: string[]): Promise<Map<string, Kept[]>> {
    const found = new Map<string, Kept[]>();
    await findResults(this.#journal.store, identities, found);
    if (!this.#journal.base) return found;
    const theirs = new Map<string, Kept[]>();
    await findResults(
      this.#journal.base,
      identities.filter((identity) => !found.has(identity)),
      theirs,
    );
    const copies = [...theirs.values()]
      .flat()
      .map((kept) => ({ ...kept, sourceId: this.#journal.sourceId(kept.result.source) }));
    await this.add(copies);
    return new Map([...found, ...theirs]);
  }

  async #rowsOf(kept: Kept[]): Promise<ResultsTable[]> {
    await this.#journal.prepare(kept.map(({ sourceId }) => sourceId));
    const rows: ResultsTable[] = [];
    for (const { result: one, sourceId, packed } of kept) {
      const names = `${one.model_raw ?? ''}\0${one.model_prefix ?? ''}\0${one.hardware_raw ?? ''}\0${one.framework_raw ?? ''}\0${one.precision_raw ?? ''}\0${one.spec_method ?? ''}\0${one.disagg}`;
      if (!this.#configs.has(names)) {
        const config = configOf(one);
        await this.#journal.store
          .insertInto('configs')
          .values(config)
          .onConflict((conflict) => conflict.doNothing())
          .execute();
        this.#configs.set(names, config.id);
      }
      rows.push(rowOf(one, this.#configs.get(names) as string, sourceId, packed));
    }
    return rows;
  }

  async add(kept: Kept[]): Promise<void> {
    if (kept.length > 0) await insertMany(this.#journal.store, 'results', await this.#rowsOf(kept));
  }

  /** In place, since their records point to them. */
  async change(kept: Kept[]): Promise<void> {
    if (kept.length === 0) return;
    await this.#journal.remember(
      'results',
      kept.map(({ result }) => result.id),
    );
    for (const row of await this.#rowsOf(kept)) {
      await this.#journal.store.updateTable('results').set(row).where('id', '=', row.id).execute();
    }
  }

  async remove(ids: string[]): Promise<void> {
    if (ids.length === 0) return;
    await this.#journal.remember('results', ids);
    for (const some of chunksOf(ids)) await this.#journal.store.deleteFrom('results').where('id', 'in', some).execute();
  }

  async dropRequests(id: string): Promise<void> {
    await this.#journal.rememberAs(
      'requests',
      id,
      await this.#journal.store.selectFrom('requests').selectAll().where('result_id', '=', id).execute(),
    );
    await this.#journal.store.deleteFrom('requests').where('result_id', '=', id).execute();
  }
}
