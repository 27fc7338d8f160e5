// A reply as the cache holds it, and as each client is then sent it.
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { ReadableStream } from 'node:stream/web';
import { createGunzip, createGzip } from 'node:zlib';

/** A smaller body fits one packet as it is. */
const LEAST_GZIPPED = 1024;
/** Higher levels take twice as long over these replies, for a twentieth of their size. */
const GZIP_LEVEL = 4;

/** Of bytes that have not been compressed yet. */
const MOST_WAITING = 2 ** 20;

/** A longer body stays in blocks of about this size, since joining them would hold it twice. */
const BLOCK_BYTES = 2 ** 20;

export interface KeptReply {
  status: number;
  headers: [string, string][];
  /** Of the body, so a write that leaves this reply as it was still gives a 304. Weak, since it covers both encodings. */
  etag: string;
  /** Only one encoding is held, which lets the same memory hold several times as many. */
  blocks: Buffer[];
  isGzipped: boolean;
  /** Before that. */
  bytes: number;
}

export const lengthOf = (pieces: Uint8Array[]): number => pieces.reduce((bytes, { length }) => bytes + length, 0);

/** In memory of its own. `Buffer.concat` gives a slice of a larger buffer when short, which it would keep alive uncounted. */
function joined(pieces: Uint8Array[]): Buffer {
  const whole = Buffer.allocUnsafeSlow(lengthOf(pieces));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}

/** Each piece is compressed on another thread while the next is made, and only a short body is ever held as it came. */
export async function keepReply(
  { status, headers }: Response,
  body: AsyncIterable<Uint8Array> | Uint8Array[],
): Promise<KeptReply> {
  const [digest, plain] = [createHash('sha256'), [] as Uint8Array[]];
  const zip = createGzip({ level: GZIP_LEVEL, chunkSize: 2 ** 16 });
  const [blocks, zipped] = [[] as Buffer[], [] as Buffer[]];
  zip.on('data', (piece: Buffer) => {
    if (lengthOf(zipped) >= BLOCK_BYTES) blocks.push(joined(zipped.splice(0)));
    zipped.push(piece);
  });
  let bytes = 0;
  try {
    for await (const piece of body) {
      digest.update(piece);
      bytes += piece.length;
      plain.push(piece);
      if (bytes >= LEAST_GZIPPED) for (const some of plain.splice(0)) zip.write(some);
      if (zip.writableLength > MOST_WAITING) await once(zip, 'drain');
    }
    if (bytes >= LEAST_GZIPPED) await finished(zip.end());
  } finally {
    zip.destroy();
  }
  return {
    status,
    headers: [...headers].filter(([name]) => name !== 'content-length'),
    etag: `W/"${digest.digest('base64url').slice(0, 27)}"`,
    blocks: [...blocks, joined([...plain, ...zipped])],
    isGzipped: bytes >= LEAST_GZIPPED,
    bytes,
  };
}

export function acceptsGzip(header: string | null): boolean {
  const weights = new Map(
    (header ?? '').split(',').map((part) => {
      const [name = '', weight = 'q=1'] = part.toLowerCase().replaceAll(' ', '').split(';');
      return [name, Number(weight.slice(2))];
    }),
  );
  return (weights.get('gzip') ?? weights.get('*') ?? 0) > 0;
}

function isHeld(header: string | null, etag: string): boolean {
  const tags = header?.split(',').map((tag) => tag.trim()) ?? [];
  return tags.some((tag) => tag === '*' || tag === etag || `W/${tag}` === etag);
}

/** As the client reads it, so that slow ones do not each hold a whole copy. */
function gunzipped(blocks: Buffer[]): ReadableStream {
  return ReadableStream.from(Readable.from(blocks).pipe(createGunzip({ chunkSize: 2 ** 18 })));
}

export function responseOf(reply: KeptReply, asked: Headers, wasKept: boolean): Response {
  const { status, etag, blocks, isGzipped, bytes } = reply;
  const headers = new Headers(reply.headers);
  headers.set('Vary', 'Accept-Encoding, Authorization, Cookie');
  if (status === 200) {
    // A browser keeps it, and asks each time whether it still holds.
    headers.set('Cache-Control', 'private, no-cache');
    headers.set('Cache-Status', wasKept ? 'Pitwall; hit' : 'Pitwall; fwd=miss');
    headers.set('ETag', etag);
    if (isHeld(asked.get('if-none-match'), etag)) return new Response(null, { status: 304, headers });
  }
  const isSentGzipped = isGzipped && acceptsGzip(asked.get('accept-encoding'));
  if (isSentGzipped) headers.set('Content-Encoding', 'gzip');
  headers.set('Content-Length', String(isSentGzipped ? lengthOf(blocks) : bytes));
  const held = (): Buffer | ReadableStream =>
    blocks.length === 1 ? (blocks[0] as Buffer) : ReadableStream.from(blocks);
  const sent = isGzipped && !isSentGzipped ? gunzipped(blocks) : held();
  return new Response(bytes > 0 ? (sent as Uint8Array<ArrayBuffer>) : null, { status, headers });
}
