/** Ten updates a second read as live, and leave the timing thread to its timing. */
const INTERVAL_MS = 100;

export interface Throttled {
  /** Runs the action within the interval, once however often this is called. */
  soon(): void;
  flush(): void;
}

export function throttled(action: () => void): Throttled {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    action();
  }
  return {
    soon(): void {
      timer ??= setTimeout(flush, INTERVAL_MS);
    },
    flush,
  };
}
