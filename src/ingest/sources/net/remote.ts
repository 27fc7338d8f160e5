// One source's connections and temporary files.
import { createHash } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { gunzipSync } from 'node:zlib';
import { PitwallError } from '../../../core/errors.ts';
import type { Found, Input, SourceOptions } from '../../input.ts';
import { isGzip } from '../gzip.ts';
import { LARGEST_FILE, LARGEST_LISTING, sizeText } from '../limits.ts';
import { fileMember } from '../member.ts';
import { Scratch, type Spooled } from '../scratch.ts';
import { unpack } from '../unpack.ts';
import { type Ask, Client, type Reply } from './client.ts';
import { Passing } from './faults.ts';

export interface Checksum {
  algorithm: 'sha256' | 'md5';
  hex: string;
}

export interface Download extends Spooled {
  /** It is a web page, whatever was asked for. */
  isPage: boolean;
}

const tooLarge = (limit: number): PitwallError =>
  new PitwallError('bad_file', `The answer is over the limit of ${sizeText(limit)}. Check the address.`);

/** Undefined for what is not JSON. Gzip is told by content, since InferenceX's site sends it unasked. */
async function jsonOf({ body }: Reply): Promise<unknown> {
  const pieces: Buffer[] = [];
  let size = 0;
  for await (const piece of body) {
    size += piece.length;
    if (size > LARGEST_LISTING) throw tooLarge(LARGEST_LISTING);
    pieces.push(piece);
  }
  const bytes = Buffer.concat(pieces);
  try {
    return JSON.parse(
      (isGzip(bytes) ? gunzipSync(bytes, { maxOutputLength: LARGEST_LISTING }) : bytes).toString().trimStart(),
    );
  } catch {
    return undefined;
  }
}

export class Remote {
  readonly options: SourceOptions;
  readonly #client: Client;
  readonly #scratch = new Scratch();

  /** Only an address that was typed is fenced: the others are built from this machine's own settings. */
  constructor(options: SourceOptions, isTyped = false) {
    this.options = options;
    this.#client = new Client({ ...options, isFenced: isTyped && options.isFenced });
  }

  json(ask: Ask): Promise<{ value: unknown; headers: IncomingHttpHeaders }> {
    return this.#client.get(ask, async (reply) => ({ value: await jsonOf(reply), headers: reply.headers }));
  }

  /** The bytes are kept as they came. What is gzip is unpacked when it is read. */
  download(ask: Ask, checksum: Checksum | null = null): Promise<Download> {
    const headers = checksum ? { ...ask.headers, 'accept-encoding': 'identity' } : ask.headers;
    return this.#client.get({ ...ask, headers }, async (reply) => {
      if (Number(reply.headers['content-length']) > LARGEST_FILE) throw tooLarge(LARGEST_FILE);
      const hash = checksum && createHash(checksum.algorithm);
      let isPage: boolean | undefined;
      async function* watched(): AsyncGenerator<Buffer> {
        for await (const piece of reply.body) {
          hash?.update(piece);
          isPage ??=
            /^\s*</.test(piece.toString('utf8', 0, 256)) ||
            (isGzip(piece) && /html/.test(String(reply.headers['content-type'])));
          yield piece;
        }
        if (checksum && hash?.digest('hex') !== checksum.hex) {
          throw new Passing(`It arrived damaged: it does not match its ${checksum.algorithm} digest.`);
        }
      }
      return { ...(await this.#scratch.spool(watched(), ask.signal ?? this.options.signal)), isPage: isPage ?? false };
    });
  }

  /** Hands over what a download holds, and then removes it. */
  async *read(download: Download, known: Omit<Input, 'open' | 'sibling'>): AsyncGenerator<Found> {
    try {
      yield* unpack(fileMember(download.file, download.size, known), {
        scratch: this.#scratch,
        signal: this.options.signal,
      });
    } finally {
      this.#scratch.discard(download);
    }
  }

  async close(): Promise<void> {
    await this.#client.close();
    this.#scratch.remove();
  }
}

export async function* withRemote(
  options: SourceOptions,
  find: (remote: Remote) => AsyncIterable<Found>,
  isTyped = false,
): AsyncGenerator<Found> {
  const remote = new Remote(options, isTyped);
  try {
    yield* find(remote);
  } finally {
    await remote.close();
  }
}
