// Real hubs and agents, killed and cut off in the middle of a run. Most of the time goes in waiting, so they overlap.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'vitest';
import type { RunExport } from '../src/core/api.ts';
import { requestHub } from '../src/services/hub-client/request.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { createToken, memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, readRun, startRun } from './support/fleet-runs.ts';
import { createNetwork } from './support/netns.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';

const ip = findPart('netns');

/** Three points of two requests each. */
const SWEEP = { kind: 'sweep', isl: 16, osl: 4, concurrency: [1, 2, 3], requests: 2, warmup: 0 };

/** An engine that answers a sweep's first point, and then nothing until it is let go. */
async function startStalling() {
  const { open, opened } = latch();
  let measured = 0;
  const engine = await startOpenAi({
    reply: ({ body }) => (body.max_tokens === SWEEP.osl && ++measured > SWEEP.requests ? opened : 'default'),
  });
  const stalled = () => until(() => measured >= 2 * SWEEP.requests);
  return { ...engine, letGo: open, stalled, measured: () => measured };
}

function outboxIn(home: string): string[] {
  const agents = join(home, 'agents');
  const paths = readdirSync(agents, { recursive: true, encoding: 'utf8' });
  return paths.filter((path) => /outbox.*\.json$/.test(path)).map((path) => join(agents, path));
}

const statusesOf = ({ results }: { results: { lane: number; status: string }[] }, lane: number) =>
  results.filter((result) => result.lane === lane).map(({ status }) => status);

const exportOf = async (hub: TestHub, id: string): Promise<RunExport> => (await hub.api(`/api/runs/${id}/export`)).json;

/** An agent's first look at its engines keeps it from answering, on a loaded machine for long enough to drop its link. */
async function advertised(hub: TestHub, ...names: string[]) {
  for (const name of names) {
    await until(async () => {
      const member = await memberOf(hub, name);
      return member?.online && member.engines.length > 0;
    });
  }
}

const ALL_OK = ['ok', 'ok', 'ok'];

