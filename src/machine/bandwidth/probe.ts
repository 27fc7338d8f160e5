// Measures how fast the CPU reads system memory, in about half a second.
import { sum } from '../../core/stats.ts';
import { availableMemory, usableCores } from '../limits.ts';
import { startChild } from '../supervisor.ts';
import { pathsIn, type System, thisSystem } from '../system.ts';

export interface ProbePlan {
  threads: number;
  /** Over all threads. */
  bytes: number;
}

export interface Probe {
  gb_s: number;
  /** It had the cores to itself. */
  quiet: boolean;
}

const MIB = 2 ** 20;
const MOST_THREADS = 64;
const THREAD_BYTES = 16 * MIB;
const BYTES = { least: 256 * MIB, most: 2048 * MIB };
/** Where the system does not say: the largest of desktop chips. */
const USUAL_CACHE_BYTES = 128 * MIB;
const TIMEOUT_MS = 5000;

/** The last-level caches that so many threads can be spread over. */
export function cacheBytes(threads: number, system: System = thisSystem): number {
  const caches = new Map<string, number>();
  for (const cpu of pathsIn(system, '/sys/devices/system/cpu', /^cpu\d+$/)) {
    const kib = Number.parseInt(system.read(`${cpu}/cache/index3/size`), 10);
    if (kib > 0) caches.set(system.read(`${cpu}/cache/index3/shared_cpu_list`), kib * 1024);
  }
  return sum([...caches.values()].sort((a, b) => b - a).slice(0, threads)) || USUAL_CACHE_BYTES;
}

/** Takes at most a third of the memory that is available. Null where that would mostly time the cache. */
export function planProbe(threads: number, cache: number, available: number): ProbePlan | null {
  const wanted = Math.max(BYTES.least, 4 * cache, threads * THREAD_BYTES);
  const bytes = Math.floor(Math.min(wanted, BYTES.most, available / 3 - threads * THREAD_BYTES));
  return bytes >= 2 * cache ? { threads, bytes } : null;
}

/** Null when it cannot be done. Never rejects. */
export async function probeMemory(signal?: AbortSignal): Promise<Probe | null> {
  const threads = Math.min(usableCores(), MOST_THREADS);
  const plan = planProbe(threads, cacheBytes(threads), await availableMemory());
  if (plan === null || signal?.aborted) return null;
  let found: Probe | null = null;
  const stop = (): void => void child.kill();
  const child = startChild<ProbePlan, Probe>('machine/bandwidth/probe-child.js', (probe) => {
    if (probe.gb_s > 0) found = probe;
    stop();
  });
  const timer = setTimeout(stop, TIMEOUT_MS);
  signal?.addEventListener('abort', stop);
  child.send(plan);
  await child.exited;
  clearTimeout(timer);
  signal?.removeEventListener('abort', stop);
  return found;
}
