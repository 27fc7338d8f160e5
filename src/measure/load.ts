import type { Attempt } from './attempt.ts';

export interface Load {
  concurrency: number;
  requests: number;
  signal: AbortSignal;
  send(index: number): Promise<Attempt>;
  onSettled?(done: number): void;
}

/** Failures in a row after which an engine is given up on. Timeouts get far fewer, since each takes long. */
const MAX_FAILURES = 100;
const MAX_TIMEOUTS = 3;

export function timedOut({ outcome }: Attempt): boolean {
  return outcome.status === 'failed' && outcome.error.code === 'timeout';
}

/** Keeps `concurrency` requests in flight until all are sent. Returns them in the order of sending. */
export async function closedLoop({ concurrency, requests, signal, send, onSettled }: Load): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  let sent = 0;
  let done = 0;
  let failures = 0;
  let timeouts = 0;
  const isHopeless = (): boolean =>
    failures >= Math.max(MAX_FAILURES, 2 * concurrency) || timeouts >= Math.max(MAX_TIMEOUTS, concurrency);

  async function stream(): Promise<void> {
    while (sent < requests && !signal.aborted && !isHopeless()) {
      const index = sent++;
      const attempt = await send(index);
      attempts[index] = attempt;
      failures = attempt.outcome.status === 'ok' ? 0 : failures + 1;
      timeouts = timedOut(attempt) ? timeouts + 1 : 0;
      onSettled?.(++done);
    }
  }

  await Promise.all(Array.from({ length: Math.min(concurrency, requests) }, stream));
  return attempts;
}

/** The error that ended a batch early, or that left the engine gone by its end. */
export function cutShortBy(attempts: readonly Attempt[], requests: number): string | null {
  const gaveUp = attempts.length < requests;
  const last = (gaveUp ? attempts.findLast(({ outcome }) => outcome.status === 'failed') : attempts.at(-1))?.outcome;
  return last?.status === 'failed' && (gaveUp || last.error.code === 'unreachable') ? last.error.message : null;
}
