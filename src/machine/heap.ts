import { setFlagsFromString } from 'node:v8';

let lean = 0;

/**
 * Collects garbage more often during `work`. V8 otherwise lets a busy heap reach four times what is
 * live. It holds for the whole process, and its pauses are too frequent for a clock that is running.
 */
export async function withLeanHeap<T>(work: () => Promise<T>): Promise<T> {
  if (lean++ === 0) setFlagsFromString('--heap-growing-percent=20');
  try {
    return await work();
  } finally {
    if (--lean === 0) setFlagsFromString('--heap-growing-percent=0');
  }
}

/** For rows that only pass through, but so fast that V8 would grow its nursery by 30 MB for them. */
export function keepNurserySmall(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}

/** For a process that idles for weeks and times nothing. V8 would otherwise keep all the room of its busiest moment. */
export function keepHeapSmall(): void {
  keepNurserySmall();
  setFlagsFromString('--optimize-for-size');
  // The optimising compilers take 10 MB once they have run, and an agent has no loop that would repay that.
  setFlagsFromString('--no-opt');
  setFlagsFromString('--no-maglev');
}

/**
 * For a hub, whose replies make much garbage. V8 would let it reach four times what is live, and a small nursery would
 * take most of a reply for long-lived.
 */
export function suitHeapToHub(): void {
  setFlagsFromString('--semi-space-growth-factor=2');
  setFlagsFromString('--heap-growing-percent=25');
}
