// Agents that listen: the hub's dialling, and bench-race's routes.
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { get } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { connect, createServer } from 'node:tls';
import { beforeAll, describe, expect, test } from 'vitest';
import { connect as openSocket } from '../src/agent/link/connect.ts';
import { ADVERTISE, CHALLENGE, PROVE } from '../src/core/fleet/protocol.ts';
import { selfSigned } from '../src/machine/tls/self-signed.ts';
import { fakeNvidiaSmi, RTX_4090 } from './support/fake-nvidia.ts';
import { startOllama } from './support/fake-ollama.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { startServer } from './support/fake-server.ts';
import type { TestHub } from './support/fleet.ts';
import { endedRun, laneOn, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { enrolmentIn, issue, listed, startRelay } from './support/link.ts';
import { createNetwork } from './support/netns.ts';
import { findPart } from './support/parts.ts';
import { type Launch, launch, pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const ip = findPart('netns');
let hub: TestHub;
let token: string;

beforeAll(async () => {
  hub = await startHub(['--no-agent']);
  ({ token } = await issue(hub));
});

async function listen(args: string[], options?: Launch) {
  const agent = launch(['agent', '--port', '0', '--json', ...args], options);
  await until(() => agent.output.stdout.endsWith('}\n') || agent.child.exitCode !== null);
  const { url }: { url: string } = JSON.parse(agent.output.stdout);
  return { ...agent, url, port: Number(new URL(url).port) };
}

const add = (name: string, address: string) => hub.api('/api/machines', 'POST', { name, address });
const faultOf = (name: string, words: string) =>
  until(async () => (await listed(hub, name))?.problems.some(({ message }) => message.includes(words)));

describe('a hub that dials', () => {
  test('enrols the agent in secret, races on it, and finds it again by its credential', async () => {
    const engine = await startOpenAi();
    const agent = await listen(['--token', token, '--engine', engine.url]);
    const relay = await startRelay(agent.port);
    await add('rack', relay.url);
    await until(async () => (await listed(hub, 'rack'))?.online);
    const { run } = await endedRun(hub, await startRun(hub, { ...SHORT_RACE, lanes: [laneOn('rack', engine)] }));
    expect(run.status).toBe('ok');
    expect(relay.seen()).not.toMatch(/pw_agent|hello|socket/);

    agent.child.kill('SIGTERM');
    expect((await agent.ended).status).toBe(0);
    await faultOf('rack', 'cannot reach');
    const again = await listen([], { home: agent.home });
    await add('other', again.url);
    await faultOf('other', 'The agent there is "rack"');
    await hub.api('/api/machines/other', 'DELETE');
    await hub.api('/api/machines/rack', 'PATCH', { address: again.url });
    await until(async () => (await listed(hub, 'rack'))?.online);

    await hub.api('/api/machines/rack', 'DELETE');
    expect(await again.ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/removed|revoked/) });
  });

  test('and an agent tell a go-between no secret, though it passes every message on', async () => {
    const agent = await listen(['--token', token]);
    let overheard = '';
    const between = createServer(await selfSigned(join(tempFolder(), 'tls.pem')), (near) => {
      const far = connect({ host: '127.0.0.1', port: agent.port, rejectUnauthorized: false });
      far.on('data', (bytes) => (overheard += bytes));
      for (const socket of [near, far]) socket.on('error', () => {});
      near.pipe(far).pipe(near);
    }).unref();
    await once(between.listen(0, '127.0.0.1'), 'listening');
    await add('relayed', `http://127.0.0.1:${(between.address() as AddressInfo).port}`);
    await faultOf('relayed', 'holds no token of this hub');
    await until(() => agent.output.stderr.includes('does not know the token'));
    expect(overheard).toContain('proofs');
    expect(overheard).not.toContain('pw_agent');
  });

  test('is obeyed only once it has proved itself, and has one try', async () => {
    const { url } = await listen(['--token', token]);
    const { peer } = await openSocket(url, 'hub', undefined, new AbortController().signal);
    const heard: string[] = [];
    peer.dispatch = async (name) => heard.push(name);
    await expect(peer.call(ADVERTISE, null)).rejects.toThrow();
    const { proofs } = await peer.call(CHALLENGE, { nonce: '0'.repeat(64) });
    await expect(peer.call(PROVE, { proof: proofs[0] as string })).rejects.toThrow();
    await peer.closed;
    expect(heard).toEqual([]);
  });

  test("says so when what listens is bench-race's agent, or any other server", async () => {
    const server = await startServer((call) => call.json({ ok: true }));
    await add('python', server.url);
    await faultOf('python', 'is not a Pitwall agent');
    expect(server.calls).toEqual([]);
  });
});

