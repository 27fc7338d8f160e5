// GET with retries. Redirects are followed here, since that decides who sees a token.
import type { IncomingHttpHeaders } from 'node:http';
import { Agent, type Dispatcher, EnvHttpProxyAgent, request } from 'undici';
import { isLoopback } from '../../../core/address.ts';
import { PitwallError } from '../../../core/errors.ts';
import type { SourceOptions } from '../../input.ts';
import { askedWait, networkFault, Passing, Refusal } from './faults.ts';
import { publicLookup, refuseInternal, whyFenced } from './fence.ts';
import { FIRST_BACKOFF_MS, LONGEST_WAIT_MS, MOST_FAILURES, MOST_TRIES, STALL_MS, wait } from './pace.ts';

const MOST_REDIRECTS = 8;

export interface Ask {
  url: URL;
  headers?: Record<string, string>;
  /** It goes to the origin of `url`, and to no other. */
  authorization?: string;
  /** Whether it follows a redirect within that origin. By default it does. */
  keepsAuthorization?(to: URL, status: number): boolean;
  /** The source's own account of a refusal. */
  explain?(status: number, isRedirected: boolean): PitwallError | null;
  /** Another remedy for a rate limit than waiting. */
  whenLimited?: string;
  signal?: AbortSignal;
}

export interface Reply {
  headers: IncomingHttpHeaders;
  body: AsyncIterable<Buffer>;
}

async function* piecesOf(body: AsyncIterable<Buffer>, host: string): AsyncGenerator<Buffer> {
  try {
    yield* body;
  } catch (error) {
    throw networkFault(error, host);
  }
}

async function faultOf(
  { statusCode: status, headers, body }: Dispatcher.ResponseData,
  host: string,
): Promise<PitwallError> {
  let said = '';
  for await (const piece of piecesOf(body, host)) {
    said += piece;
    if (said.length > 4096) break;
  }
  const waitMs = askedWait(headers, said);
  if (status === 429 || (status === 403 && waitMs !== null))
    return new Passing(`${host}'s rate limit is reached.`, waitMs);
  const answered = `${host} answered HTTP ${status}.`;
  if (status === 408 || (status >= 500 && status !== 501))
    return new Passing(answered, headers['retry-after'] ? waitMs : null);
  return new Refusal(
    status,
    `${answered} Check the address${status === 401 || status === 403 ? ', and that it needs no sign-in' : ''}.`,
  );
}

type ClientOptions = Pick<SourceOptions, 'signal' | 'onProgress' | 'isFenced'>;

export class Client {
  readonly #options: ClientOptions;
  readonly #settings: Agent.Options;
  readonly #direct: Agent;
  #proxied: Dispatcher | undefined;
  /** Behind a proxy, each lookup may have to time out. */
  readonly #cleared = new Set<string>();
  /** A wait that a server asked for holds back every request, not only the one that was told. */
  #pause: Promise<unknown> = Promise.resolve();
  #failures = 0;

  constructor(options: ClientOptions) {
    this.#options = options;
    const timeouts = { connectTimeout: STALL_MS / 3, headersTimeout: STALL_MS, bodyTimeout: STALL_MS };
    this.#settings = options.isFenced ? { ...timeouts, connect: { lookup: publicLookup } } : timeouts;
    this.#direct = new Agent(this.#settings);
  }

  /** `read` is part of each try, so a body that breaks off or fails its check is fetched again. */
  async get<T>(ask: Ask, read: (reply: Reply) => Promise<T>): Promise<T> {
    const signal = ask.signal ?? this.#options.signal;
    for (let tries = 1; ; tries++) {
      await this.#pause;
      try {
        const value = await this.#try(ask, signal, read);
        this.#failures = 0;
        return value;
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof Passing)) throw error;
        const ms = this.#backoff(ask, error, tries);
        this.#options.onProgress(`${error.message} Trying again in ${Math.ceil(ms / 1000)} s`);
        const waiting = wait(ms, signal);
        if (error.waitMs !== null) this.#pause = Promise.allSettled([this.#pause, waiting]);
        await waiting;
      }
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.#direct.destroy(), this.#proxied?.destroy()]);
  }

  /** Throws when there is no use in waiting. */
  #backoff({ whenLimited }: Ask, { message, waitMs }: Passing, tries: number): number {
    const ms = Math.max(waitMs ?? 0, FIRST_BACKOFF_MS * 2 ** (tries - 1));
    if (tries < MOST_TRIES && ms <= LONGEST_WAIT_MS) return ms;
    if (waitMs !== null) {
      const time = new Date(Date.now() + Math.min(ms, 2 ** 40)).toISOString().replace(/T(.{8}).*/, ' $1 UTC');
      throw new PitwallError(
        'busy',
        `${message} Run the same command after ${time}${whenLimited ? `, or ${whenLimited}` : ''}.`,
      );
    }
    const isDown = ++this.#failures >= MOST_FAILURES;
    const outcome = `It was tried ${tries} times${isDown ? ', as were others, so the rest was not fetched' : ''}.`;
    throw new PitwallError(
      isDown ? 'busy' : 'unreachable',
      `${message} ${outcome} Check the network, and run the same command later.`,
    );
  }

  #dispatcherFor({ hostname }: URL): Dispatcher {
    if (isLoopback(hostname)) return this.#direct;
    this.#proxied ??= new EnvHttpProxyAgent(this.#settings);
    return this.#proxied;
  }

  async #try<T>(ask: Ask, signal: AbortSignal, read: (reply: Reply) => Promise<T>): Promise<T> {
    let { url, authorization } = ask;
    for (let hop = 0; hop <= MOST_REDIRECTS; hop++) {
      const { host } = url;
      if (this.#options.isFenced && !this.#cleared.has(url.hostname)) {
        await refuseInternal(url.hostname);
        this.#cleared.add(url.hostname);
      }
      const response = await request(url.origin + url.pathname + url.search, {
        dispatcher: this.#dispatcherFor(url),
        signal,
        headers: {
          'user-agent': 'pitwall',
          'accept-encoding': 'gzip',
          ...ask.headers,
          ...(authorization && { authorization }),
        },
      }).catch((error: unknown) => {
        throw whyFenced(error) ?? networkFault(error, host);
      });
      const { statusCode: status, headers, body } = response;
      body.on('error', () => {});
      try {
        if (status === 200) return await read({ headers, body: piecesOf(body, host) });
        const { location } = headers;
        const isRedirect =
          status >= 300 && status < 400 && typeof location === 'string' && URL.canParse(location, url.href);
        if (!isRedirect) {
          const fault = await faultOf(response, host);
          throw (fault instanceof Refusal && ask.explain?.(status, authorization !== ask.authorization)) || fault;
        }
        url = new URL(location, url);
        if (!/^https?:$/.test(url.protocol))
          throw new Refusal(status, `${host} redirects away from HTTP. Check the address.`);
        if (url.origin !== ask.url.origin || ask.keepsAuthorization?.(url, status) === false) authorization = undefined;
        // Reading it out keeps the connection for the next request.
        await body.dump();
      } finally {
        body.destroy();
      }
    }
    throw new Refusal(310, `${ask.url.host} redirects in a loop. Check the address.`);
  }
}
