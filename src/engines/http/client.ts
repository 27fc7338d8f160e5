import { PitwallError } from '../../core/errors.ts';
import { parseJson } from '../../core/json.ts';
import { withDeadline } from '../deadline.ts';
import { MESSAGE_LIMIT, tooLongError } from './errors.ts';
import type { Template } from './repeats.ts';
import { encodeRequest } from './request.ts';
import { transmit } from './transmit.ts';

/** How long a question that needs no inference may take. */
const PATIENCE_MS = 10_000;

/** Turns a reply into a value. Any method may throw, which fails the request. */
export interface Reader<T> {
  /** Returns true once the reply is complete. */
  read(text: string, at: number): boolean;
  end(): T;
  /** For a reader that can take a piece which is like its last without parsing it, and need not have it at once. */
  repeats?: {
    template(): Template | null;
    take(text: string, times: number[]): void;
  };
}

export interface Endpoint {
  address: string;
  apiKey: string | null;
  /** Added to every request. Their values are secrets. */
  headers?: Record<string, string>;
  /** Certificates to trust beside the usual ones, in PEM. */
  ca?: string | null;
  /** Added to every request for inference. */
  extraBody?: Record<string, unknown> | null;
  /** The longest that any one request may take. */
  timeoutMs: number;
}

interface Exchange<T> {
  path: string;
  body?: object;
  isQuestion?: boolean;
  reader: Reader<T>;
  signal: AbortSignal;
}

/** Sends one request and hands its reply to a reader as it arrives. */
export function exchange<T>(endpoint: Endpoint, { path, body, ...rest }: Exchange<T>): Promise<T> {
  return transmit(endpoint, { text: encodeRequest(endpoint, path, body), ...rest });
}

/** Asks a quick question, by POST when it has a body. The answer is undefined when it is not JSON. */
export async function ask(
  endpoint: Endpoint,
  path: string,
  signal: AbortSignal,
  body?: object,
  { limit = MESSAGE_LIMIT, patienceMs = PATIENCE_MS }: { limit?: number; patienceMs?: number } = {},
): Promise<unknown> {
  let text = '';
  const reader: Reader<unknown> = {
    read(piece: string): boolean {
      text += piece;
      if (text.length > limit) throw tooLongError(endpoint.address, limit);
      return false;
    },
    end: (): unknown => parseJson(text),
  };
  const patience = Math.min(patienceMs, endpoint.timeoutMs);
  const late = (): PitwallError =>
    new PitwallError(
      'timeout',
      `${endpoint.address} did not answer within ${patience / 1000} s. ` +
        'Check that it is an inference engine and is not stuck.',
    );
  return withDeadline(signal, patience, late, (limited) =>
    exchange(endpoint, { path, body, reader, isQuestion: body === undefined, signal: limited }),
  );
}

/** `ask`, for what an engine need not support: any failure but cancellation gives undefined. */
export async function tryAsk(endpoint: Endpoint, path: string, signal: AbortSignal, body?: object): Promise<unknown> {
  return ask(endpoint, path, signal, body).catch(() => signal.throwIfAborted());
}
