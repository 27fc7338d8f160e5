import type { Arrival } from '../../core/fleet/job.ts';

/** How long the first that is set waits for the others' last steps, such as emptying a cache and opening connections. */
const SET_MS = 3000;

/** Holds those that arrive until all have, or until some time after the first. It never opens for no one. */
class Gate {
  readonly opened: Promise<void>;
  readonly awaited: Set<number>;
  openedAt: number | null = null;
  readonly #patienceMs: number;
  readonly #onOpen: () => void;
  #resolve = (): void => {};
  #timer: NodeJS.Timeout | undefined;

  constructor(lanes: Iterable<number>, patienceMs: number, onOpen: () => void) {
    this.awaited = new Set(lanes);
    this.#patienceMs = patienceMs;
    this.#onOpen = onOpen;
    this.opened = new Promise((resolve) => {
      this.#resolve = resolve;
    });
  }

  arrive(lanes: readonly number[]): void {
    this.#timer ??= setTimeout(() => this.#open(), this.#patienceMs);
    this.excuse(lanes);
  }

  excuse(lanes: readonly number[]): void {
    for (const lane of lanes) this.awaited.delete(lane);
    if (this.#timer && this.awaited.size === 0) this.#open();
  }

  #open(): void {
    if (this.openedAt !== null) return;
    clearTimeout(this.#timer);
    this.openedAt = performance.now();
    this.#resolve();
    this.#onOpen();
  }
}

/**
 * The common start, in two steps. Lanes wait at `ready` while others load and warm up. Then each does what must come
 * just before its first request, and waits at `set`, so that on release nothing is left but to send.
 */
export class Barrier {
  readonly #ready: Gate;
  readonly #set: Gate;

  /** `onStart` is given the lanes that were left behind. */
  constructor(lanes: readonly number[], deadlineMs: number, onStart: (late: number[]) => void) {
    this.#set = new Gate(lanes, SET_MS, () => onStart([...new Set([...this.#ready.awaited, ...this.#set.awaited])]));
    this.#ready = new Gate(lanes, deadlineMs, () => this.#set.excuse([...this.#ready.awaited]));
  }

  /** Settles when the lane may go on: with null, or with how long ago the others did. */
  async arrive({ step, lane, behind }: Omit<Arrival, 'run_id'>): Promise<number | null> {
    const gate = step === 'ready' ? this.#ready : this.#set;
    // One that missed the deadline is waited for after all, if the others have yet to start.
    if (step === 'ready' && this.#set.openedAt === null) this.#set.awaited.add(lane);
    const { openedAt } = gate;
    for (const other of behind) this.#set.awaited.delete(other);
    this.#ready.arrive([lane, ...behind]);
    gate.arrive([lane]);
    await gate.opened;
    return openedAt === null ? null : performance.now() - openedAt;
  }

  /** For lanes that have failed or ended, or that cannot be heard. */
  leave(lanes: readonly number[]): void {
    this.#ready.excuse(lanes);
    this.#set.excuse(lanes);
  }
}
