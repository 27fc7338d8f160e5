// The probe's process. Every thread reads a buffer of its own with memchr, and all count into the same windows of time.
import { isMainThread, Worker, workerData } from 'node:worker_threads';
import { joinParent } from '../supervisor.ts';
import type { Probe, ProbePlan } from './probe.ts';

const CHUNK_BYTES = 2 ** 19;
const WINDOW_MS = 15;
const WINDOWS = 8;

/** Threads that had less of the time than this were sharing their cores. */
const QUIET_SHARE = 0.85;

interface Shared extends ProbePlan {
  /** How many threads have filled their buffers. */
  ready: Int32Array;
  /** On the clock that all threads share; zero until the last is ready. */
  start: BigInt64Array;
  /** How many chunks were read in each window. */
  chunks: Int32Array;
}

/** Written by the thread that will read it, so that its pages are real, and near that thread's socket. */
function fill({ bytes, threads }: ProbePlan): Buffer[] {
  const count = Math.ceil(bytes / threads / CHUNK_BYTES);
  const buffer = Buffer.allocUnsafeSlow(count * CHUNK_BYTES).fill(1);
  return Array.from({ length: count }, (_, index) => buffer.subarray(index * CHUNK_BYTES, (index + 1) * CHUNK_BYTES));
}

function meet({ ready, start, threads }: Shared): void {
  if (Atomics.add(ready, 0, 1) + 1 < threads) return void Atomics.wait(start, 0, 0n);
  Atomics.store(start, 0, process.hrtime.bigint());
  Atomics.notify(start, 0);
}

function read(buffers: Buffer[], shared: Shared): void {
  const start = Atomics.load(shared.start, 0);
  for (;;) {
    for (const buffer of buffers) {
      // The byte is not there, so all of the buffer is read.
      buffer.indexOf(0);
      const window = Math.floor(Number(process.hrtime.bigint() - start) / 1e6 / WINDOW_MS);
      if (window >= WINDOWS) return;
      Atomics.add(shared.chunks, window, 1);
    }
  }
}

function probe(plan: ProbePlan): Probe {
  const shared: Shared = {
    ...plan,
    ready: new Int32Array(new SharedArrayBuffer(4)),
    start: new BigInt64Array(new SharedArrayBuffer(8)),
    chunks: new Int32Array(new SharedArrayBuffer(4 * WINDOWS)),
  };
  for (let thread = 1; thread < plan.threads; thread++) new Worker(new URL(import.meta.url), { workerData: shared });
  const buffers = fill(plan);
  meet(shared);
  const before = process.cpuUsage();
  read(buffers, shared);
  const { user, system } = process.cpuUsage(before);
  // The first window may find the end of the filling still in the cache.
  const most = Math.max(...shared.chunks.subarray(1));
  return {
    gb_s: Math.round((10 * most * CHUNK_BYTES) / WINDOW_MS / 1e6) / 10,
    quiet: (user + system) / 1000 >= QUIET_SHARE * plan.threads * WINDOWS * WINDOW_MS,
  };
}

if (isMainThread) {
  const send: (found: Probe) => void = joinParent<ProbePlan, Probe>((plan) => send(probe(plan)));
} else {
  const buffers = fill(workerData);
  meet(workerData);
  read(buffers, workerData);
}
