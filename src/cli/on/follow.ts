// Follows a run that belongs to a hub. Its events are shown as they come, and its outcome is read from the hub's store.
import { setTimeout as sleep } from 'node:timers/promises';
import type { LiveMessage, RunDetail, RunWithResults } from '../../core/api.ts';
import { PitwallError } from '../../core/errors.ts';
import { applyEvent, type LiveRun } from '../../core/live.ts';
import { asStored } from '../../core/result-order.ts';
import type { HubClient } from '../../services/hub-client/find.ts';

export interface Patience {
  /** With no word from the hub, after which the run is left to it. */
  giveUpMs: number;
  retryMs: number;
  /** A hub writes something every 15 s, so a stream that is quiet for longer has been cut. */
  silenceMs: number;
}

const PATIENCE: Patience = { giveUpMs: 60_000, retryMs: 500, silenceMs: 25_000 };

export interface Following {
  /** Asked again after a loss, since a hub that has restarted has a new key. */
  findHub(): Promise<HubClient>;
  /** Aborting it cancels the run. */
  signal: AbortSignal;
  onMessage(message: LiveMessage): void;
  onNote(note: string): void;
}

async function* messagesOf(hub: HubClient, silenceMs: number, signal: AbortSignal): AsyncGenerator<LiveMessage> {
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const watchdog = setTimeout(abort, silenceMs);
  signal.addEventListener('abort', abort);
  try {
    const { body } = await hub.fetch('/api/live', { signal: stop.signal });
    let rest = '';
    for await (const text of body?.pipeThrough(new TextDecoderStream()) ?? []) {
      watchdog.refresh();
      const lines = (rest + text).split('\n');
      rest = lines.pop() as string;
      for (const line of lines) if (line.startsWith('data:')) yield JSON.parse(line.slice('data:'.length));
    }
  } finally {
    signal.removeEventListener('abort', abort);
    clearTimeout(watchdog);
    abort();
  }
}

/** Passes on the run's events, and returns it as they ended it. Null if they stop, or are of another run. */
async function watch(
  messages: AsyncIterable<LiveMessage>,
  id: string,
  onMessage: Following['onMessage'],
): Promise<LiveRun | null> {
  let live: LiveRun | null = null;
  for await (const message of messages) {
    live = message.type === 'snapshot' ? message.live : applyEvent(live, message);
    if (live?.run.id !== id) return null;
    onMessage(message);
    if (live.run.status !== 'running') return live;
  }
  return null;
}

const asAnnounced = ({ run, results }: LiveRun): RunWithResults => ({ run, results: results.toSorted(asStored) });

const hasCode = (error: unknown, ...codes: string[]): error is PitwallError =>
  error instanceof PitwallError && codes.includes(error.code);

function lostError(id: string, isCancelling: boolean, cause: unknown): PitwallError {
  const state = isCancelling
    ? 'could not be cancelled, and may go on'
    : 'may go on, and its machines keep their results';
  const isRefused = hasCode(cause, 'unauthorized', 'forbidden');
  return new PitwallError(
    isRefused ? cause.code : 'unreachable',
    `${isRefused ? cause.message : 'The hub is out of reach.'} Run ${id} ${state}. ` +
      `See it later on the hub's page, or there with \`pitwall runs show ${id}\`.`,
  );
}

export async function followRun(
  first: HubClient,
  id: string,
  { findHub, signal, onMessage, onNote }: Following,
  { giveUpMs, retryMs, silenceMs }: Patience = PATIENCE,
): Promise<RunWithResults> {
  const path = `/api/runs/${id}`;
  let hub = first;
  let lostAt: number | null = null;

  for (; ; await sleep(retryMs)) {
    // However the stream ends, the question that follows tells what has become of the run and of the hub.
    const isHeard = lostAt === null && !signal.aborted;
    const ended = isHeard ? await watch(messagesOf(hub, silenceMs, signal), id, onMessage).catch(() => null) : null;
    const isCancelling = signal.aborted && !ended;
    try {
      if (lostAt !== null) hub = await findHub();
      if (isCancelling) await hub.request('POST', `${path}/cancel`, undefined, AbortSignal.timeout(giveUpMs));
      const { run, results } = await hub.request<RunDetail>('GET', path, undefined, AbortSignal.timeout(silenceMs));
      if (lostAt !== null) onNote('The hub is back.');
      lostAt = null;
      if (run.status !== 'running') return { run, results };
      // A hub whose disk is full cannot write that a run has ended.
      if (ended) return asAnnounced(ended);
    } catch (error) {
      // A hub that is shut down ends its run first.
      if (ended) return asAnnounced(ended);
      if (hasCode(error, 'not_found')) throw new PitwallError('not_found', `Run ${id} was deleted before it ended.`);
      const isHopeless = lostAt !== null && (hasCode(error, 'unauthorized') || performance.now() - lostAt > giveUpMs);
      if (isCancelling || isHopeless) throw lostError(id, isCancelling, error);
      if (lostAt === null) onNote(`The hub does not answer. Trying again for ${giveUpMs / 1000} s.`);
      lostAt ??= performance.now();
    }
  }
}
