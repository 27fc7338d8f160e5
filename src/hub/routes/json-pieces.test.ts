import fc from 'fast-check';
import { Hono } from 'hono';
import { expect, it } from 'vitest';
import { OWN } from '../../core/registry/own-cost.ts';
import { Outage } from '../../store/outage.ts';
import { forReaders, type HubEnv } from '../access.ts';
import { replyToError } from '../errors.ts';
import { jsonInPieces, textOf } from './json-pieces.ts';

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

it('answers an early failure with its error, and never ends a reply that fails later as if it were whole', async () => {
  function replyOf(pieces: string[][], fails: boolean) {
    async function* runs() {
      yield* pieces;
      if (fails) throw new Outage('The database is away.');
    }
    const app = new Hono<HubEnv>().onError(replyToError).get('/', (c) => jsonInPieces(c, { runs: runs() }));
    return app.request('/');
  }
  const early = await replyOf([['one']], true);
  expect([early.status, await early.json()]).toMatchObject([503, { error: { message: 'The database is away.' } }]);
  const long = [['x'.repeat(2 ** 18)], ['two']];
  expect(await (await replyOf(long, false)).json()).toEqual({ runs: long.flat() });
  await expect((await replyOf(long, true)).text()).rejects.toThrow();
});

it("keeps a machine's price from a reader in every piece", async () => {
  const pricing = { prices: OWN, own: { price_usd: 3999 } };
  const text = await written({ pricing, rows: [{ pricing }] }, (some) => forReaders(JSON.stringify(some)));
  expect(JSON.parse(text)).toEqual({ pricing: { prices: OWN }, rows: [{ pricing: { prices: OWN } }] });
});
