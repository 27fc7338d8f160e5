// A reply as the cache holds it, and as each client is then sent it.
import { hash } from 'node:crypto';
import { ReadableStream } from 'node:stream/web';
import { promisify } from 'node:util';
import { createGunzip, gzip } from 'node:zlib';

/** A smaller body fits one packet as it is. */
const LEAST_GZIPPED = 1024;
/** Higher levels take twice as long over these replies, for a twentieth of their size. */
const GZIP_LEVEL = 4;

export interface KeptReply {
  status: number;
  headers: [string, string][];
  /** Of the body, so a write that leaves this reply as it was still gives a 304. Weak, since it covers both encodings. */
  etag: string;
  /** Only one encoding is held, which lets the same memory hold several times as many. */
  body: Buffer;
  isGzipped: boolean;
  /** Before that. */
  bytes: number;
}

export async function keepReply({ status, headers }: Response, body: Buffer): Promise<KeptReply> {
  const isGzipped = body.length >= LEAST_GZIPPED;
  const held = isGzipped ? await promisify(gzip)(body, { level: GZIP_LEVEL }) : body;
  return {
    status,
    headers: [...headers].filter(([name]) => name !== 'content-length'),
    etag: `W/"${hash('sha256', body, 'base64url').slice(0, 27)}"`,
    // Copied, since a small buffer is a slice of a larger one, which it would keep alive uncounted.
    body: Buffer.from(new Uint8Array(held).buffer),
    isGzipped,
    bytes: body.length,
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
const gunzipped = (body: Buffer): ReadableStream => ReadableStream.from(createGunzip({ chunkSize: 2 ** 18 }).end(body));

export function responseOf(reply: KeptReply, asked: Headers, wasKept: boolean): Response {
  const { status, etag, body, isGzipped, bytes } = reply;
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
  headers.set('Content-Length', String(isSentGzipped ? body.length : bytes));
  const sent = isGzipped && !isSentGzipped ? gunzipped(body) : body;
  return new Response(bytes > 0 ? (sent as Uint8Array<ArrayBuffer>) : null, { status, headers });
}