describe("bench-race's routes", () => {
  test("need no token on loopback, and follow the agent's file", async () => {
    const [folder, ollama] = [tempFolder(), await startOllama()];
    const lines = ['machine_id: rtx', 'label: RTX box', `ollama_base_url: ${ollama.url}`, 'system_memory_gb: 96'];
    const config = join(folder, 'agent.yaml');
    writeFileSync(config, [...lines, 'runtime_sampler: {enabled: true, interval_s: 0.25, buffer_len: 10}'].join('\n'));
    const { url } = await listen(['--config', config], {
      env: { PATH: fakeNvidiaSmi(folder, { gpus: [RTX_4090] }).PATH },
    });
    const read = async (path: string) => JSON.parse(await (await fetch(url + path)).text());

    expect(await read('/health')).toEqual({ ok: true, machine_id: 'rtx', label: 'RTX box' });
    expect(await read('/capabilities')).toMatchObject({
      system_memory_gb: 96,
      gpu_name: RTX_4090.name,
      cuda_compute: [8, 9],
      ollama_reachable: true,
      ollama_models: ['tiny:latest'],
    });
    const metrics = () => read('/api/agent/runtime_metrics');
    const first = await until(async () => (await metrics()).timestamps[0]);
    await until(async () => (await metrics()).timestamps[0] > first && (await metrics()).gpu_metrics_available);
    const { sampler_interval_s, timestamps, gpu_pct } = await metrics();
    expect([sampler_interval_s, timestamps.length, gpu_pct.findLast(Boolean)]).toEqual([0.25, 10, 90]);

    expect((await fetch(`${url}/jobs`, { method: 'POST' })).status).toBe(404);
    expect((await fetch(`${url}/health`, { method: 'POST' })).status).toBe(405);
    const [foreign] = await once(get(`${url}/health`, { headers: { host: 'rebound.example' } }), 'response');
    expect(foreign.resume().statusCode).toBe(401);
    const second = await pitwall(['agent', '--port', new URL(url).port]);
    expect(second).toMatchObject({ status: 1, stderr: expect.stringContaining('already in use') });
  });

  test.skipIf(!ip)('need one beyond it, where a hub on another host dials the same port', async () => {
    const network = await createNetwork(ip as string);
    const [here, there] = [await network.addHost(), await network.addHost()];
    const far = await startHub(['--no-agent'], { command: here.pitwall });
    const api = `http://127.0.0.1:${await here.expose(Number(new URL(far.url).port))}/api`;
    const headers = { authorization: `Bearer ${far.token}`, 'content-type': 'application/json' };
    const post = async (path: string, body: object) =>
      JSON.parse(await (await fetch(api + path, { method: 'POST', headers, body: JSON.stringify(body) })).text());
    const secret = (await post('/tokens', { role: 'agent' })).token;
    const agent = await listen(['--host', '0.0.0.0', '--token', secret], { command: there.pitwall });
    await post('/machines', { name: 'far', address: `http://${there.address}:${agent.port}` });
    await until(() => agent.output.stderr.includes('Joined the hub as far'));

    const url = `http://127.0.0.1:${await there.expose(agent.port)}`;
    const ask = (path: string, bearer?: string) =>
      fetch(url + path, { headers: bearer ? { authorization: `Bearer ${bearer}` } : {} });
    for (const path of ['/health', '/capabilities', '/api/agent/runtime_metrics']) {
      const bearers = [undefined, 'wrong', secret, enrolmentIn(agent.home).credential];
      const statuses = await Promise.all(bearers.map(async (bearer) => (await ask(path, bearer)).status));
      expect(statuses).toEqual([401, 401, 200, 200]);
    }
    await until(async () => (await ask('/health', 'wrong')).status === 429);
    expect(await (await ask('/api/agent/runtime_metrics', secret)).json()).toEqual({ available: false });
  });
});
