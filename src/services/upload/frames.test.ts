import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { byteFrames, jsonFrame, readFrames } from './frames.ts';

const read = (pieces: Uint8Array[]) => Readable.from(readFrames(Readable.from(pieces))).toArray();

it('reads back what was written, wherever the stream is split', async () => {
  const file = fc.uint8Array({ minLength: 1 });
  const property = fc.asyncProperty(fc.string({ unit: 'grapheme' }), file, fc.nat(), async (name, bytes, at) => {
    const whole = Buffer.concat([jsonFrame({ name }), await buffer(byteFrames(Readable.from([bytes]))), jsonFrame(1)]);
    const cut = at % whole.length;
    const frames = await read([whole.subarray(0, cut), whole.subarray(cut)]);
    expect(frames).toEqual([{ json: { name } }, { bytes: Buffer.from(bytes) }, { json: 1 }]);
  });
  await fc.assert(property, { seed: 7 });
});

it('parts a piece that is longer than a frame', async () => {
  const frames = await read([await buffer(byteFrames(Readable.from([Buffer.alloc(2 ** 20 + 1)])))]);
  expect(frames.map(({ bytes }) => bytes.length)).toEqual([2 ** 20, 1]);
});

it.each([
  ['cut short', jsonFrame('whole').subarray(0, -1)],
  ['not frames', Buffer.from('{"sources": []}')],
  ['not frames', Buffer.from([0x42, 0xff, 0xff, 0xff, 0xff])],
  ['not JSON', Buffer.from('J\0\0\0\x01{')],
])('refuses what is %s', (why, bytes) => expect(read([bytes])).rejects.toThrow(why));
