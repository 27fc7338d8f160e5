import { StringDecoder } from 'node:string_decoder';
import { PitwallError } from '../../core/errors.ts';
import type { Endpoint, Reader } from './client.ts';
import { compressedError, StatusError, transportError } from './errors.ts';
import { type Connection, type Pool, poolFor, type Receiver, readView } from './pool.ts';
import { redactSecrets } from './redact.ts';
import { drainRepeats, expectRepeats, NO_SLOT, takeRepeats } from './repeats.ts';
import { ResponseParser } from './response.ts';

const ERROR_BODY_KEPT = 8192;
/** After a reply's last message, how long to wait for the end that lets its connection be reused. */
const LINGER_MS = 50;
/** A close that crossed the request on its way comes within a round trip. A later one is the engine failing. */
const CROSSING_MS = 250;
/** No server times out a new connection sooner. */
const STALE_MS = 500;

export interface Transmission<T> {
  /** From `encodeRequest`. */
  text: string;
  reader: Reader<T>;
  /** It changes nothing, and is not timed. */
  isQuestion?: boolean;
  /** Called again if the request has to be sent again. */
  onSent?(at: number): void;
  signal: AbortSignal;
}

class Call<T> implements Receiver {
  readonly #endpoint: Endpoint;
  readonly #pool: Pool;
  readonly #request: Transmission<T>;
  readonly #resolve: (value: T) => void;
  readonly #reject: (error: unknown) => void;
  readonly #onAbort = (): void => this.#fail(this.#request.signal.reason);
  #parser = this.#newParser();
  #connection: Connection | null = null;
  #state: 'open' | 'complete' | 'settled' = 'open';
  /** Until when a close with no reply means only that the server had given the idle connection up. */
  #resendUntil = 0;
  #at = 0;
  #errorBody = '';
  #decoder: StringDecoder | null = null;
  #linger: NodeJS.Timeout | undefined;

  constructor(endpoint: Endpoint, request: Transmission<T>, resolve: (value: T) => void, reject: (e: unknown) => void) {
    this.#endpoint = endpoint;
    this.#pool = poolFor(endpoint);
    this.#request = request;
    this.#resolve = resolve;
    this.#reject = reject;
  }

  start(): void {
    this.#request.signal.addEventListener('abort', this.#onAbort);
    const idle = this.#pool.take();
    if (idle) this.#send(idle);
    else this.#sendAfresh();
  }

