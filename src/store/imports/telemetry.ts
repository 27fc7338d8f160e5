import type { RunTelemetry } from '../../core/telemetry/timeline.ts';
import { addTelemetry } from '../telemetry.ts';
import type { Journal } from './journal.ts';

/** The samples and spans that come with another Pitwall's runs. */
export class TelemetryLedger {
  readonly #journal: Journal;
  /** For each run, the time of its last stored row of each kind and lane before this file. */
  readonly #ends = new Map<string, Map<string, number>>();
  readonly #remembered = new Set<string>();

  constructor(journal: Journal) {
    this.#journal = journal;
  }

  async #endsOf(runId: string): Promise<Map<string, number>> {
    const rows = await this.#journal.store
      .selectFrom('telemetry')
      .select((eb) => ['kind', 'lane', eb.fn.max('at').as('last')])
      .where('run_id', '=', runId)
      .groupBy(['kind', 'lane'])
      .execute();
    return new Map(rows.map(({ kind, lane, last }) => [`${kind} ${lane}`, last]));
  }

  /** Only what is later than all that is stored, as from a plan that has been resumed since its last export. */
  async add(runId: string, given: RunTelemetry): Promise<void> {
    const { store, base } = this.#journal;
    if (base) return;
    const ends = this.#ends.get(runId) ?? (await this.#endsOf(runId));
    this.#ends.set(runId, ends);
    const samples = given.samples.filter(({ at, machine = 0 }) => at > (ends.get(`sample ${machine}`) ?? -Infinity));
    const spans = given.spans.filter(({ from, lane }) => from > (ends.get(`span ${lane}`) ?? -Infinity));
    if (samples.length + spans.length === 0) return;
    if (!this.#remembered.has(runId)) {
      const before = await store.selectFrom('telemetry').selectAll().where('run_id', '=', runId).execute();
      await this.#journal.rememberAs('telemetry', runId, before);
      this.#remembered.add(runId);
    }
    await addTelemetry(store, runId, { samples, spans });
  }
}
