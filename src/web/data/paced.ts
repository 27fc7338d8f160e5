interface Paced {
  /** Runs the action at once, or when the gap since its last run is over. */
  now(): void;
  stop(): void;
}

/** Unlike `throttled`, it holds back nothing that comes after a quiet spell. */
export function paced(gapMs: () => number, action: () => void): Paced {
  let resting: ReturnType<typeof setTimeout> | undefined;
  let behind = false;
  function now(): void {
    behind = resting !== undefined;
    if (behind) return;
    resting = setTimeout(() => {
      resting = undefined;
      if (behind) now();
    }, gapMs());
    action();
  }
  return { now, stop: (): void => clearTimeout(resting) };
}
