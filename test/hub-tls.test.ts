// A hub beyond loopback speaks TLS, and nothing is sent to one whose certificate has not passed.
import { X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { hubToken } from '../src/hub/credentials.ts';
import { type ExposureChoice, exposureOf, reachOf } from '../src/hub/exposure.ts';
import { whyForeign } from '../src/hub/foreigners.ts';
import { startHub } from '../src/hub/hub.ts';
import { pinOf, verifiedAgent } from '../src/machine/tls/trust.ts';
import { findHub, type HubChoice, needHub } from '../src/services/hub-client/find.ts';
import { announceHub } from '../src/services/hub-client/running.ts';
import { hubIdentity, issueToken } from '../src/services/tokens.ts';
import { openStore } from '../src/store/open.ts';
import { makeCertificate } from './support/certificate.ts';
import { deadAddress } from './support/fake-server.ts';
import { jobRow } from './support/finding.ts';
import { folderOf } from './support/importing.ts';
import { createNetwork } from './support/netns.ts';
import { startNginx } from './support/nginx.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, startHub as startHubProcess, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const [openssl, nginx, ip] = [findPart('openssl'), findPart('nginx'), findPart('netns')];
const OTHER_PIN = 'ab'.repeat(32);
let home: string;

beforeEach(() => {
  home = tempFolder();
  vi.stubEnv('PITWALL_HOME', home);
});
afterEach(() => void vi.unstubAllEnvs());

async function aHub(choice: Partial<ExposureChoice>, port = 0) {
  const [store, exposure] = [await openStore(home), await exposureOf({ host: '127.0.0.1', ...choice })];
  const hub = await startHub({ store, own: null, token: hubToken(home), exposure, port, isPublic: false });
  onTestFinished(() => hub.close().then(() => store.destroy()));
  return { ...hub, store };
}

async function session(choice: HubChoice, token = hubToken(home)) {
  vi.stubEnv('PITWALL_TOKEN', token);
  return (await needHub(choice)).request('GET', '/api/session');
}

describe('a self-signed hub', () => {
  it('is believed by its pin, by a token that carries that, and from its own data folder', async () => {
    const { url, reach, store } = await aHub({ tls: true });
    const pin = reach().pin as string;
    const asShown = `SHA256 Fingerprint=${pin.toUpperCase().match(/../g)?.join(':')}`;
    expect(await session({ hub: url, pin: asShown })).toMatchObject({ role: 'admin' });
    const { token } = await issueToken(store, { role: 'read' }, null);
    expect(await session({ hub: url }, token)).toMatchObject({ role: 'read' });
    expect(await session({}, '')).toMatchObject({ role: 'admin' });
  });

  it('tells plain HTTP of its mistake', async () => {
    const { url } = await aHub({ tls: true });
    await expect(session({ hub: url.replace('https', 'http') })).rejects.toThrow(/speaks only TLS/);
  });
});

it('sends nothing to a certificate that has not passed, or to whatever took the port of a dead hub', async () => {
  const identity = await hubIdentity();
  const tokens: unknown[] = [];
  const server = createServer(identity, ({ headers }, response) => {
    tokens.push(headers.authorization);
    response.end();
  });
  onTestFinished(() => void server.close());
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const hub = `https://127.0.0.1:${(server.address() as AddressInfo).port}`;
  vi.stubEnv('NODE_TLS_REJECT_UNAUTHORIZED', '0');
  await expect(session({ hub })).rejects.toThrow(/cannot be verified/);
  await expect(session({ hub, pin: OTHER_PIN })).rejects.toThrow(/is not the pinned one/);
  await expect(session({ hub }, `pw_read_00_${OTHER_PIN}`)).rejects.toThrow(/is not the pinned one/);
  expect(tokens).toEqual([]);

  announceHub({ url: hub, aliases: [], pin: identity.pin, publicPin: null, key: 'left behind' });
  expect(await findHub({})).toBeNull();
  expect(tokens).toEqual([undefined]);
});

it('will not carry a token over plain HTTP beyond loopback', () => {
  expect(() => verifiedAgent('http://studio.invalid:7489', {})).toThrow(/never sent over plain HTTP/);
  expect(verifiedAgent('http://[::1]:7489', {})).toBeUndefined();
});

it.each([
  [{ host: '127.0.0.1' }, 'http://127.0.0.1:7489', true, false],
  [{ host: '::1' }, 'http://[::1]:7489', true, false],
  [{ host: 'studio.invalid' }, 'https://studio.invalid:7489', false, true],
  [{ host: '127.0.0.1', proxy: 'https://pitwall.invalid' }, 'https://pitwall.invalid', false, false],
])('says that %j is reached at %s', async (choice, url, isLoopback, hasPin) => {
  const pin = hasPin ? (await hubIdentity()).pin : null;
  expect(reachOf(await exposureOf(choice), 7489)).toEqual({ urls: [url], isLoopback, pin });
});

it.each([
  [{ host: 'studio:7489', origin: 'https://studio:7489' }, true, null, undefined],
  [{ host: 'studio:7489', origin: 'http://studio:7489' }, true, null, 'foreign_origin'],
  [{ host: '127.0.0.1:7489', origin: 'https://front' }, false, 'https://front', undefined],
  [{ host: 'front', origin: 'http://front' }, false, 'https://front', 'foreign_origin'],
  [{ host: 'other' }, false, 'https://front', 'foreign_host'],
])('judges %j with TLS %s and the proxy %s', (headers, hasTls, proxy, code) => {
  expect(whyForeign(headers, { hasTls, proxy })?.code).toBe(code);
});

describe.runIf(openssl)("the user's certificate", () => {
  const [own, other] = openssl ? [makeCertificate(openssl), makeCertificate(openssl)] : [];
  const { certPath: cert = '', keyPath: key = '' } = own ?? {};

  it('is verified by its authority, even when PowerShell saved it', async () => {
    const saved = (path: string) => {
      const copy = join(tempFolder(), 'saved.pem');
      writeFileSync(copy, `\ufeff${readFileSync(path, 'utf8').replaceAll('\n', '\r\n')}`, 'utf16le');
      return copy;
    };
    const { url: hub } = await aHub({ cert: saved(cert), key: saved(key) });
    vi.stubEnv('PITWALL_CA', other?.certPath);
    await expect(session({ hub })).rejects.toThrow(/cannot be verified/);
    vi.stubEnv('PITWALL_CA', saved(cert));
    expect(await session({ hub })).toMatchObject({ role: 'admin' });
  });

  it.each([
    [{ key }, /goes with --cert/],
    [{ cert }, /holds no key/],
    [{ cert: key, key }, /Cannot read a certificate/],
    [{ cert, key: other?.keyPath }, /is not the key of/],
  ])('is refused when its files are wrong (%#)', (files, message) =>
    expect(exposureOf({ host: '127.0.0.1', ...files })).rejects.toThrow(message),
  );

  it.runIf(nginx)("may be a proxy's, set up as docs/access.md says", async () => {
    const upstream = await deadAddress();
    const guide = readFileSync(join(import.meta.dirname, '../docs/access.md'), 'utf8');
    const location = /location \/ \{[^}]+\}/.exec(guide)?.[0].replace('http://127.0.0.1:7489', upstream) as string;
    const front = await startNginx(nginx as string, tempFolder(), location, { cert, key });
    onTestFinished(front.stop);
    const { store, reach, url } = await aHub({ proxy: front.url, cert }, Number(new URL(upstream).port));
    expect(reach()).toMatchObject({ urls: [front.url], pin: pinOf(new X509Certificate(readFileSync(cert))) });

    const tokenOf = async (role: 'agent' | 'admin') => (await issueToken(store, { role }, reach().pin)).token;
    const agent = launch(['agent', '--hub', front.url, '--token', await tokenOf('agent'), '--name', 'behind']);
    onTestFinished(() => void agent.child.kill());
    const env = { PITWALL_HUB: front.url, PITWALL_TOKEN: await tokenOf('admin') };
    expect((await pitwall(['import', folderOf({ 'a.json': [jobRow(4)] }), '--json'], { env })).json.new).toBe(1);
    const direct = await needHub({ hub: url });
    await until(async () => /"online":true/.test(await (await direct.fetch('/api/machines?probe=false')).text()));
  });
});

it.runIf(ip)('opens to a network with TLS, takes an agent by its token alone, and drops it when revoked', async () => {
  const network = await createNetwork(ip as string);
  const [first, second] = [await network.addHost(), await network.addHost()];
  const onHub = { home, command: first.pitwall };
  const hub = await startHubProcess(['--host', '0.0.0.0', '--no-agent'], onHub);
  onTestFinished(async () => void (await hub.stop()));
  const [url] = JSON.parse(hub.output.stdout).urls;
  expect(url).toBe(`https://${first.address}:${new URL(hub.url).port}`);

  const { json: made } = await pitwall(['token', 'create', '--json'], onHub);
  const agent = launch(['agent', '--hub', url, '--token', made.token, '--name', 'far'], { command: second.pitwall });
  await until(async () => /"online": ?true/.test((await pitwall(['machines', '--json'], onHub)).stdout));
  expect((await pitwall(['token', 'revoke', made.id], onHub)).stdout).toMatch(/shuts out 1 machine: far/);
  expect(await agent.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/was revoked/) });
});
