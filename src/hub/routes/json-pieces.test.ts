import fc from 'fast-check';
import { expect, it } from 'vitest';
import { OWN } from '../../core/registry/own-cost.ts';
import { forReaders } from '../access.ts';
import { textOf } from './json-pieces.ts';

async function written(...args: Parameters<typeof textOf>) {
  let text = '';
  for await (const piece of textOf(...args)) text += piece;
  return text;
}

it('writes what JSON.stringify does', async () => {
  const list = fc.oneof(fc.array(fc.jsonValue({ maxDepth: 2 })), fc.array(fc.nat(), { minLength: 99, maxLength: 301 }));
  const value = fc.oneof(list, fc.dictionary(fc.string(), fc.oneof(list, fc.jsonValue(), fc.constant(undefined))));
  await fc.assert(fc.asyncProperty(value, async (one) => (await written(one)) === JSON.stringify(one)));
});

it('joins a list that comes in pieces, of which any may be empty', async () => {
  const property = fc.asyncProperty(fc.array(fc.array(fc.nat(), { maxLength: 2 })), async (pieces) => {
    async function* coming() {
      yield* pieces;
    }
    return (await written(coming())) === JSON.stringify(pieces.flat());
  });
  await fc.assert(property);
});

it("keeps a machine's price from a reader in every piece", async () => {
  const pricing = { prices: OWN, own: { price_usd: 3999 } };
  const text = await written({ pricing, rows: [{ pricing }] }, (some) => forReaders(JSON.stringify(some)));
  expect(JSON.parse(text)).toEqual({ pricing: { prices: OWN }, rows: [{ pricing: { prices: OWN } }] });
});
