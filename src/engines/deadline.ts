/** Runs `work` under a signal that follows `parent`, and that aborts with `late()` after `ms`. */
export async function withDeadline<T>(
  parent: AbortSignal,
  ms: number,
  late: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  // Not AbortSignal.any, which on Node 20 holds on to every signal made from a long-lived parent.
  const controller = new AbortController();
  const follow = (): void => controller.abort(parent.reason);
  const timer = setTimeout(() => controller.abort(late()), ms);
  parent.addEventListener('abort', follow);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    parent.removeEventListener('abort', follow);
  }
}
