// Bounds how many replies are worked out at once. A long history takes 100 MB meanwhile, and all share one thread.

/** Two, so that a page's quick question need not wait for its slow one. */
const MOST_FOR_ONE = 2;
const MOST_IN_ALL = 3;

export class Turns {
  /** A caller for each piece of work that is under way. */
  readonly #working: string[] = [];
  /** By caller, the one that has gone longest without a turn first. */
  readonly #waiting = new Map<string, (() => void)[]>();

  async take<T>(caller: string, work: () => Promise<T>): Promise<T> {
    await new Promise<void>((start) => {
      const queue = this.#waiting.get(caller) ?? [];
      queue.push(start);
      this.#waiting.set(caller, queue);
      this.#startNext();
    });
    try {
      return await work();
    } finally {
      this.#working.splice(this.#working.indexOf(caller), 1);
      this.#startNext();
    }
  }

  #startNext(): void {
    if (this.#working.length === MOST_IN_ALL) return;
    for (const [caller, queue] of this.#waiting) {
      if (this.#working.filter((one) => one === caller).length === MOST_FOR_ONE) continue;
      this.#working.push(caller);
      queue.shift()?.();
      this.#waiting.delete(caller);
      if (queue.length > 0) this.#waiting.set(caller, queue);
      return;
    }
  }
}
