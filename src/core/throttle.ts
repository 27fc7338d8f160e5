export interface Throttled {
  /** Runs the action within the interval, once however often this is called. */
  soon(): void;
  flush(): void;
}

export function throttled(intervalMs: number, action: () => void): Throttled {
  let timer: ReturnType<typeof setTimeout> | undefined;
  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    action();
  }
  return {
    soon(): void {
      timer ??= setTimeout(flush, intervalMs);
    },
    flush,
  };
}
