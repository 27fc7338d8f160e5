import { gunzipSync } from 'node:zlib';
import { OpenAPIHono } from '@hono/zod-openapi';
import { expect, it, onTestFinished, vi } from 'vitest';
import { tempFolder } from '../../../test/support/temp.ts';
import { addMember } from '../../store/members.ts';
import { openStore } from '../../store/open.ts';
import { type HubEnv, hidePurchases } from '../access.ts';
import { replyToError } from '../errors.ts';
import { cacheRoutes } from './cache.ts';
import type { Services } from './shared.ts';

/** The cache before one route, which is in a cached family and outside one too. */
async function cached(compute: () => unknown) {
  const store = await openStore(tempFolder());
  onTestFinished(() => store.destroy());
  const app = new OpenAPIHono<HubEnv>();
  app.onError(replyToError).use(async (c, next) => {
    c.env = { incoming: { socket: { destroyed: c.req.header('gone') === 'yes' } } } as HubEnv['Bindings'];
    c.set('role', c.req.header('role') === 'read' ? 'read' : 'admin');
    c.header('Cache-Control', 'no-store');
    await next();
  }, hidePurchases);
  cacheRoutes(app, { store } as Services);
  const route = vi.fn(compute);
  for (const path of ['/api/dashboard/thing', '/api/dashboard/power', '/api/thing'])
    app.get(path, async (c) => c.json((await route()) as object));
  const get = async (headers = {}, query = '') => app.request(`/api/dashboard/thing${query}`, { headers });
  return { store, app, route, get };
}

it('computes a reply once, and answers 304 for as long as its body is the same', async () => {
  let body = 'one';
  const { store, route, get } = await cached(() => ({ body }));
  const replies = await Promise.all([get({}, '?a=1&b=2'), get({}, '?b=2&a=1')]);
  expect(await Promise.all(replies.map((one) => one.json()))).toEqual([{ body }, { body }]);
  const { headers } = replies[0];
  expect(headers.get('cache-control')).toBe('private, no-cache');
  const again = () => get({ 'if-none-match': `"other", ${headers.get('etag')}` }, '?a=1&b=2');
  expect([(await again()).status, await (await again()).text(), route.mock.calls.length]).toEqual([304, '', 1]);

  await addMember(store, 'unrelated');
  expect([(await again()).status, route.mock.calls.length]).toEqual([304, 2]);
  body = 'two';
  await addMember(store, 'related');
  expect(await (await again()).json()).toEqual({ body: 'two' });
});

it("keeps apart the orders of one parameter's values, and leaves other routes alone", async () => {
  const { app, route, get } = await cached(() => ({}));
  for (const query of ['?a=1&a=2', '?a=2&a=1', '?%61=2&a=1', '?a=1&%61=2']) await get({}, query);
  for (const _ of [1, 2]) expect((await app.request('/api/thing')).headers.get('cache-control')).toBe('no-store');
  expect(route).toHaveBeenCalledTimes(6);
});

it('does not give a reply that a write overtook to anyone who asks after that write', async () => {
  const ends: ((body: object) => void)[] = [];
  const { store, get } = await cached(() => new Promise((end) => ends.push(end)));
  const early = get();
  await vi.waitUntil(() => ends.length === 1, { interval: 1 });
  await addMember(store, 'meanwhile');
  const late = get();
  await vi.waitUntil(() => ends.length === 2, { interval: 1 });
  ends[1]?.({ is: 'new' });
  await late;
  ends[0]?.({ is: 'old' });
  await early;
  expect(await (await get()).json()).toEqual({ is: 'new' });
});

it('keeps roles apart, and hides a purchase from readers without parsing each hit', async () => {
  const pricing = { prices: 'own', usd_per_hour: 1, own: { price_usd: 4321 } };
  const { get, route } = await cached(() => ({ pricing, padding: 'x'.repeat(2000) }));
  const textFor = async (role: string) => (await get({ role })).text();
  expect(await textFor('admin')).toContain('4321');
  expect(await textFor('read')).not.toContain('4321');
  const parse = vi.spyOn(JSON, 'parse');
  onTestFinished(() => parse.mockRestore());
  const zipped = await get({ role: 'read', 'accept-encoding': 'gzip' });
  expect(zipped.headers.get('content-encoding')).toBe('gzip');
  expect(gunzipSync(await zipped.arrayBuffer()).toString()).toBe(await textFor('read'));
  expect([await textFor('admin'), route.mock.calls.length]).toEqual([expect.stringContaining('4321'), 2]);
  expect(parse).not.toHaveBeenCalled();
});

it('keeps nothing that reads telemetry, and works out nothing for a client that has gone', async () => {
  let samples = 0;
  const { app, get } = await cached(() => ({ samples: ++samples }));
  await get({ gone: 'yes' });
  for (const samples of [1, 2]) expect(await (await app.request('/api/dashboard/power')).json()).toEqual({ samples });
});

it('gives an error no ETag, and tries again', async () => {
  const { get, route } = await cached(() => ({}));
  route.mockRejectedValueOnce(new Error('Locked.'));
  const { status, headers } = await get({ 'if-none-match': '*' });
  expect([status, headers.get('etag'), headers.get('cache-control')]).toEqual([500, null, 'no-store']);
  expect((await get()).status).toBe(200);
});
