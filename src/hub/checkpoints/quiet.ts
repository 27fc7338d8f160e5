// Keeps transfers and hashing away from any host that is being timed.
import { setTimeout as sleep } from 'node:timers/promises';
import type { ModelStep } from '../../core/fleet/models.ts';
import { machineId } from '../../machine/identity.ts';
import { thisSystem } from '../../machine/system.ts';
import { isTimingHere } from '../../machine/timing-mark.ts';
import type { Member } from '../../services/machines/members.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { hostOf, isHostTimed } from '../fleet/hosts.ts';

const POLL_MS = 250;

export const WAITING: ModelStep = { detail: 'Waiting for a run to end', progress: null };

export const GAVE_WAY = Symbol('gave way to a run');

interface Stint {
  hosts: readonly string[];
  stop: AbortController;
  ended: Promise<unknown>;
}

interface Chore<T> {
  /** Those whose hosts it would slow. */
  on: readonly (Member | 'hub')[];
  signal: AbortSignal;
  onWait(): void;
  /** It must go on from where it was when called again, and settle only once all its work has stopped. */
  work(signal: AbortSignal): Promise<T | typeof GAVE_WAY>;
}

export class Quiet {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly #stints = new Set<Stint>();
  #hubHost: string | undefined;

  constructor(store: Store, fleet: Fleet) {
    this.#store = store;
    this.#fleet = fleet;
    this.#hubHost = fleet.own?.id;
    fleet.quieteners.push(async (member) => {
      const inTheWay = [...this.#stints].filter(({ hosts }) => hosts.includes(hostOf(member)));
      for (const { stop } of inTheWay) stop.abort();
      await Promise.allSettled(inTheWay.map(({ ended }) => ended));
    });
  }

  /** Does a chore between runs, however many come. */
  async do<T>(chore: Chore<T>): Promise<T> {
    this.#hubHost ??= await machineId(thisSystem);
    const hubHost = this.#hubHost;
    const hosts = chore.on.map((one) => (one === 'hub' ? hubHost : hostOf(one)));
    for (;;) {
      chore.signal.throwIfAborted();
      const stop = new AbortController();
      // It is listed before it looks, so a run that starts meanwhile stops it.
      const stint = { hosts, stop, ended: this.#attempt(chore, hosts, stop) };
      this.#stints.add(stint);
      const outcome = await stint.ended.finally(() => this.#stints.delete(stint));
      if (outcome !== GAVE_WAY) return outcome;
      chore.onWait();
      await sleep(POLL_MS, undefined, { signal: chore.signal, ref: false });
    }
  }

  async #attempt<T>(
    { signal, work }: Chore<T>,
    hosts: readonly string[],
    stop: AbortController,
  ): Promise<T | typeof GAVE_WAY> {
    if ((await this.#isTimed(hosts)) || stop.signal.aborted) return GAVE_WAY;
    // The hub's own runs ask before they start. One from the command line does not, and has to be noticed.
    const look = async (): Promise<void> => ((await this.#isTimed(hosts)) ? stop.abort() : undefined);
    const watch = setInterval(() => void look().catch(() => {}), POLL_MS).unref();
    try {
      return await work(AbortSignal.any([signal, stop.signal]));
    } catch (error) {
      if (stop.signal.aborted) return GAVE_WAY;
      throw error;
    } finally {
      clearInterval(watch);
    }
  }

  async #isTimed(hosts: readonly string[]): Promise<boolean> {
    if (hosts.some((host) => host === this.#hubHost) && (await isTimingHere())) return true;
    return (await Promise.all(hosts.map((host) => isHostTimed(this.#store, this.#fleet, host)))).includes(true);
  }
}
