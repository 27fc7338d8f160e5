const ALLOWED = 10;
const WINDOW_MS = 60_000;
const MAX_CALLERS = 10_000;

/** Counts wrong tries by caller: ten a minute are allowed. Past ten thousand callers, the oldest is forgotten. */
export class Strikes {
  readonly #callers = new Map<string, { count: number; until: number }>();
  readonly #now: () => number;

  constructor(now: () => number = (): number => performance.now()) {
    this.#now = now;
  }

  /** Counts one, and gives the seconds that the caller must wait: 0 while it is within its allowance. */
  strike(caller: string): number {
    const now = this.#now();
    let tally = this.#callers.get(caller);
    if (!tally || tally.until <= now) {
      tally = { count: 0, until: now + WINDOW_MS };
      this.#callers.delete(caller);
      this.#callers.set(caller, tally);
      if (this.#callers.size > MAX_CALLERS) this.#callers.delete(this.#callers.keys().next().value as string);
    }
    return ++tally.count > ALLOWED ? Math.ceil((tally.until - now) / 1000) : 0;
  }
}
