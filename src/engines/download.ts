// What every download of a model has in common. These go through undici and the user's proxy, since nothing is timed.
import { type Dispatcher, EnvHttpProxyAgent, request } from 'undici';

export const MAX_REDIRECTS = 8;
const CONNECT_MS = 10_000;

export type Response = Dispatcher.ResponseData;

/** Gives up on a server that is silent for `stallMs`. */
export function downloadAgent(stallMs: number): Dispatcher {
  return new EnvHttpProxyAgent({
    connectTimeout: Math.min(stallMs, CONNECT_MS),
    headersTimeout: stallMs,
    bodyTimeout: stallMs,
  });
}

interface Asking {
  dispatcher: Dispatcher;
  signal: AbortSignal | undefined;
  headers: Record<string, string>;
  authorization?: string | null;
}

/** Asks for the bytes as they are, since ranges and hashes are of those. A password in `url` is not sent. */
export function requestBytes(url: URL, { dispatcher, signal, headers, authorization }: Asking): Promise<Response> {
  return request(url.origin + url.pathname + url.search, {
    dispatcher,
    signal,
    headers: {
      ...headers,
      'user-agent': 'pitwall',
      'accept-encoding': 'identity',
      ...(authorization && { authorization }),
    },
  });
}

/** Null unless the reply to `url` redirects, and to HTTP. The caller follows it, and so decides who sees a token. */
export function redirectOf({ statusCode, headers: { location } }: Response, url: URL): URL | null {
  if (statusCode < 300 || statusCode >= 400 || typeof location !== 'string') return null;
  const next = URL.canParse(location, url.href) ? new URL(location, url) : null;
  return next && /^https?:$/.test(next.protocol) ? next : null;
}

/** What comes over plain HTTP could be swapped on its way. */
export const isDowngrade = (from: URL, to: URL): boolean => from.protocol === 'https:' && to.protocol === 'http:';

/** Where in its file a reply starts. NaN for a part that does not say. */
export function startOf({ statusCode, headers }: Response): number {
  return statusCode === 206 ? Number(/^bytes (\d+)-/.exec(String(headers['content-range']))?.[1]) : 0;
}

/** Ends a reply that is not wanted, however long it is. */
export function discard({ body }: Response): void {
  body.on('error', () => {}).destroy();
}
