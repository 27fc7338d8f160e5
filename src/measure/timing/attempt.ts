import { type ErrorCode, messageOf, PitwallError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { withDeadline } from '../../engines/deadline.ts';
import type { Chunk, Completion, StreamListener } from '../../engines/engine.ts';
import { MESSAGE_LIMIT, StatusError } from '../../engines/http/errors.ts';
import type { Refusal } from '../../engines/wire.ts';

export interface Failure {
  code: ErrorCode;
  message: string;
  refusal: Refusal | null;
}

export type Outcome =
  { status: 'ok'; completion: Completion } | { status: 'failed'; error: Failure } | { status: 'cancelled' };

/** What was seen of one request, on `performance.now()`. Plain data: nothing is computed while the clock runs. */
export interface Attempt {
  sentAt: number;
  /** How long after its first sending it was sent again, if it was. */
  lostMs: number | null;
  /** When each chunk that carried tokens arrived. */
  chunkTimes: number[];
  /** The characters in the first of them. */
  firstLength: number;
  firstAnswerAt: number | null;
  settledAt: number;
  output: string;
  reasoning: string;
  outcome: Outcome;
}

export type Generate = (listener: StreamListener, signal: AbortSignal) => Promise<Completion>;

export interface AttemptOptions {
  maxTokens: number;
  timeoutMs: number;
  /** The most characters in the reply, unless so many tokens could need more. */
  textLimit?: number;
  signal: AbortSignal;
  onFirstChunk?(): void;
  onChunk?(chunk: Chunk, sinceSentMs: number): void;
}

/** Far past any honest reply, which some servers lengthen with reasoning that they leave out of the limit. */
export const chunkLimit = (maxTokens: number): number => 4 * maxTokens + 4096;
const CHARACTERS_A_TOKEN = 64;

function lateError(timeoutMs: number, chunks: number): PitwallError {
  const limit = `${timeoutMs / 1000} s`;
  return new PitwallError(
    'timeout',
    chunks === 0
      ? `The engine sent no token within ${limit}. Check that it is not stuck or, if it is only slow, raise --timeout.`
      : `The engine did not finish its reply within ${limit}. Raise --timeout, or ask for fewer tokens.`,
  );
}

function endlessError(maxTokens: number, characters: number): PitwallError {
  const chunks = chunkLimit(maxTokens);
  return new PitwallError(
    // As slow to find out as a timeout, so an engine is given up on as soon.
    'timeout',
    `The reply did not end: it passed the limit of ${formatCount(chunks)} chunks or ` +
      `${formatCount(characters)} characters for the ${formatCount(maxTokens)} tokens asked for. ` +
      'Check that the engine honours max_tokens.',
  );
}

function failureOf(error: unknown): Failure {
  return {
    code: error instanceof PitwallError ? error.code : 'engine',
    message: messageOf(error),
    refusal: error instanceof StatusError ? { status: error.status, said: error.said } : null,
  };
}

/** Sends one request and times it. A failure is part of the answer, so this never rejects. */
export async function attempt(generate: Generate, options: AttemptOptions): Promise<Attempt> {
  const { maxTokens, timeoutMs, textLimit = MESSAGE_LIMIT, signal, onChunk } = options;
  const mostCharacters = Math.max(textLimit, CHARACTERS_A_TOKEN * maxTokens);
  const chunkTimes: number[] = [];
  const seen: Attempt = {
    sentAt: performance.now(),
    lostMs: null,
    chunkTimes,
    firstLength: 0,
    firstAnswerAt: null,
    settledAt: 0,
    output: '',
    reasoning: '',
    outcome: { status: 'cancelled' },
  };
  let wasSent = false;

  function onChunks({ text, reasoning }: Chunk, times: number[]): void {
    if (chunkTimes.length === 0) {
      seen.firstLength = text.length + reasoning.length;
      options.onFirstChunk?.();
    }
    if (text) seen.firstAnswerAt ??= times[0] as number;
    for (const at of times) chunkTimes.push(at);
    seen.output += text;
    seen.reasoning += reasoning;
    if (chunkTimes.length > chunkLimit(maxTokens) || seen.output.length + seen.reasoning.length > mostCharacters) {
      throw endlessError(maxTokens, mostCharacters);
    }
  }
  const listener: StreamListener = {
    onSent(at: number): void {
      if (wasSent) seen.lostMs = at - seen.sentAt;
      seen.sentAt = at;
      wasSent = true;
    },
    onChunk(chunk: Chunk, at: number): void {
      onChunks(chunk, [at]);
      onChunk?.(chunk, at - seen.sentAt);
    },
    // Text that is being watched cannot wait.
    onChunks: onChunk ? undefined : onChunks,
  };

  try {
    const late = (): PitwallError => lateError(timeoutMs, chunkTimes.length);
    const completion = await withDeadline(signal, timeoutMs, late, (stop) => generate(listener, stop));
    if (chunkTimes.length === 0) {
      throw new PitwallError('engine', 'The model ended its reply without any text. Try another prompt or --api.');
    }
    seen.outcome = { status: 'ok', completion };
  } catch (error) {
    if (!signal.aborted) seen.outcome = { status: 'failed', error: failureOf(error) };
  }
  seen.settledAt = performance.now();
  return seen;
}
