const followers = new WeakMap<AbortSignal, Set<AbortController>>();

/** One listener serves them all, since adding or removing a listener walks through every other. */
function followersOf(parent: AbortSignal): Set<AbortController> {
  const known = followers.get(parent);
  if (known) return known;
  const controllers = new Set<AbortController>();
  followers.set(parent, controllers);
  parent.addEventListener('abort', () => {
    for (const controller of controllers) controller.abort(parent.reason);
  });
  return controllers;
}

/** Runs `work` under a signal that follows `parent`, and that aborts with `late()` after `ms`. */
export async function withDeadline<T>(
  parent: AbortSignal,
  ms: number,
  late: () => Error,
  work: (signal: AbortSignal) => Promise<T>,
): Promise<T> {
  parent.throwIfAborted();
  // Not AbortSignal.any, which on Node 20 holds on to every signal made from a long-lived parent, and lets an
  // AbortSignal.timeout that nothing else holds be collected before it has fired.
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(late()), ms);
  followersOf(parent).add(controller);
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
    followersOf(parent).delete(controller);
  }
}

/** What `AbortSignal.timeout` aborts with. */
export const timedOut = (): Error => new DOMException('The operation was aborted due to timeout', 'TimeoutError');
