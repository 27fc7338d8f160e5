// An import's own record: its sources, and the rows that undoing it will need.
import { hash } from 'node:crypto';
import { chunksOf } from '../../core/lists.ts';
import type { Source } from '../../core/result.ts';
import type { ChangesTable, ImportsTable, Store } from '../schema.ts';

/** For one file's transaction. In a dry run `store` is a scratch one, and `base` the user's, which is only read. */
export class Journal {
  readonly store: Store;
  readonly base: Store | null;
  readonly #record: ImportsTable;
  readonly #sources = new Map<string, Source>();
  #isRecorded = false;

  constructor(store: Store, base: Store | null, record: ImportsTable) {
    this.store = store;
    this.base = base;
    this.#record = record;
  }

  /** A source is stored with the first row that points to it. Its id opens with its import's. */
  sourceId(source: Source | null): string | null {
    if (source === null) return null;
    const id = `${this.#record.id}-${hash('sha256', JSON.stringify(source)).slice(0, 16)}`;
    this.#sources.set(id, source);
    return id;
  }

  /** An import that changes nothing leaves no record. */
  async prepare(sourceIds: (string | null)[]): Promise<void> {
    if (!this.#isRecorded) {
      const insert = this.store.insertInto('imports').values(this.#record);
      await insert.onConflict((conflict) => conflict.doNothing()).execute();
      this.#isRecorded = true;
    }
    for (const id of new Set(sourceIds)) {
      const source = id && this.#sources.get(id);
      if (!source) continue;
      const row = { id, import_id: this.#record.id, source: JSON.stringify(source) };
      await this.store
        .insertInto('sources')
        .values(row)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
      this.#sources.delete(id);
    }
  }

  /** Keeps rows as they are now, unless this import wrote them itself. */
  async remember(table: 'results' | 'attachments', ids: string[]): Promise<void> {
    await this.prepare([]);
    for (const some of chunksOf(ids)) {
      const rows = await this.store.selectFrom(table).selectAll().where('id', 'in', some).execute();
      const changes = rows
        .map((row) => ({ row, earlier: row.source_id?.split('-')[0] ?? null }))
        .filter(({ earlier }) => earlier !== this.#record.id)
        .map(({ row, earlier }) => ({
          import_id: this.#record.id,
          table_name: table,
          row_id: row.id,
          run_id: row.run_id,
          earlier_id: earlier,
          previous: JSON.stringify(row),
        }));
      if (changes.length === 0) continue;
      await this.store
        .insertInto('changes')
        .values(changes)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }

  /** For rows that point to no source. */
  async rememberAs(
    table_name: ChangesTable['table_name'],
    row_id: string,
    before: unknown,
    runId: string | null = null,
  ): Promise<void> {
    await this.prepare([]);
    const change = {
      import_id: this.#record.id,
      table_name,
      row_id,
      run_id: table_name === 'runs' || table_name === 'telemetry' ? row_id : runId,
      earlier_id: null,
      previous: JSON.stringify(before),
    };
    await this.store
      .insertInto('changes')
      .values(change)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }

  /** Adds a file's counts to its import's. */
  async count({ added, changed, attachments }: Pick<ImportsTable, 'added' | 'changed' | 'attachments'>): Promise<void> {
    await this.store
      .updateTable('imports')
      .set((eb) => ({
        added: eb('added', '+', added),
        changed: eb('changed', '+', changed),
        attachments: eb('attachments', '+', attachments),
      }))
      .where('id', '=', this.#record.id)
      .execute();
  }
}
