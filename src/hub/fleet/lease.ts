// Of the hubs that share a PostgreSQL store, one runs the fleet: it alone takes agents, dials, and starts or resumes
// runs. The rest show results. None takes over by itself, since the agents would go on looking for the first.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { type FleetHub, lastFleetHub, lockFleet, noteFleetHub } from '../../store/fleet-lock.ts';
import { type Hold, isReadOnly, kindOf } from '../../store/kind.ts';
import { memberAddresses } from '../../store/members.ts';
import { failFleetRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';

const REVIEW_MS = 1000;

const READ_ONLY =
  'This hub only shows results, since it was given DATABASE_READONLY_URL alone. Use the hub that runs the fleet.';
const UNCLAIMED = 'No hub runs the fleet yet. This one will once an agent joins it.';

const elsewhere = ({ host }: FleetHub): string =>
  `This hub does not run the fleet: another on the same database does, on ${oneLine(host, 80)}. Use that hub, or stop it and start this one again.`;

export interface Terms {
  /** Of its data folder. */
  id: string;
  /** It runs jobs on its own machine. */
  hasMachine: boolean;
  /** It takes the fleet as it starts, even from a hub that had it and has stopped. */
  isEager: boolean;
  /** Finishes before any agent is let in. */
  onTaken(): Promise<void>;
  onLost(): Promise<void>;
}

export class Lease {
  /** Why this hub does not run the fleet. Null while it does. */
  absence: string | null = null;
  readonly #store: Store;
  readonly #instance = randomUUID();
  #terms: Terms | null = null;
  #hold: Hold | null = null;
  #turn: Promise<unknown> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;

  constructor(store: Store) {
    this.#store = store;
  }

  get isHeld(): boolean {
    return this.absence === null;
  }

  async begin(terms: Terms): Promise<void> {
    if (kindOf(this.#store) === 'sqlite') return terms.onTaken();
    this.absence = isReadOnly(this.#store) ? READ_ONLY : UNCLAIMED;
    if (isReadOnly(this.#store)) return;
    this.#terms = terms;
    // On a full disk, say, it can still show results.
    await this.#inTurn(() => this.#review(terms.isEager)).catch((error: unknown) => {
      this.absence = messageOf(error);
    });
    this.#reviewLater();
  }

  /** For an agent or an admin who has come to this hub for the fleet. Takes it if it is free, and otherwise throws. */
  async require(): Promise<void> {
    if (!this.isHeld) await this.#inTurn(() => this.#review(true));
    this.refuseUnlessHeld();
  }

  /** Null while it runs the fleet. */
  get refusal(): PitwallError | null {
    return this.absence === null
      ? null
      : new PitwallError(isReadOnly(this.#store) ? 'forbidden' : 'busy', this.absence);
  }

  refuseUnlessHeld(): void {
    const { refusal } = this;
    if (refusal) throw refusal;
  }

  async end(): Promise<void> {
    this.#terms = null;
    clearTimeout(this.#timer);
    await this.#inTurn(async () => this.#hold?.release());
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  /** While the server is away the fleet stays as it is, and the lock is taken again once it is back. */
  #reviewLater(): void {
    const again = (): void => this.#reviewLater();
    const review = (): unknown => this.#inTurn(() => this.#review(false)).then(again, again);
    if (this.#terms) this.#timer = setTimeout(review, REVIEW_MS).unref();
  }

  async #isDue(last: FleetHub | null, { id, hasMachine }: Terms): Promise<boolean> {
    return last ? last.id === id : hasMachine || (await memberAddresses(this.#store)).size > 0;
  }

  async #review(isAsked: boolean): Promise<void> {
    const [store, terms] = [this.#store, this.#terms];
    if (!terms || (await this.#hold?.isKept())) return;
    const last = await lastFleetHub(store);
    const isStillOurs = this.isHeld && (last === null || last.instance === this.#instance);
    if (!isStillOurs) {
      const wasHeld = this.isHeld;
      this.absence = last ? elsewhere(last) : UNCLAIMED;
      if (wasHeld) return terms.onLost();
    }
    this.#hold = isStillOurs || isAsked || (await this.#isDue(last, terms)) ? await lockFleet(store) : null;
    if (!this.#hold || isStillOurs) return;
    try {
      await noteFleetHub(store, { id: terms.id, instance: this.#instance, host: hostname() });
      await failFleetRuns(store);
      await terms.onTaken();
      this.absence = null;
    } catch (error) {
      await this.#hold.release();
      throw error;
    }
  }
}
