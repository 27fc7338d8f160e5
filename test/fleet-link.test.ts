// Agents that dial their hub. One hub serves every test.
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { doctorReplySchema } from '../src/core/doctor.ts';
import type { MemberView } from '../src/core/fleet/member.ts';
import { PROTOCOL, SAMPLE } from '../src/core/fleet/protocol.ts';
import type { MachineTelemetry } from '../src/core/telemetry/samples.ts';
import { aCard, machineWith } from './support/cards.ts';
import { fakeNvidiaSmi, RTX_4090 } from './support/fake-nvidia.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { deadAddress } from './support/fake-server.ts';
import { memberOf, type TestHub } from './support/fleet.ts';
import { enrolmentIn, issue, listed, startRelay } from './support/link.ts';
import { type Launch, launch, pitwall, startHub, until } from './support/pitwall.ts';
import { processesOf } from './support/processes.ts';
import { aGpuSample, aSample } from './support/samples.ts';
import { scriptedAgent } from './support/scripted-agent.ts';
import { tempFolder } from './support/temp.ts';

let hub: TestHub;
let token: string;
let cutOff: ReturnType<typeof launch>;
let frozen: ReturnType<typeof launch>;

const portOf = (url: string) => Number(new URL(url).port);

async function startAgent(name: string, args: string[] = [], options?: Launch, url = hub.url) {
  const agent = launch(['agent', '--hub', url, '--token', token, '--name', name, ...args], options);
  await until(() => agent.output.stderr.includes('Joined'));
  return agent;
}

beforeAll(async () => {
  // A hub that kept what the last tests send it would run out of this.
  hub = await startHub([], { env: { NODE_OPTIONS: '--max-old-space-size=160' } });
  ({ token } = await issue(hub));
  // Silence takes a while to notice, so it begins here and is tested last. The frozen agent can tell the hub nothing.
  const relay = await startRelay(portOf(hub.url));
  [cutOff, frozen] = await Promise.all([startAgent('cut-off', [], {}, relay.url), startAgent('frozen')]);
  relay.silence();
  frozen.child.kill('SIGSTOP');
});

const isOnline = async (name: string) => (await listed(hub, name))?.online;

const telemetryOf = async (id: string): Promise<MachineTelemetry | undefined> =>
  (await hub.api('/api/telemetry')).json.machines.find((one: MachineTelemetry) => one.machine_id === id);