  onBytes(bytes: Buffer, start: number, end: number, at: number): void {
    this.#at = at;
    try {
      const isWhole = this.#parse(bytes, start, end);
      // Some servers say 408 as they give a connection up.
      const wasGivenUp = at < this.#resendUntil && this.#parser.status === 408;
      this.#resendUntil = 0;
      if (wasGivenUp) this.#resend();
      else if (isWhole) this.#finish(this.#parser.reusable);
      else if (this.#errorBody.length > ERROR_BODY_KEPT) this.#finish(false);
      else if (this.#state === 'complete') this.#linger ??= setTimeout(() => this.#finish(false), LINGER_MS);
    } catch (error) {
      if (this.#state === 'complete') this.#finish(false);
      else this.#fail(error instanceof PitwallError ? error : transportError(this.#endpoint.address, error, true));
    }
  }

  onClose(error?: Error): void {
    const { status, endsAtClose } = this.#parser;
    if (performance.now() < this.#resendUntil) this.#resend();
    else if (this.#state === 'complete' || status >= 300 || (endsAtClose && !error)) this.#finish(false);
    else this.#fail(transportError(this.#endpoint.address, error, true));
  }

  #parse(bytes: Buffer, start: number, end: number): boolean {
    const { repeats } = this.#request.reader;
    if (!repeats) return this.#parser.feed(bytes, start, end);
    const slot = this.#connection?.slot ?? NO_SLOT;
    // The read may have come here only because the slot was full.
    drainRepeats(slot, repeats.take);
    const rest = takeRepeats(slot, readView, start, end, this.#at);
    if (rest === end) return false;
    drainRepeats(slot, repeats.take);
    const isWhole = this.#parser.feed(bytes, rest, end);
    expectRepeats(slot, this.#parser.isBetweenChunks && !this.#decoder ? repeats.template() : null);
    return isWhole;
  }

  #newParser(): ResponseParser {
    return new ResponseParser((bytes, start, end) => this.#onBody(bytes, start, end));
  }

  #send(connection: Connection): void {
    this.#connection = connection;
    connection.receiver = this;
    const at = performance.now();
    connection.socket.write(this.#request.text);
    const mayBeClosed = connection.used || at - connection.openedAt > STALE_MS;
    // A question can safely be asked again, however late a busy server is to close a connection that it had given up.
    const isQuestion = connection.used && this.#request.isQuestion;
    const crossingMs = isQuestion ? Number.POSITIVE_INFINITY : CROSSING_MS + 2 * connection.openingMs;
    this.#resendUntil = mayBeClosed ? at + crossingMs : 0;
    this.#request.onSent?.(at);
  }

  /** The clock starts once the connection is up, so connecting is not billed to the engine. */
  #sendAfresh(): void {
    this.#pool.open(this.#request.signal).then(
      (connection) => (this.#state === 'settled' ? this.#pool.release(connection) : this.#send(connection)),
      (error: unknown) => this.#fail(transportError(this.#endpoint.address, error, false)),
    );
  }

  #resend(): void {
    this.#letGo(false);
    this.#parser = this.#newParser();
    this.#errorBody = '';
    this.#sendAfresh();
  }

  #onBody(bytes: Buffer, start: number, end: number): void {
    if (this.#state !== 'open') return;
    // A piece that ends in ASCII ends on a whole character, and nearly all do.
    const endsWhole = (bytes[end - 1] as number) < 0x80;
    if (!endsWhole) this.#decoder ??= new StringDecoder('utf8');
    const text = this.#decoder?.write(bytes.subarray(start, end)) ?? bytes.toString(undefined, start, end);
    if (endsWhole) this.#decoder = null;

    const { status, encoding } = this.#parser;
    if (status >= 300) this.#errorBody += encoding ? '' : text;
    else if (encoding) throw compressedError(this.#endpoint.address, encoding);
    else if (this.#request.reader.read(text, this.#at)) this.#state = 'complete';
  }

  #letGo(reusable: boolean): void {
    const connection = this.#connection;
    this.#connection = null;
    if (!connection) return;
    expectRepeats(connection.slot, null);
    try {
      drainRepeats(connection.slot, this.#request.reader.repeats?.take ?? ((): void => {}));
    } catch {
      // Only a reply that was cut off has any left, and that is its error.
    }
    connection.receiver = null;
    connection.used = true;
    // A server may answer before it has read the whole request.
    if (reusable && connection.socket.writableLength === 0) this.#pool.release(connection);
    else connection.socket.destroy();
  }

  #settle(reusable: boolean): void {
    this.#state = 'settled';
    clearTimeout(this.#linger);
    this.#request.signal.removeEventListener('abort', this.#onAbort);
    this.#letGo(reusable);
  }

  #finish(reusable: boolean): void {
    const { address, apiKey, headers } = this.#endpoint;
    const { status } = this.#parser;
    this.#settle(reusable);
    try {
      if (status >= 300) throw new StatusError(address, status, this.#errorBody, !!(apiKey ?? headers?.authorization));
      this.#resolve(this.#request.reader.end());
    } catch (error) {
      this.#fail(error);
    }
  }

  #fail(error: unknown): void {
    this.#settle(false);
    if (error instanceof PitwallError) error.message = redactSecrets(error.message, this.#endpoint);
    this.#reject(error);
  }
}

/** Sends one request and hands its reply to a reader as it arrives, each piece stamped before it is parsed. */
export function transmit<T>(endpoint: Endpoint, request: Transmission<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    request.signal.throwIfAborted();
    new Call(endpoint, request, resolve, reject).start();
  });
}
