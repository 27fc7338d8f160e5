import { messageOf, PitwallError } from '../core/errors.ts';
import { withDeadline } from '../engines/deadline.ts';
import type { Chunk, Completion, GenerateRequest, Session } from '../engines/engine.ts';

export type Outcome =
  { status: 'ok'; completion: Completion } | { status: 'failed'; error: PitwallError } | { status: 'cancelled' };

/** What was seen of one request, on `performance.now()`. Nothing is computed while the clock runs. */
export interface Attempt {
  sentAt: number;
  /** When each chunk that carried tokens arrived. */
  chunkTimes: number[];
  firstAnswerAt: number | null;
  settledAt: number;
  output: string;
  reasoning: string;
  outcome: Outcome;
}

export interface AttemptOptions {
  timeoutMs: number;
  signal: AbortSignal;
  onChunk?(chunk: Chunk, sinceSentMs: number): void;
}

function lateError(timeoutMs: number, chunks: number): PitwallError {
  const limit = `${timeoutMs / 1000} s`;
  return new PitwallError(
    'timeout',
    chunks === 0
      ? `The engine sent no token within ${limit}. Check that it is not stuck or, if it is only slow, raise --timeout.`
      : `The engine did not finish its reply within ${limit}. Raise --timeout, or ask for fewer tokens.`,
  );
}

/** Sends one request and times it. A failure is part of the answer, so this never rejects. */
export async function attempt(session: Session, request: GenerateRequest, options: AttemptOptions): Promise<Attempt> {
  const { timeoutMs, signal, onChunk } = options;
  const chunkTimes: number[] = [];
  const seen = { sentAt: performance.now(), firstAnswerAt: null as number | null, output: '', reasoning: '' };
  const listener = {
    onSent(at: number): void {
      seen.sentAt = at;
    },
    onChunk(chunk: Chunk, at: number): void {
      chunkTimes.push(at);
      if (chunk.text) seen.firstAnswerAt ??= at;
      seen.output += chunk.text;
      seen.reasoning += chunk.reasoning;
      onChunk?.(chunk, at - seen.sentAt);
    },
  };

  let outcome: Outcome;
  try {
    const late = (): PitwallError => lateError(timeoutMs, chunkTimes.length);
    const completion = await withDeadline(signal, timeoutMs, late, (stop) => session.generate(request, listener, stop));
    if (chunkTimes.length === 0) {
      throw new PitwallError('engine', 'The model ended its reply without any text. Try another prompt or --api.');
    }
    outcome = { status: 'ok', completion };
  } catch (error) {
    const failure = error instanceof PitwallError ? error : new PitwallError('engine', messageOf(error));
    outcome = signal.aborted ? { status: 'cancelled' } : { status: 'failed', error: failure };
  }
  return { ...seen, chunkTimes, settledAt: performance.now(), outcome };
}