describe('an agent', () => {
  test('reports its hardware, engines, problems and samples', async () => {
    const [engine, dead] = [await startOpenAi({ models: ['tiny'] }), await deadAddress()];
    const gpus = [{ ...RTX_4090, name: 'NVIDIA Imaginary 1', util: 11 }, RTX_4090];
    const env = { PATH: fakeNvidiaSmi(tempFolder(), { gpus }).PATH };
    const args = ['--engine', engine.url, '--engine', dead, '--telemetry-interval', '0.2'];
    const agent = await startAgent('studio', args, { env });
    await until(async () => (await memberOf(hub, 'studio')).engines[0]?.models.length);
    const member = (await listed(hub, 'studio')) as MemberView;
    const { id } = member;
    expect(member).toMatchObject({
      own: false,
      machine: { id, name: 'studio', gpus: [{ name: 'NVIDIA Imaginary 1' }, { hardware: expect.any(String) }] },
      engines: [{ address: engine.url, models: [{ name: 'tiny' }] }, { address: dead }, { address: 'builtin' }],
    });

    const diagnose = async () => doctorReplySchema.parse((await hub.api('/api/doctor?machine=studio')).json).machines;
    const [diagnosis, ...others] = await diagnose();
    expect(others).toEqual([]);
    expect(diagnosis?.machine).toEqual(member.machine);
    const said = diagnosis?.problems.map(({ message }) => message).join('\n');
    expect(said).toContain(String(portOf(dead)));
    expect(said).toContain('`pitwall machines set studio --gpu 0 --hardware KEY`');

    const loads = async () => (await telemetryOf(id))?.samples.at(-1)?.gpus.map(({ util_pct }) => util_pct);
    await expect.poll(loads, { timeout: 60_000 }).toEqual([11, 90]);
    expect((await pitwall(['machines', 'set', 'studio', '--hide-gpu', '0'], { home: hub.home })).status).toBe(0);
    expect(await loads()).toEqual([90]);

    agent.child.kill('SIGTERM');
    expect((await agent.ended).status).toBe(0);
    await until(async () => !(await isOnline('studio')));
    expect(await telemetryOf(id)).toBeUndefined();
    expect((await diagnose())[0]?.problems[0]?.code).toBe('offline');
    expect((await hub.api('/api/doctor?machine=nobody')).status).toBe(404);
  });

  test('enrols and exits, starts again with no token, shows its credential nowhere, and stops once revoked', async () => {
    const [home, once] = [tempFolder(), await issue(hub, { once: true })];
    const enrol = ['agent', '--hub', hub.url, '--name', 'laptop', '--enrol-only', '--json'];
    const enrolled = await pitwall(enrol, { home, env: { PITWALL_TOKEN: once.token } });
    expect(enrolled.json).toMatchObject({ name: 'laptop', hub: hub.url });
    expect(await isOnline('laptop')).toBe(false);
    const { credential, path } = enrolmentIn(home);
    expect(statSync(path).mode & 0o077).toBe(0);

    expect((await pitwall(['agent', '--name', 'other'], { home })).stderr).toContain('Add --name laptop');
    const agent = launch(['agent'], { home, env: { PITWALL_TOKEN: 'pw_admin_0123' } });
    await until(() => isOnline('laptop'));
    const commands = processesOf(home).map(({ command }) => command);
    await hub.api(`/api/tokens/${once.id}`, 'DELETE');
    const ended = await agent.ended;
    expect(ended).toMatchObject({ status: 1, stderr: expect.stringMatching(/machine's credential .* was revoked/) });
    await until(async () => !(await isOnline('laptop')));
    expect((await listed(hub, 'laptop'))?.problems).toMatchObject([{ code: 'revoked' }]);

    const hubFiles = readdirSync(hub.home, { withFileTypes: true }).filter((one) => one.isFile());
    const places = [
      ...commands,
      ...[enrolled, ended, hub.output].flatMap(({ stdout, stderr }) => [stdout, stderr]),
      ...hubFiles.map(({ name }) => readFileSync(join(hub.home, name), 'latin1')),
      (await hub.api('/api/tokens')).text,
    ];
    expect(credential).toMatch(/^pw_agent_/);
    expect(places.filter((text) => text.includes(credential) || text.includes(once.token))).toEqual([]);
  });

  test('shares its name with no other, however that came by it', async () => {
    const first = await startAgent('twin');
    expect(processesOf(first.home).filter(({ command }) => command.includes(token))).toEqual([]);
    const copy = tempFolder();
    cpSync(first.home, copy, { recursive: true, filter: (path) => !path.includes('lock-') });
    const [namesake, again, copied] = await Promise.all([
      pitwall(['agent', '--hub', hub.url, '--token', token, '--name', 'TWIN']),
      pitwall(['agent'], { home: first.home }),
      pitwall(['agent'], { home: copy }),
    ]);
    expect(namesake).toMatchObject({ status: 1, stderr: expect.stringContaining('"twin" is already taken') });
    expect(again).toMatchObject({ status: 1, stderr: expect.stringContaining(`as process ${first.child.pid}`) });
    expect(copied).toMatchObject({ status: 1, stderr: expect.stringContaining('probably copied') });
    expect(first.output.stderr.trim().split('\n')).toEqual([`Joined ${hub.url} as twin.`]);
  });

  test('is told which way its token is wrong', async () => {
    const wrong = await pitwall(['agent', '--hub', hub.url, '--token', 'pw_agent_0123']);
    expect(wrong).toMatchObject({ status: 1, stderr: expect.stringContaining('unknown to this hub') });
    const [revoked, used] = [await issue(hub), await issue(hub, { once: true })];
    await hub.api(`/api/tokens/${revoked.id}`, 'DELETE');
    const { credential } = await scriptedAgent(hub.url, { token: used.token, name: 'early', stays: false });
    const refusals = {
      'was revoked': revoked.token,
      'already used': used.token,
      'it is a read token': (await issue(hub, { role: 'read' })).token,
      "a machine's own credential": credential,
    };
    for (const [words, secret] of Object.entries(refusals)) {
      await expect(scriptedAgent(hub.url, { token: secret, name: 'late' })).rejects.toThrow(words);
    }
    expect(await listed(hub, 'late')).toBeUndefined();
  });

  test('of another release works, or is told which side to update', async () => {
    const { credential, peer } = await scriptedAgent(hub.url, { token, name: 'old', version: '0.0.1' });
    const problems = async () => (await listed(hub, 'old'))?.problems;
    expect(await problems()).toMatchObject([{ severity: 'note', message: expect.stringMatching(/Update the agent/) }]);
    // It has no `examine`.
    expect((await hub.api('/api/doctor?machine=old')).text).toContain('Update the agent');
    peer.close('Updating.');

    const later = { version: '9.0.0', protocol: PROTOCOL + 1, oldest_protocol: PROTOCOL + 1, presence: 'changed' };
    await expect(scriptedAgent(hub.url, { credential, ...later })).rejects.toThrow(/agent is 9.0.0.* Update the hub/);
    await expect(scriptedAgent(hub.url, { credential, protocol: 0 })).rejects.toThrow('Update the agent');
    await until(async () => !(await isOnline('old')));
    expect(await problems()).toMatchObject([{ code: 'version', severity: 'error' }]);
  });
});

describe("the hub's memory", () => {
  const machine = machineWith(Array(32).fill(aCard('NVIDIA H200', 141)), { id: 'large' });
  const gpus = Array(32).fill(aGpuSample({ util_pct: 50.5, memory_bytes: 2 ** 36, power_w: 500.5, temp_c: 60 }));

  test('does not grow for an agent that floods it', async () => {
    const { id, peer } = await scriptedAgent(hub.url, { token, name: 'flood', machine, keep: 1e9 });
    await until(() => telemetryOf(id));
    const startedAt = performance.now();
    const bloated = aSample(1, { gpus: [...gpus, ...gpus], cpu_throttled: Array(100).fill('power') });
    for (let sent = 0; sent < 2000; sent++) {
      if (peer.wire.isBehind) await until(() => !peer.wire.isBehind);
      peer.tell(SAMPLE, bloated);
    }
    // Its answer follows all that was sent before it.
    await expect(peer.call({ name: 'last', params: SAMPLE.data, reply: SAMPLE.data }, bloated)).rejects.toThrow(
      'takes no',
    );
    const kept = (await telemetryOf(id)) as MachineTelemetry;
    expect(kept.keep).toBe(600);
    expect(kept.samples.length).toBeLessThanOrEqual(21 + (performance.now() - startedAt) / 50);
    expect(kept.samples[0]).toEqual(aSample(1, { gpus, cpu_throttled: ['power'] }));

    peer.wire.send({ type: 'tell', name: 'sample', data: 'x'.repeat(2 ** 22 - 100) });
    expect(() => peer.wire.send({ data: 'x'.repeat(2 ** 22) })).toThrow('is over');
    peer.close('Done.');
  });

  test('does not grow for browsers that have stopped reading', async () => {
    const request = `GET /api/telemetry/live HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${hub.token}\r\n\r\n`;
    const readers = await Promise.all(
      Array.from({ length: 40 }, async () => {
        const socket = connect(portOf(hub.url), '127.0.0.1').on('error', () => {});
        socket.write(request);
        await once(socket, 'readable');
        return socket;
      }),
    );
    // Each arrival is announced with 2 MB of samples.
    const samples = Array(600).fill(aSample(1, { gpus }));
    for (let arrivals = 0; arrivals < 9; arrivals++) {
      const { id, peer } = await scriptedAgent(hub.url, {
        token,
        name: `large-${arrivals}`,
        machine,
        samples,
        keep: 600,
      });
      await until(() => telemetryOf(id));
      peer.close('Done.');
    }
    // A connection that the hub had kept would never close.
    await Promise.all(readers.map((socket) => new Promise((resolve) => socket.on('close', resolve).resume())));
    expect((await hub.api('/health')).status).toBe(200);
  });
});

test('a hub and an agent each notice a link that has gone silent, and it comes back', async () => {
  await until(() => /The link went silent.*\nJoined/s.test(cutOff.output.stderr));
  await until(async () => !(await isOnline('frozen')));
  frozen.child.kill('SIGCONT');
  await until(async () => (await isOnline('frozen')) && (await isOnline('cut-off')));
});
