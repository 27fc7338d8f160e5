// What one connected machine last said of its engines, and the asking for more.
import type { Caller } from '../../agent/link/caller.ts';
import type { EngineInfo } from '../../core/catalog.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { ADVERT_BYTES, ADVERTISE } from '../../core/fleet/protocol.ts';
import type { Problem } from '../../core/machine.ts';
import { oneLine } from '../../core/text.ts';

/** An agent gives each of its engines less than this. */
const GIVE_UP_MS = 30_000;

export class Adverts {
  /** Null until it has first answered on this link. */
  engines: EngineInfo[] | null = null;
  /** Why those may be out of date. */
  problem: Problem | null = null;
  readonly #link: Caller;
  readonly #onChange: () => void;
  #asking: Promise<void> | null = null;
  #queued: Promise<void> | null = null;
  #isLate = false;

  constructor(link: Caller, onChange: () => void) {
    this.#link = link;
    this.#onChange = onChange;
  }

  /** Never rejects. A machine that has missed one deadline is not waited for again until it has answered. */
  async refresh(patienceMs: number | null): Promise<void> {
    if (this.#isLate && this.#asking) return;
    const answered = this.#askAfresh();
    if (patienceMs === null || this.#isLate) return patienceMs === null ? answered : undefined;
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<true>((resolve) => {
      timer = setTimeout(resolve, patienceMs, true);
    });
    if (await Promise.race([answered, late])) this.#fail('it is slow to answer', true);
    clearTimeout(timer);
  }

  /** An answer that is on its way may have been found before what the asker has just done. */
  #askAfresh(): Promise<void> {
    if (!this.#asking) {
      this.#asking = this.#ask().finally(() => {
        this.#asking = null;
      });
      return this.#asking;
    }
    this.#queued ??= this.#asking.then(() => {
      this.#queued = null;
      return this.#asking ?? this.#askAfresh();
    });
    return this.#queued;
  }

  async #ask(): Promise<void> {
    const signal = AbortSignal.timeout(GIVE_UP_MS);
    try {
      const engines = await this.#link.call(ADVERTISE, null, { signal });
      const json = JSON.stringify(engines);
      if (json.length > ADVERT_BYTES) throw new PitwallError('usage', 'its list is too long');
      const isNew = json !== JSON.stringify(this.engines);
      [this.engines, this.problem, this.#isLate] = [engines, null, false];
      if (isNew) this.#onChange();
    } catch (error) {
      this.#fail(signal.aborted ? 'it does not answer' : oneLine(messageOf(error), 200), signal.aborted);
    }
  }

  #fail(why: string, isLate: boolean): void {
    const message = `Its engines are shown as they last were (${why}). If this lasts, run \`pitwall doctor\` on it.`;
    this.problem = { code: 'no_answer', severity: 'warning', message };
    this.#isLate = isLate;
  }
}
