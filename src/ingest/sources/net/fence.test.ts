import { describe, expect, it, onTestFinished } from 'vitest';
import { startServer } from '../../../../test/support/fake-server.ts';
import { Client } from './client.ts';
import { isPublicAddress } from './fence.ts';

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

  it('does not dial a name that resolves to this machine, nor this machine in another spelling', async () => {
    const server = await startServer((call) => call.json([]));
    const client = new Client({ signal: new AbortController().signal, onProgress: () => {}, isFenced: true });
    onTestFinished(() => client.close());
    for (const host of ['localhost', '127.1', '2130706433', '[::ffff:127.0.0.1]']) {
      const asked = client.get({ url: new URL(`http://${host}:${server.port}/`) }, async () => 'read');
      await expect(asked).rejects.toThrow(/fetches only public addresses/);
    }
    expect(server.calls).toEqual([]);
  });
});