describe.concurrent('in the middle of a run', { timeout: 240_000 }, () => {
  test('an agent that is killed or stopped fails its lane and no other, and its engine is hung up on', async ({
    expect,
  }) => {
    const hub = await startHub(['--no-agent']);
    const token = await createToken(hub);
    const start = async (name: string) => {
      const engine = await startStalling();
      return { engine, ...(await startAgent(hub, name, ['--engine', engine.url], { token })) };
    };
    const all = await Promise.all([start('killed'), start('stopped'), start('spared')]);
    const [killed, stopped, spared] = all;
    await advertised(hub, 'killed', 'stopped', 'spared');
    const id = await startRun(hub, { ...SWEEP, lanes: all.map(({ name, engine }) => laneOn(name, engine)) });
    for (const { engine } of all) await engine.stalled();
    killed.child.kill('SIGKILL');
    stopped.child.kill('SIGTERM');
    await until(() => killed.engine.load.open + stopped.engine.load.open === 0);
    spared.engine.letGo();

    const ended = await endedRun(hub, id, 'failed');
    const cutShort = ['ok', 'failed', 'failed'];
    expect([0, 1, 2].map((lane) => statusesOf(ended, lane))).toEqual([cutShort, cutShort, ALL_OK]);
    expect(ended.results[1]).toMatchObject({ machine: 'killed', error: expect.stringContaining('link to killed') });
    expect(ended.results[1]?.metrics).toEqual({ completed: 0, failed: 0 });
    expect(ended.results[4]?.error).toContain('The agent on stopped was stopped');

    await startAgent(hub, 'killed', ['--engine', killed.engine.url], { token, home: killed.home });
    await until(async () => (await readRun(hub, id)).results[1]?.error?.includes('was stopped on killed'));
    expect((await readRun(hub, id)).results).toHaveLength(9);
    expect((await memberOf(hub, 'killed')).busy).toBe(false);

    const next = await startRun(hub, { ...SWEEP, lanes: [laneOn('killed', killed.engine)] });
    await until(() => killed.engine.load.open > 0);
    await hub.api('/api/machines/killed?force=true', 'DELETE');
    expect((await endedRun(hub, next, 'failed')).run.error).toContain('removed from the hub');
  });

  test('agents whose hub is killed finish, keep exports on their disks, and deliver them once', async ({ expect }) => {
    const first = await startHub(['--no-agent']);
    const token = await createToken(first);
    const [done, busy] = [await startStalling(), await startStalling()];
    const [agent] = await Promise.all([
      startAgent(first, 'done', ['--engine', done.url], { token }),
      startAgent(first, 'busy', ['--engine', busy.url], { token }),
    ]);
    await advertised(first, 'done', 'busy');
    const id = await startRun(first, { ...SWEEP, lanes: [laneOn('done', done), laneOn('busy', busy)] });
    await Promise.all([done.stalled(), busy.stalled()]);
    first.child.kill('SIGKILL');
    await first.ended;
    done.letGo();
    await until(() => outboxIn(agent.home).length === 2);

    const imported = await pitwall(['import', ...outboxIn(agent.home), '--json']);
    expect(imported.json).toMatchObject({ new: 2, rejected: [] });
    // They outlive the process that measured them.
    agent.child.kill('SIGKILL');
    await agent.ended;
    const hub = await startHub(['--no-agent', '--port', new URL(first.url).port], { home: first.home });
    await startAgent(hub, 'done', ['--engine', done.url], { token, home: agent.home });
    await until(async () => outboxIn(agent.home).length === 0 && (await memberOf(hub, 'busy', false)).busy);
    busy.letGo();

    const ended = await endedRun(hub, id, 'ok');
    expect([statusesOf(ended, 0), statusesOf(ended, 1)]).toEqual([ALL_OK, ALL_OK]);
    expect((await exportOf(hub, id)).requests).toHaveLength(12);
    expect([done.measured(), busy.measured()]).toEqual([6, 6]);
  });

  test.skipIf(!ip)('agents that are cut off hold up no other, and catch up on returning', async ({ expect }) => {
    const network = await createNetwork(ip as string);
    const hubHost = await network.addHost();
    const started = await startHub(['--no-agent', '--host', '0.0.0.0'], { command: hubHost.pitwall });
    const [{ port }, { pin }] = [new URL(started.url), JSON.parse(started.output.stdout)];
    const door = `https://127.0.0.1:${await hubHost.expose(Number(port))}`;
    const headers = { authorization: `Bearer ${started.token}`, 'content-type': 'application/json' };
    const hub: TestHub = {
      ...started,
      async api(path, method = 'GET', body) {
        const response = await requestHub(door, { pin }, path, { method, headers, body: JSON.stringify(body) });
        const text = await response.text();
        return { status: response.status, headers: response.headers, text, json: JSON.parse(text) };
      },
    };
    const token = await createToken(hub);
    async function start(name: string) {
      const [host, engine] = [await network.addHost(), await startStalling()];
      await host.borrow(engine.port);
      const joining = ['--hub', `https://${hubHost.address}:${port}`, '--pin', pin, '--token', token, '--name', name];
      const { home } = launch(['agent', ...joining, '--engine', engine.url], { command: host.pitwall });
      return { host, engine, home, lane: laneOn(name, engine) };
    }
    const all = await Promise.all([start('done'), start('busy'), start('linked')]);
    const [done, busy, linked] = all;
    await advertised(hub, 'done', 'busy', 'linked');
    const id = await startRun(hub, { ...SWEEP, lanes: all.map(({ lane }) => lane) });
    for (const { engine } of all) await engine.stalled();
    for (const { host } of [done, busy]) host.cut();
    for (const { engine } of [done, linked]) engine.letGo();

    const without = await endedRun(hub, id, 'failed');
    const cutShort = ['ok', 'failed', 'failed'];
    expect([0, 1, 2].map((lane) => statusesOf(without, lane))).toEqual([cutShort, cutShort, ALL_OK]);
    await until(() => outboxIn(done.home).length === 2);
    for (const { host } of [done, busy]) host.mend();
    await until(async () => outboxIn(done.home).length === 0 && (await memberOf(hub, 'busy', false)).busy);
    const amended = await exportOf(hub, id);
    expect([0, 1, 2].map((lane) => statusesOf(amended, lane))).toEqual([ALL_OK, cutShort, ALL_OK]);
    expect(amended.results.map((result) => result.id)).toEqual(without.results.map((result) => result.id));
    expect(amended.requests).toHaveLength(6 + 2 + 6);
    expect(done.engine.measured()).toBe(6);

    // The run has ended, and one machine is still at work on it.
    await hub.api(`/api/runs/${id}/cancel`, 'POST');
    await until(() => busy.engine.load.open === 0);
    await until(async () => !(await memberOf(hub, 'busy', false)).busy);
    expect(statusesOf(await readRun(hub, id), 1)).toEqual(['ok', 'cancelled', 'cancelled']);
  });
});
