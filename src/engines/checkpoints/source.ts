// Asks an address for a file. The address may hold a token, so no error has more of it than its host.
import { unescape as percentDecoded } from 'node:querystring';
import { PitwallError, systemCode } from '../../core/errors.ts';
import type { Response } from '../download.ts';
import { discard, downloadAgent, isDowngrade, MAX_REDIRECTS, redirectOf, requestBytes } from '../download.ts';
import { endpoint } from '../huggingface/hub.ts';

const STALL_MS = 60_000;
const KEPT = 'Sync again, which goes on from what was downloaded.';

/** A fault that may well be gone at the next try. */
export class Interrupted extends PitwallError {}

/** Hugging Face's page about a file stands for the file. */
function directAddress(written: string): URL {
  const url = new URL(written);
  if (url.origin === endpoint().origin) url.pathname = url.pathname.replace(/^(\/[^/]+\/[^/]+)\/blob\//, '$1/resolve/');
  return url;
}

export class Source {
  readonly host: string;
  readonly #url: URL;
  readonly #isPinned: boolean;
  readonly #signal: AbortSignal;
  readonly #dispatcher = downloadAgent(STALL_MS);

  /** `isPinned` says that a hash will vouch for what arrives. */
  constructor(url: string, isPinned: boolean, signal: AbortSignal) {
    this.#url = directAddress(url);
    this.#isPinned = isPinned;
    this.#signal = signal;
    this.host = this.#url.host;
  }

  /** A reply of 200, 206 or 416. Redirects are followed here, since that decides who sees a credential. */
  async get(headers: Record<string, string>): Promise<Response> {
    let url = this.#url;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const authorization = this.#credentialFor(url);
      const asking = { dispatcher: this.#dispatcher, signal: this.#signal, headers, authorization };
      const response = await requestBytes(url, asking).catch((error: unknown) => this.fail(error, url.host));
      if ([200, 206, 416].includes(response.statusCode)) return response;
      discard(response);
      url = this.#next(response, url);
    }
    throw new PitwallError('download', `${this.host} redirects in a loop. Check the address.`);
  }

  /** Throws for a fault of the network. Only its code is kept, since its text may quote the request. */
  fail(error: unknown, host = this.host): never {
    this.#signal.throwIfAborted();
    const code = systemCode(error) ?? 'it ended early';
    if (/CERT|SSL|TLS|SIGNATURE/.test(code)) {
      const remedy = 'If its authority is your own, start the hub with NODE_EXTRA_CA_CERTS.';
      throw new PitwallError('download', `No secure connection could be made to ${host} (${code}). ${remedy}`);
    }
    throw new Interrupted('download', `The connection to ${host} failed (${code}). Check the network. ${KEPT}`);
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #credentialFor({ origin }: URL): string | null {
    const { username, password } = this.#url;
    if (origin === this.#url.origin && (username || password)) {
      return `Basic ${Buffer.from(`${percentDecoded(username)}:${percentDecoded(password)}`).toString('base64')}`;
    }
    const token = process.env.HF_TOKEN?.trim();
    return token && origin === endpoint().origin ? `Bearer ${token}` : null;
  }

  #next(response: Response, url: URL): URL {
    const next = redirectOf(response, url);
    if (!next) throw refusal(response.statusCode, url);
    if (isDowngrade(url, next) && !this.#isPinned) {
      throw new PitwallError(
        'download',
        `${url.host} redirects to plain HTTP, where the file could be swapped. Add it again with its SHA-256.`,
      );
    }
    return next;
  }
}

function refusal(status: number, { host, origin }: URL): PitwallError {
  const answered = `${host} answered HTTP ${status}.`;
  if (status === 401 || status === 403) {
    const remedy =
      origin === endpoint().origin
        ? 'If the model is gated or private, accept its terms and start the hub with an HF_TOKEN that may read it.'
        : 'It may need a token in the address, or the one there may have expired.';
    return new PitwallError('unauthorized', `${answered} ${remedy}`);
  }
  if (status >= 500 || status === 408 || status === 429) return new Interrupted('download', `${answered} ${KEPT}`);
  return new PitwallError('download', `${answered} Check the address.`);
}
