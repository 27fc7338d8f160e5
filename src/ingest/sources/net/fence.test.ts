import { describe, expect, it, onTestFinished, vi } from 'vitest';
import { startServer } from '../../../../test/support/fake-server.ts';
import { Client } from './client.ts';
import { isPublicAddress } from './fence.ts';

/** Every name means this machine, after as many lookups as are to fail. */
const dns = vi.hoisted(() => ({ failures: 0 }));
vi.mock('node:dns', () => ({
  lookup: (_name: string, _options: object, done: (error: Error | null, found?: object[]) => void) =>
    dns.failures-- > 0 ? done(new Error('ENOTFOUND')) : done(null, [{ address: '127.0.0.1', family: 4 }]),
}));

function fenced() {
  const client = new Client({ signal: new AbortController().signal, onProgress: () => {}, isFenced: true });
  onTestFinished(() => client.close());
  onTestFinished(() => void vi.unstubAllEnvs());
  return (address: string) => client.get({ url: new URL(address) }, async () => 'read');
}

describe('a fenced client', () => {
  it('tells public addresses from the rest, however they are wrapped', () => {
    const internal = ['0.0.0.0', '127.9.9.9', '10.1.2.3', '172.31.0.1', '192.168.1.1', '169.254.7.7', '100.64.0.1'];
    const wrapped = ['::ffff:10.1.2.3', '::ffff:7f00:1', '64:ff9b::a01:203', '2002:a01:203::'];
    expect(
      [...internal, ...wrapped, '::', '::1', 'fe80::1', 'fd12::1', 'ff02::1', '240.0.0.1'].filter(isPublicAddress),
    ).toEqual([]);
    const others = ['203.0.113.9', '172.32.0.1', '2001:db8::1', '64:ff9b::cb00:7109'];
    expect(others.filter(isPublicAddress)).toEqual(others);
  });

  it.each([false, true])('does not reach this machine by any name or spelling (by proxy: %s)', async (isProxied) => {
    const server = await startServer((call) => call.json([]));
    vi.stubEnv('http_proxy', isProxied ? server.url : '');
    const get = fenced();
    for (const host of ['files.test', 'localhost.', 'a.localhost', '127.1', '2130706433', '[::ffff:127.0.0.1]']) {
      await expect(get(`http://${host}:${server.port}/`)).rejects.toThrow(/fetches only public addresses/);
    }
    expect(server.calls).toEqual([]);
  });

  it('checks a name again as it dials, and each redirect from a host that is allowed', async () => {
    const server = await startServer((call) => call.response.writeHead(302, { location: inner }).end());
    const inner: string = `http://files.test:${server.port}/inner`;
    vi.stubEnv('http_proxy', '');
    vi.stubEnv('PITWALL_IMPORT_HOSTS', '127.0.0.1');
    dns.failures = 1;
    await expect(fenced()(server.url)).rejects.toThrow(/files.test is not one/);
    expect(server.calls.map(({ path }) => path)).toEqual(['/']);
  });
});
