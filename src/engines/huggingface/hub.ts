// Hugging Face's HTTP API. Redirects and pages are followed here, since that decides who sees the token.
import type { Dispatcher } from 'undici';
import { z } from 'zod';
import { messageOf, PitwallError, systemCode } from '../../core/errors.ts';
import {
  discard,
  downloadAgent,
  isDowngrade,
  MAX_REDIRECTS,
  type Response,
  redirectOf,
  requestBytes,
} from '../download.ts';
import type { RepoFile } from './choose.ts';

const MAX_PAGES = 100;

const listingSchema = z.array(
  z.object({
    type: z.string(),
    path: z.string(),
    size: z.number().int().nonnegative().default(0),
    lfs: z.object({ oid: z.string(), size: z.number().int().nonnegative() }).nullish(),
  }),
);

const infoSchema = z.object({
  siblings: z.array(z.object({ rfilename: z.string(), size: z.number().int().nonnegative().nullish() })),
});

/** A route of the API is missing, with no word that the repository is. Mirrors often serve only some of them. */
export class NoRoute extends PitwallError {}

export function endpoint(): URL {
  const text = `${(process.env.HF_ENDPOINT || 'https://huggingface.co').replace(/\/+$/, '')}/`;
  if (/^https?:\/\//i.test(text) && URL.canParse(text)) return new URL(text);
  throw new PitwallError(
    'usage',
    'HF_ENDPOINT is not an address. Set it to one such as https://huggingface.co, or unset it.',
  );
}

/** One repository on the hub. */
export class Hub {
  readonly #repo: string;
  readonly #revision: string;
  readonly #base = endpoint();
  readonly #token = process.env.HF_TOKEN?.trim() || null;
  readonly #signal: AbortSignal | undefined;
  readonly #stallMs: number;
  readonly #dispatcher: Dispatcher;

  constructor(repo: string, signal: AbortSignal | undefined, stallMs: number, revision = 'main') {
    this.#repo = repo;
    this.#revision = encodeURIComponent(revision);
    this.#signal = signal;
    this.#stallMs = stallMs;
    this.#dispatcher = downloadAgent(stallMs);
  }

  async list(): Promise<RepoFile[]> {
    const files: RepoFile[] = [];
    let url = new URL(`api/models/${this.#repo}/tree/${this.#revision}?recursive=true`, this.#base);
    for (let page = 0; page < MAX_PAGES; page++) {
      const { body, headers } = await this.#get(url, {});
      const text = await body.text().catch((error: unknown) => this.fail(error));
      for (const { type, path, size, lfs } of this.#parse(listingSchema, text)) {
        if (type === 'file') files.push({ path, size: lfs?.size ?? size, sha256: lfs?.oid.toLowerCase() ?? null });
      }
      const next = /<([^>]+)>;\s*rel="?next/.exec(String(headers.link))?.[1];
      if (next === undefined || !URL.canParse(next, url.href)) return files;
      url = this.#secure(url, new URL(next, url));
    }
    throw new PitwallError(
      'download',
      `${this.#repo} has too many files to list. Download the GGUF yourself and give its path.`,
    );
  }

  /** The files that the repository's description names, which may not give their sizes. */
  async siblings(): Promise<{ path: string; size: number | null }[]> {
    const revision = this.#revision === 'main' ? '' : `/revision/${this.#revision}`;
    const { body } = await this.#get(new URL(`api/models/${this.#repo}${revision}?blobs=true`, this.#base), {});
    const text = await body.text().catch((error: unknown) => this.fail(error));
    return this.#parse(infoSchema, text).siblings.map(({ rfilename, size }) => ({
      path: rfilename,
      size: size ?? null,
    }));
  }

  /** From one byte to another, or to the end. The server may ignore that and send it all, which shows in the status. */
  file(path: string, from: number, last?: number): Promise<Response> {
    const escaped = path.split('/').map(encodeURIComponent).join('/');
    const url = new URL(`${this.#repo}/resolve/${this.#revision}/${escaped}`, this.#base);
    return this.#get(url, from > 0 || last !== undefined ? { range: `bytes=${from}-${last ?? ''}` } : {});
  }

  /** Throws for a fault of the network. */
  fail(error: unknown): never {
    this.#signal?.throwIfAborted();
    const code = systemCode(error);
    const { host } = this.#base;
    if (code === 'UND_ERR_HEADERS_TIMEOUT' || code === 'UND_ERR_BODY_TIMEOUT') {
      throw new PitwallError(
        'timeout',
        `${host} sent nothing for ${this.#stallMs / 1000} s while fetching ${this.#repo}. Check the network and run it again. Whatever was downloaded is kept.`,
      );
    }
    // No cause is kept, and the text is only a last resort, since either could hold a request's headers.
    const why = code ?? (this.#token ? messageOf(error).replaceAll(this.#token, '…') : messageOf(error));
    throw new PitwallError(
      'download',
      `The connection to ${host} failed while fetching ${this.#repo} (${why}). Check the network and HF_ENDPOINT, and run it again. Whatever was downloaded is kept.`,
    );
  }

  close(): Promise<void> {
    return this.#dispatcher.destroy();
  }

  #parse<T>(schema: z.ZodType<T>, text: string): T {
    try {
      return schema.parse(JSON.parse(text));
    } catch {
      throw new PitwallError(
        'download',
        `${this.#base.host} did not answer as Hugging Face does. Check HF_ENDPOINT, and whether this network needs a sign-in.`,
      );
    }
  }

  async #get(first: URL, headers: Record<string, string>): Promise<Response> {
    let url = first;
    for (let hop = 0; hop <= MAX_REDIRECTS; hop++) {
      const trusted = this.#token !== null && url.origin === this.#base.origin;
      const authorization = trusted ? `Bearer ${this.#token}` : null;
      const asking = { dispatcher: this.#dispatcher, signal: this.#signal, headers, authorization };
      const response = await requestBytes(url, asking).catch((error: unknown) => this.fail(error));
      if (response.statusCode === 200 || response.statusCode === 206) return response;
      discard(response);
      const next = redirectOf(response, url);
      if (!next) throw this.#refusal(response, url);
      url = this.#secure(url, next);
    }
    throw new PitwallError('download', `${this.#base.host} redirects in a loop for ${this.#repo}. Check HF_ENDPOINT.`);
  }

  #secure(from: URL, to: URL): URL {
    if (!isDowngrade(from, to)) return to;
    throw new PitwallError(
      'download',
      `${from.host} redirects to plain HTTP, where ${this.#repo} could be swapped. Check HF_ENDPOINT, or download the file yourself and give its path.`,
    );
  }

  #refusal({ statusCode: status, headers }: Response, url: URL): PitwallError {
    const repo = this.#repo;
    const { host, origin } = this.#base;
    const code = headers['x-error-code'];
    const useToken = this.#token
      ? 'check that HF_TOKEN is valid and may read it'
      : 'set HF_TOKEN to a token that may read it';
    if (code === 'GatedRepo') {
      return new PitwallError(
        'unauthorized',
        `${repo} is gated. Accept its terms at ${origin}/${repo}, and ${useToken}.`,
      );
    }
    // The hub answers alike for a repository that is missing and one that is private.
    if (code === 'RepoNotFound' || (status === 404 && url.pathname.includes('/api/models/'))) {
      return new (code === undefined ? NoRoute : PitwallError)(
        'unknown_model',
        `${host} has no repository named ${repo}. Check the name, or if it is private ${useToken}.`,
      );
    }
    if ((status === 401 || status === 403) && url.origin === origin) {
      return new PitwallError(
        'unauthorized',
        `${host} refused ${repo} (HTTP ${status}): it is private, gated, misspelt or blocked on this network. Check the name, and ${useToken}.`,
      );
    }
    if (status === 404 && url.origin === origin) {
      const file = url.pathname.replace(/^.*\//, '');
      return new PitwallError('not_found', `${host} has no ${file} in ${repo}. Check the repository's name.`);
    }
    return new PitwallError(
      'download',
      `${url.host} answered HTTP ${status} for ${repo}. Try again later. Whatever was downloaded is kept.`,
    );
  }
}
