import { REPORT, type Standing } from '../../core/fleet/job.ts';
import type { Caller } from '../link/caller.ts';
import { deliverAll, outboxOf } from './outbox.ts';

/** After the hub has failed to store a result, as on a full disk. */
const RETRY_MS = 10_000;

export interface Errands {
  folder: string;
  standing(): Omit<Standing, 'is_delivered'>;
  cancel(runId: string): void;
}

/** Keeps one link's hub up to date: it says where the agent stands, and delivers whatever is on the disk. */
export class Courier {
  readonly hub: Caller;
  readonly #errands: Errands;
  #outbox: string | null = null;
  #round: Promise<void> | null = null;
  #isBehind = false;
  #isStopped = false;
  #retry: NodeJS.Timeout | undefined;

  constructor(hub: Caller, errands: Errands) {
    this.hub = hub;
    this.#errands = errands;
  }

  /** Settles once the hub has all that there is, or that has failed. Never rejects. */
  catchUp(): Promise<void> {
    this.#isBehind = true;
    this.#round ??= this.#rounds();
    return this.#round;
  }

  stop(): void {
    this.#isStopped = true;
    clearTimeout(this.#retry);
  }

  async #report(is_delivered: boolean): Promise<string> {
    const standing = this.#errands.standing();
    const { machine_id, cancel } = await this.hub.call(REPORT, { ...standing, is_delivered });
    if (cancel && standing.running !== null) this.#errands.cancel(standing.running);
    return outboxOf(this.#errands.folder, machine_id);
  }

  async #rounds(): Promise<void> {
    clearTimeout(this.#retry);
    try {
      // First of all, so that a cancellation or a new job does not wait for a long delivery.
      this.#outbox ??= await this.#report(false);
      while (this.#isBehind) {
        this.#isBehind = false;
        await deliverAll(this.hub, this.#outbox);
        // The hub takes this to mean that nothing more will come of a job that is not running.
        if (!this.#isBehind) await this.#report(true);
      }
    } catch {
      if (!this.#isStopped) this.#retry = setTimeout(() => void this.catchUp(), RETRY_MS).unref();
    }
    this.#round = null;
  }
}
