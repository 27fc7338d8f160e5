import { chunksOf } from '../../core/lists.ts';
import type { RequestRecord } from '../../core/result.ts';
import type { Journal } from './journal.ts';

/** The records that come with another Pitwall's results. */
export class RequestLedger {
  readonly #journal: Journal;
  /** The results whose records this file is adding. */
  readonly #recording = new Set<string>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  /** Only to a stored result that had none when the first of them came. */
  async add(result_id: string, records: [number, RequestRecord][]): Promise<void> {
    if (!this.#journal.base && records[0]?.[0] === 0) {
      const bare = this.#journal.store
        .selectFrom('results')
        .select('id')
        .where('id', '=', result_id)
        .where((eb) =>
          eb.not(eb.exists(eb.selectFrom('requests').select('position').where('result_id', '=', result_id))),
        );
      if (await bare.executeTakeFirst()) {
        await this.#journal.rememberAs('requests', result_id, []);
        this.#recording.add(result_id);
      } else this.#recording.delete(result_id);
    }
    if (!this.#recording.has(result_id)) return;
    for (const some of chunksOf(records)) {
      const rows = some.map(([position, record]) => ({ result_id, position, record: JSON.stringify(record) }));
      await this.#journal.store
        .insertInto('requests')
        .values(rows)
        .onConflict((conflict) => conflict.doNothing())
        .execute();
    }
  }
}
