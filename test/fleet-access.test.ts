import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { WebSocket } from 'ws';
import { z } from 'zod';
import { dial } from '../src/agent/link/dial.ts';
import type { MemberReply } from '../src/core/fleet/member-change.ts';
import { HELLO, SOCKET_PATH } from '../src/core/fleet/protocol.ts';
import { splitToken } from '../src/core/fleet/token.ts';
import { speechOf } from '../src/core/fleet/versions.ts';
import { MESSAGES, ROUTE_RULES } from '../src/hub/access.ts';
import { createApp } from '../src/hub/app.ts';
import { hubToken } from '../src/hub/credentials.ts';
import { exposureOf } from '../src/hub/exposure.ts';
import { startHub } from '../src/hub/hub.ts';
import type { App, Services } from '../src/hub/routes/shared.ts';
import { describeMachine } from '../src/machine/machine.ts';
import { pitwallVersion } from '../src/machine/paths.ts';
import { needHub } from '../src/services/hub-client/find.ts';
import { changeSettings } from '../src/store/machines.ts';
import { openStore } from '../src/store/open.ts';
import type { Store } from '../src/store/schema.ts';
import { createToken, type NewToken, revokeToken, storedTokens } from '../src/store/tokens.ts';
import { jobRow } from './support/finding.ts';
import { MACHINE } from './support/jobs.ts';
import { pitwall, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

vi.mock('../src/hub/app.ts', { spy: true });

const home = tempFolder();
let store: Store;
const closing: (() => Promise<void>)[] = [];

async function aHub(isPublic = false) {
  const exposure = await exposureOf({ host: '127.0.0.1' });
  const hub = await startHub({ store, own: null, token: hubToken(home), exposure, port: 0, isPublic });
  closing.push(hub.close);
  const { calls, results } = vi.mocked(createApp).mock;
  return { ...hub, app: results.at(-1)?.value as App, services: calls.at(-1)?.[0] as Services };
}

let hub: Awaited<ReturnType<typeof aHub>>;
const bearer = (secret: string) => ({ authorization: `Bearer ${secret}` });
const session = (headers: Record<string, string>, at = hub) => fetch(`${at.url}/api/session`, { headers });
const signIn = (secret: string) => fetch(`${hub.url}/signin?token=${secret}`, { redirect: 'manual' });
const cookieOf = async (secret: string) => ({
  cookie: (await signIn(secret)).headers.get('set-cookie')?.split(';')[0] as string,
});

async function revoked(wanted: NewToken) {
  const issued = await createToken(store, wanted);
  await revokeToken(store, issued.token.id);
  return issued;
}

/** A socket, and the welcome if its greeting got one. */
async function greeted(token: string | null, machine = MACHINE) {
  const peer = await dial(hub.url, {}, new AbortController().signal);
  onTestFinished(() => peer.close('The test is over.'));
  const version = pitwallVersion();
  const papers = { credential: null, next: `pw_agent_${randomBytes(24).toString('hex')}`, token, name: null };
  const presence = { version, machine, declared: null };
  const hello = { ...speechOf(version), ...papers, instance: 'test', stays: true, presence };
  return { peer, welcome: token ? await peer.call(HELLO, hello).catch(() => null) : null };
}

beforeAll(async () => {
  vi.stubEnv('PITWALL_HOME', home);
  store = await openStore(home);
  hub = await aHub();
});

afterAll(async () => {
  for (const close of closing) await close();
  await store.destroy();
  vi.unstubAllEnvs();
});

describe('every route of the app', () => {
  // Written out again, so that opening a route takes a change here too. All others must be for admins alone.
  const OPEN = [
    '/health',
    '/ready',
    '/signin',
    '/api/openapi.json',
    '/api/agent/socket',
    '/install/:sha256',
    '/*',
    '/assets/*',
  ];
  const READABLE = [
    '/api/session',
    '/api/live',
    '/api/results',
    '/api/results/:id/pictures/:position',
    '/api/baselines',
    '/api/last-good',
    '/api/export',
    '/api/registry',
    '/api/runs',
    '/api/runs/:id',
    '/api/runs/:id/export',
    '/api/runs/:id/results',
    '/api/runs/:id/telemetry',
    '/api/runs/:id/results/:result/profile',
  ];
  const gets = (paths: string[]) => [...paths.map((path) => `GET ${path}`).sort(), 'POST /signin'];
  const routes = () => [...new Set(hub.app.routes.map(({ method, path }) => `${method} ${path}`))].sort();
  const walked = () => routes().filter((route) => route !== 'ALL /*');
  /** With the dashboard's and InferenceX's read routes, however many those are. */
  const results = () => [
    ...READABLE,
    ...routes().flatMap(
      (route) => /^GET (\/api\/((dashboard|v1)\/.*|unofficial-run|gpu-metrics))$/.exec(route)?.[1] ?? [],
    ),
  ];

  /** Those that get past the gate. No id exists and no body is JSON, so nothing is changed. */
  async function reachedBy(headers: Record<string, string>, at = hub) {
    const reached: string[] = [];
    for (const route of walked()) {
      const [written = '', path = ''] = route.split(' ');
      const method = written === 'ALL' ? 'GET' : written;
      const response = await fetch(at.url + path.replace(/:[^/]+|\*/g, 'nothing'), {
        method,
        headers: { ...headers, 'content-type': 'application/json' },
        body: method === 'GET' ? undefined : '{',
        redirect: 'manual',
      });
      await response.body?.cancel();
      if (route === 'GET /signin' || ![401, 403, 429].includes(response.status)) reached.push(route);
    }
    return reached;
  }

  it('has each that the rules name', () => {
    expect(routes()).toEqual(expect.arrayContaining(Object.values(ROUTE_RULES).flat()));
    expect(walked().length).toBeGreaterThan(40);
  });

  it('is open to an admin', async () => {
    const { secret } = await createToken(store, { role: 'admin' });
    for (const headers of [bearer(secret), await cookieOf(secret), bearer(hubToken(home))]) {
      expect(await reachedBy(headers)).toEqual(walked());
    }
  });

  it('gives results to a visitor of a public hub, and machines too to a read token', async () => {
    const { secret } = await createToken(store, { role: 'read' });
    const readable = gets([...OPEN, ...results(), '/api/machines', '/api/models', '/metrics']);
    expect(await reachedBy(bearer(secret))).toEqual(readable);
    expect(await reachedBy(await cookieOf(secret))).toEqual(readable);
    expect(await reachedBy({}, await aHub(true))).toEqual(gets([...OPEN, ...results()]));
  });

  it('shows a read token a machine, but neither its notes nor its price', async () => {
    vi.stubEnv('PITWALL_TOKEN', hubToken(home));
    const admin = await needHub({ hub: hub.url });
    vi.stubEnv('PITWALL_TOKEN', undefined);
    const { machine } = await admin.request<MemberReply>('POST', '/api/machines', { name: 'studio', notes: 'hunter2' });
    const ownership = { price_usd: 4321, lifetime_years: 3, utilization: 0.5, usd_per_kwh: 0, power_w: null };
    await changeSettings(store, machine, (settings) => ({ ...settings, ownership }));
    const headers = bearer((await createToken(store, { role: 'read' })).secret);
    const paths = ['/api/machines', '/api/models', '/api/registry'];
    const texts = await Promise.all(paths.map(async (path) => (await fetch(hub.url + path, { headers })).text()));
    expect(texts.join()).toContain('studio');
    expect(texts.join()).not.toMatch(/hunter2|price_usd/);
    expect(await admin.request('GET', '/api/registry')).toMatchObject({ owned: { [machine.id]: ownership } });
  });

  it.each([
    ['no token', async () => null],
    ['an unknown token', async () => ({ secret: 'pw_admin_00' })],
    ['an agent token', () => createToken(store, { role: 'agent' })],
    ["a machine's credential", () => createToken(store, { role: 'agent', member_id: 'm', parent_id: 'p' })],
    ['a revoked admin token', () => revoked({ role: 'admin' })],
    ['an expired admin token', () => createToken(store, { role: 'admin', expires_at: '2020-01-01T00:00:00.000Z' })],
  ])('gives no data to %s', async (_, make) => {
    const issued = await make();
    expect(await reachedBy(issued ? bearer(issued.secret) : {}, await aHub(issued !== null))).toEqual(gets(OPEN));
  });
});

describe('every socket message', () => {
  const handled = () => hub.services.fleet.handlers.map(({ name }) => name).sort();

  /** Those that get past the gate after this greeting, or with none. Each is malformed, so nothing is changed. */
  async function heardWith(token: string | null) {
    const { peer } = await greeted(token);
    const heard: string[] = [];
    for (const name of [...handled(), 'advertise', 'constructor']) {
      const error = await peer.call({ name, params: z.unknown(), reply: z.unknown() }, 0).catch((error) => error);
      if (!['unauthorized', 'forbidden', 'unreachable'].includes(error.code)) heard.push(name);
    }
    return heard;
  }

  it('that the hub handles is listed, and is taken from an agent', async () => {
    expect(handled()).toEqual(MESSAGES.agent.toSorted());
    expect(await heardWith((await createToken(store, { role: 'agent' })).secret)).toEqual(handled());
  });

  it.each([
    ['no greeting', async () => null],
    ['an unknown token', async () => ({ secret: 'pw_agent_00' })],
    ['a revoked agent token', () => revoked({ role: 'agent' })],
    ['a read token', () => createToken(store, { role: 'read' })],
    ['an admin token', () => createToken(store, { role: 'admin' })],
    ["the owner's token", async () => ({ secret: hubToken(home) })],
  ])('is refused with %s', async (_, make) => {
    expect(await heardWith((await make())?.secret ?? null)).toEqual([]);
  });

  it.each([{ origin: 'http://other.invalid' }, { host: 'other.invalid' }])('is refused with %j', async (headers) => {
    const [error] = await once(new WebSocket(hub.url + SOCKET_PATH, { headers }), 'error');
    expect(error.message).toMatch(/403/);
  });
});

it("holds an import back while the hub's own hardware is being timed", async () => {
  const { welcome } = await greeted((await createToken(store, { role: 'agent' })).secret, await describeMachine());
  const { busy } = hub.services.fleet;
  busy.add(welcome?.id as string);
  const headers = { ...bearer(hubToken(home)), accept: 'application/x-ndjson' };
  const body = JSON.stringify([jobRow(4)]);
  const response = await fetch(`${hub.url}/api/imports?name=a.json`, { method: 'POST', headers, body });
  let heard = '';
  for await (const piece of response.body ?? []) {
    heard += Buffer.from(piece);
    if (heard.includes('Waiting for the run')) busy.clear();
  }
  expect(heard).toMatch(/Waiting for the run.*"report".*"new":1/s);
});

describe('a wrong token', () => {
  async function used() {
    const issued = await createToken(store, { role: 'agent', single_use: true });
    await hub.services.gate.exchange(issued.token, async () => 'member');
    return issued;
  }

  it.each([
    ['unknown', 401, /unknown to this hub/, async () => ({ secret: 'two words' })],
    ['revoked', 401, /was revoked at/, () => revoked({ role: 'read' })],
    ['expired', 401, /expired at 2020-01-01/, () => createToken(store, { role: 'read', expires_at: '2020-01-01' })],
    ['used', 401, /already used/, used],
    ['wrong_role', 403, /is an agent token, and this needs a read token/, () => createToken(store, { role: 'agent' })],
  ])('says that it is %s', async (reason, status, message, make) => {
    const response = await session(bearer((await make()).secret));
    expect(response.status).toBe(status);
    expect(await response.json()).toMatchObject({ error: { reason, message: expect.stringMatching(message) } });
  });

  it('is not an agent, even when it is an admin', async () => {
    for (const secret of [hubToken(home), (await createToken(store, { role: 'admin' })).secret]) {
      await expect(hub.services.gate.admitAgent(secret, 'here')).rejects.toThrow(/needs an agent token/);
    }
  });

  it('is rate-limited, which neither shuts out a right one nor hides why another is wrong', async () => {
    const fresh = await aHub();
    const replies: Response[] = [];
    for (let guess = 0; guess < 12; guess++) replies.push(await session(bearer(`guess${guess}`), fresh));
    expect(replies.map(({ status }) => status)).toEqual([...Array(10).fill(401), 429, 429]);
    expect(Number(replies.at(-1)?.headers.get('retry-after'))).toBeGreaterThan(0);
    expect((await session(bearer((await createToken(store, { role: 'read' })).secret), fresh)).status).toBe(200);
    expect(await (await session(bearer((await revoked({ role: 'read' })).secret), fresh)).text()).toMatch(/revoked/);
  });

  it('signs no browser in, and nor does a cookie with another id', async () => {
    const refused = await signIn((await createToken(store, { role: 'agent' })).secret);
    expect([refused.status, refused.headers.get('set-cookie')]).toEqual([403, null]);
    const [read, admin] = [await createToken(store, { role: 'read' }), await createToken(store, { role: 'admin' })];
    const { cookie } = await cookieOf(read.secret);
    expect((await session({ cookie: cookie.replace(read.token.id, admin.token.id) })).status).toBe(401);
  });
});

describe('an enrolment token', () => {
  it('that is single-use enrols one of several that come together, and a failure does not use it up', async () => {
    const { token } = await createToken(store, { role: 'agent', single_use: true });
    const { gate } = hub.services;
    await expect(gate.exchange(token, () => Promise.reject(new Error('name taken')))).rejects.toThrow('name taken');
    const tries = await Promise.allSettled(['a', 'b', 'c'].map((id) => gate.exchange(token, async () => id)));
    expect(tries.map(({ status }) => status)).toEqual(['fulfilled', 'rejected', 'rejected']);
  });

  it('takes the credentials that it gave out with it when revoked, and no others', async () => {
    const { gate } = hub.services;
    const [first, second] = [await createToken(store, { role: 'agent' }), await createToken(store, { role: 'agent' })];
    const ended: string[] = [];
    for (const [name, { token }] of Object.entries({ a: first, b: first, c: second })) {
      gate.watch((await gate.exchange(token, async () => name)).token, ({ reason }) => ended.push(`${name} ${reason}`));
    }
    await revokeToken(store, first.token.id);
    await gate.review();
    expect(ended.sort()).toEqual(['a revoked', 'b revoked']);
  });
});

describe('pitwall token', () => {
  const token = (args: string, env = {}, at = home) => pitwall(['token', ...args.split(' ')], { home: at, env });

  it('keeps only a hash, and revoking from another process ends streams and cookies', async () => {
    const { json: made } = await token('create --role read --label wall --expires 2h --json');
    expect(made).toMatchObject({ role: 'read', label: 'wall', status: 'active' });
    expect(Date.parse(made.expires_at) - Date.parse(made.created_at)).toBeCloseTo(7_200_000, -4);
    const { secret } = splitToken(made.token);
    for (const file of readdirSync(home).filter((name) => name.includes('.'))) {
      expect(readFileSync(join(home, file), 'latin1')).not.toContain(secret);
    }

    const cookie = await cookieOf(made.token);
    let ended = 0;
    for (const headers of [bearer(made.token), cookie]) {
      const stream = await fetch(`${hub.url}/api/live`, { headers });
      expect(stream.status).toBe(200);
      stream.text().catch(() => ended++);
    }
    expect((await token(`revoke ${made.id}`)).stdout).toBe(`Revoked token ${made.id}.\n`);
    await until(() => ended === 2);
    expect((await session(cookie)).status).toBe(401);
  });

  it('works through a hub, and lists no secret', async () => {
    const remote = { PITWALL_HUB: hub.url, PITWALL_TOKEN: hubToken(home) };
    const elsewhere = tempFolder();
    const { json: made } = await token('create --once --json', remote, elsewhere);
    const [stored] = await storedTokens(store, [made.id]);
    expect(stored).toMatchObject({ role: 'agent', single_use: true });
    const { stdout } = await token('list --json', remote, elsewhere);
    expect(stdout).toContain(made.id);
    expect(stdout).not.toMatch(/[0-9a-f]{48}/);
    expect(readdirSync(elsewhere)).toEqual([]);
  });

  it.each([
    ['create --role read --once', 2, /Only an agent token/],
    ['create --expires soon', 2, /such as 30m/],
    ['revoke 0123', 1, /No token has the id/],
  ])('refuses %s', async (args, status, message) => {
    expect(await token(args)).toMatchObject({ status, stderr: expect.stringMatching(message) });
  });
});
