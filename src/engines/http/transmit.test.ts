import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { until } from '../../../test/support/pitwall.ts';
import { type RawCall, startRawServer } from '../../../test/support/raw-server.ts';
import { ask } from './client.ts';
import { poolFor } from './pool.ts';
import { encodeRequest, withExtraBody } from './request.ts';
import { transmit } from './transmit.ts';

const HELLO = 'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello';

async function get(address: string, headers?: Record<string, string>) {
  const endpoint = { address, apiKey: null, timeoutMs: 5000, headers };
  const seen = { body: '', sends: 0 };
  const reader = {
    read(text: string) {
      seen.body += text;
      return false;
    },
    end: () => seen,
  };
  const onSent = () => void seen.sends++;
  return transmit(endpoint, {
    text: encodeRequest(endpoint, '/'),
    reader,
    onSent,
    signal: new AbortController().signal,
  });
}

it('uses a connection again, unless the server says not to', async () => {
  const kept = await startRawServer(({ socket }) => socket.write(HELLO));
  const closed = await startRawServer(({ socket }) => socket.write(HELLO.replace('\r\n', '\r\nConnection: close\r\n')));
  for (const { url } of [kept, kept, kept, closed, closed, closed]) await get(url);
  expect([kept.sockets.length, closed.sockets.length]).toEqual([1, 3]);
});

it('sends on connections that were opened beforehand, and passes over those that have since closed', async () => {
  const server = await startRawServer(({ socket }) => socket.write(HELLO));
  await poolFor({ address: server.url }).fill(40);
  await until(() => server.sockets.length === 40);
  await Promise.all(Array.from({ length: 40 }, () => get(server.url)));
  expect(server.sockets).toHaveLength(40);

  for (const socket of server.sockets) socket.end();
  await until(() => server.sockets.every((socket) => socket.destroyed));
  expect(await get(server.url)).toEqual({ body: 'hello', sends: 1 });
});

describe('a keep-alive race', () => {
  const onReuse = (fail: (call: RawCall) => unknown) =>
    startRawServer((call) => (call.onConnection === 0 ? call.socket.write(HELLO) : fail(call)));

  it.each<[string, (call: RawCall) => unknown]>([
    ['a close', ({ socket }) => socket.end()],
    ['a reset', ({ socket }) => socket.resetAndDestroy()],
    ['a 408', ({ socket }) => socket.end('HTTP/1.1 408 Request Timeout\r\nContent-Length: 0\r\n\r\n')],
  ])('that ends in %s has the request sent again, and timed from then', async (_, fail) => {
    const server = await onReuse(fail);
    await get(server.url);
    expect(await get(server.url)).toEqual({ body: 'hello', sends: 2 });
  });

  it.each<[string, (call: RawCall) => unknown]>([
    ['began its reply', ({ socket }) => socket.end(HELLO.slice(0, -2))],
    ['held the request for a while', ({ socket }) => sleep(1000).then(() => socket.end())],
  ])('is not supposed of a server that %s', async (_, fail) => {
    const server = await onReuse(fail);
    await get(server.url);
    await expect(get(server.url)).rejects.toThrow(/closed the stream before finishing/);
    expect(server.seen.requests).toBe(2);
  });

  it('is supposed however late the close comes, for a question that can safely be asked again', async () => {
    const server = await onReuse(({ socket }) => sleep(400).then(() => socket.end()));
    await get(server.url);
    await ask({ address: server.url, apiKey: null, timeoutMs: 10_000 }, '/', new AbortController().signal);
    expect(server.seen.requests).toBe(3);
  });

  it('is supposed only once, and never of a new connection', async () => {
    const server = await startRawServer(({ socket, index }) => (index === 0 ? socket.write(HELLO) : socket.end()));
    await get(server.url);
    await expect(get(server.url)).rejects.toThrow(/closed the stream/);
    await expect(get(server.url)).rejects.toThrow(/closed the stream/);
    expect(server.seen.requests).toBe(4);
  });
});

it('says so when a reply is compressed', async () => {
  const server = await startRawServer(({ socket }) =>
    socket.end(HELLO.replace('\r\n', '\r\nContent-Encoding: gzip\r\n')),
  );
  await expect(get(server.url)).rejects.toThrow(/compressed its reply \(gzip\).*proxy/);
});

it("keeps a header's value out of an error that repeats it", async () => {
  const server = await startRawServer(({ socket }) => socket.end('HTTP/1.1 403 No\r\n\r\nBad token hunter2hunter2'));
  await expect(get(server.url, { authorization: 'Token hunter2hunter2' })).rejects.toThrow(/Bad token \[key\]\./);
  await expect(get(server.url, { cookie: 'a=1; id="hunter2hunter2"' })).rejects.toThrow(/Bad token \[key\]\./);
});

it('counts a body in bytes, and lets a header replace its own', () => {
  const endpoint = { address: 'http://engine:8000/prefix', apiKey: 'key', timeoutMs: 1, headers: { host: 'other' } };
  expect(encodeRequest(endpoint, '/v1/completions', { prompt: '€' }).split('\r\n')).toEqual([
    'POST /prefix/v1/completions HTTP/1.1',
    'host: other',
    'user-agent: pitwall',
    'accept-encoding: identity',
    'content-type: application/json',
    'content-length: 16',
    'authorization: Bearer key',
    '',
    '{"prompt":"€"}',
  ]);
});

it('merges extra fields into objects, and removes those that are null', () => {
  const body = { ignore_eos: true, options: { num_ctx: 8, seed: 1 }, stop: ['a'] };
  const extra = { ignore_eos: null, options: { seed: 2, top_k: 1 }, stop: ['b'] };
  expect(withExtraBody(body, extra)).toEqual({ options: { num_ctx: 8, seed: 2, top_k: 1 }, stop: ['b'] });
});
