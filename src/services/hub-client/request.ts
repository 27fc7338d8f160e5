// One request to a hub. Node's own `fetch` cannot be given a pin, and gives up on a reply after five minutes.
import { type IncomingMessage, request as plainRequest } from 'node:http';
import { request as tlsRequest } from 'node:https';
import { Readable } from 'node:stream';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import { type Trust, verifiedAgent } from '../../machine/tls/trust.ts';

const CONNECT_MS = 10_000;
/** The system then probes a quiet connection, so that a hub that has vanished is noticed. */
const PROBE_MS = 10_000;

export interface HubRequest {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Uint8Array | AsyncIterable<Uint8Array>;
  signal?: AbortSignal;
}

function unreachable(url: string, error: unknown): PitwallError {
  if (error instanceof PitwallError) return error;
  const code = systemCode(error) ?? '';
  const remedy = /^(EPROTO|ERR_SSL_(WRONG_VERSION|PACKET_LENGTH))/.test(code)
    ? 'It does not speak TLS. A hub on loopback is reached with http://.'
    : 'Check the address, and that `pitwall up` is running there.';
  return new PitwallError('unreachable', `Cannot reach the hub at ${url} (${code || messageOf(error)}). ${remedy}`);
}

async function* bodyOf(reply: IncomingMessage, url: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* reply;
  } catch {
    signal?.throwIfAborted();
    const causes = 'It may have stopped, or the token may have been revoked. Try again.';
    throw new PitwallError('unreachable', `The hub at ${url} broke off its answer. ${causes}`);
  }
}

function responseOf(reply: IncomingMessage, url: string, signal?: AbortSignal): Response {
  const status = reply.statusCode ?? 0;
  const headers = Object.entries(reply.headers).map(([name, value]): [string, string] => [name, String(value)]);
  if ([204, 205, 304].includes(status)) {
    reply.resume();
    return new Response(null, { status, headers });
  }
  const pieces = bodyOf(reply, url, signal);
  const body = new ReadableStream({
    async pull(controller): Promise<void> {
      const { done, value } = await pieces.next();
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: (): void => void reply.destroy(),
  });
  return new Response(body, { status, headers });
}

/** Settles at the reply's head, whatever its status. A redirect is not followed, since the token would go with it. */
export function requestHub(url: string, trust: Trust, path: string, asked: HubRequest): Promise<Response> {
  const { method = 'GET', headers, body, signal } = asked;
  const agent = verifiedAgent(url, trust);
  return new Promise((resolve, reject) => {
    const request = (agent ? tlsRequest : plainRequest)(url + path, { method, headers, signal, agent: agent ?? false });
    const timer = setTimeout(() => request.destroy(new Error('no answer')), CONNECT_MS);
    request.once('socket', (socket) => {
      socket.setKeepAlive(true, PROBE_MS);
      if (socket.connecting) socket.once('connect', () => clearTimeout(timer));
      else clearTimeout(timer);
    });
    request.on('error', (error) => {
      clearTimeout(timer);
      reject(signal?.aborted ? signal.reason : unreachable(url, error));
    });
    request.once('response', (reply) => {
      try {
        resolve(responseOf(reply, url, signal));
      } catch (error) {
        request.destroy(error as Error);
      }
    });
    if (typeof body !== 'object' || body instanceof Uint8Array) return void request.end(body);
    const source = Readable.from(body, { objectMode: false }).once('error', (error) => {
      // The fault is the source's, and is passed on as it is.
      reject(error);
      request.destroy();
    });
    source.pipe(request.once('close', () => source.destroy()));
  });
}
