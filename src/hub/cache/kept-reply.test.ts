import { randomBytes } from 'node:crypto';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { keepReply, responseOf } from './kept-reply.ts';

it.each([0, 1023, 1024, 3_000_000])('gives back %i bytes that came in pieces, in either encoding', async (length) => {
  const whole = randomBytes(length);
  const pieces = Array.from({ length: Math.ceil(length / 700) }, (_, at) => whole.subarray(at * 700, at * 700 + 700));
  const kept = await keepReply(new Response(), pieces);
  expect(kept.etag).toBe((await keepReply(new Response(), [whole])).etag);

  for (const encoding of ['gzip', 'identity']) {
    const response = responseOf(kept, new Headers({ 'accept-encoding': encoding }), true);
    const sent = Buffer.from(await response.arrayBuffer());
    expect(response.headers.get('content-length')).toBe(String(sent.length));
    expect(response.headers.has('content-encoding')).toBe(encoding === 'gzip' && length >= 1024);
    expect((response.headers.has('content-encoding') ? gunzipSync(sent) : sent).equals(whole)).toBe(true);
  }
});
