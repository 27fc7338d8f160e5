import { Readable } from 'node:stream';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import type { Response } from '../download.ts';
import { rangesOf } from './ranges.ts';

const data = Buffer.from(Uint32Array.from({ length: 50_000 }, (_, index) => index).buffer);

/** `answer` gives the range that the server sends for the one asked, or null for the whole file. */
async function fetchAll(answer: (from: number, last: number) => [number, number] | null) {
  const request = async (from: number, last: number) => {
    const range = answer(from, last);
    const sent = range ? data.subarray(range[0], range[1] + 1) : data;
    const headers = range ? { 'content-range': `bytes ${range.join('-')}/${data.length}` } : {};
    const body = Readable.from([sent.subarray(0, 1000), sent.subarray(1000)]);
    return { statusCode: range ? 206 : 200, headers, body } as unknown as Response;
  };
  const fail = (error: unknown) => {
    throw error;
  };
  return Buffer.concat(await Readable.from(rangesOf({ name: 'the file', size: data.length, request, fail })).toArray());
}

it('gives each byte once, from a server that starts early, stops short, or gives up on ranges', () =>
  fc.assert(
    fc.asyncProperty(
      fc.nat(2000),
      fc.integer({ min: 10_000, max: 300_000 }),
      fc.boolean(),
      async (early, most, givesUp) => {
        const all = await fetchAll((from, last) =>
          givesUp && from > 0 ? null : [Math.max(0, from - early), Math.min(last, from + most)],
        );
        expect(all.equals(data)).toBe(true);
      },
    ),
    { numRuns: 40 },
  ));

it('refuses a range that starts late, or adds nothing', async () => {
  await expect(fetchAll((from, last) => [from + 1, last])).rejects.toThrow(/wrong part of the file/);
  await expect(fetchAll(() => [0, 99])).rejects.toThrow(/wrong part of the file/);
});
