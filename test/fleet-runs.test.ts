import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { RunExport } from '../src/core/api.ts';
import { fakeEngine } from './support/control.ts';
import { fakeNvidiaSmi, RTX_4090 } from './support/fake-nvidia.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { type Call, deadAddress } from './support/fake-server.ts';
import { codesOf } from './support/flags.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, SHORT_RACE, startRun, watchLive } from './support/fleet-runs.ts';
import { pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const servers: ChildProcess[] = [];
afterAll(() => {
  for (const server of servers) server.kill('SIGKILL');
});

type Reply = (call: Call) => unknown;

/** An engine whose next replies a test can take over. */
async function startEngine(apiKey?: string) {
  const script: Reply[] = [];
  const reply = (call: Call) => (script.shift() ?? (() => 'default'))(call);
  return { ...(await startOpenAi({ ttftMs: 50, models: ['fake', 'other'], apiKey, reply })), script };
}

/** One that is metered, as its process has an engine's name. */
async function startMetered() {
  const url = await deadAddress();
  const [program, ...args] = fakeEngine().map((word) => word.replace('{port}', new URL(url).port));
  const child = spawn(program as string, args, { argv0: 'mlx_lm.server', cwd: tempFolder(), stdio: 'ignore' });
  servers.push(child);
  await until(() => fetch(`${url}/health`).catch(() => false));
  return { url };
}

type Engine = Awaited<ReturnType<typeof startEngine>>;

let hub: TestHub;
let mac: Engine;
let rtx: Engine;
let own: Engine;
let both: object[];
let metered: { url: string };

beforeAll(async () => {
  [mac, rtx, own] = await Promise.all([startEngine('key-of-mac'), startEngine(), startEngine()]);
  [hub, metered] = await Promise.all([startHub(['--engine', own.url]), startMetered()]);
  const { PATH } = fakeNvidiaSmi(tempFolder(), { gpus: [RTX_4090] });
  // Every test here is also one of a machine whose clock is wrong.
  const NODE_OPTIONS = `--require ${JSON.stringify(join(import.meta.dirname, 'support/skewed-clock.cjs'))}`;
  const sampled = ['--engine', metered.url, '--telemetry-interval', '0.25'];
  await Promise.all([
    startAgent(hub, 'Mac', ['--engine', mac.url, ...sampled], { env: { OPENAI_API_KEY: 'key-of-mac' } }),
    startAgent(hub, 'rtx', ['--engine', rtx.url, ...sampled], { env: { PATH, NODE_OPTIONS } }),
  ]);
  both = [laneOn('Mac', mac), laneOn('rtx', rtx)];
});

test('a race runs each lane on its machine, streams it, and stores it under that name', async () => {
  const live = await watchLive(hub);
  const lanes = [laneOn('mac', mac), laneOn('rtx', rtx), { engine: own.url, model: 'fake' }];
  const id = await startRun(hub, { ...SHORT_RACE, repeat: 2, lanes, start_deadline_s: 120 });
  const { run, results, outputs } = await endedRun(hub, id);
  const names = ['Mac', 'rtx', run.machine.name];
  expect(run).toMatchObject({ status: 'ok', error: null });
  expect(run.spec.lanes.map(({ machine }) => machine)).toEqual(names);
  expect(run.machines?.map(({ name }) => name)).toEqual(names);
  expect(results).toMatchObject(names.map((machine, lane) => ({ lane, machine, metrics: { completed: 2 } })));
  for (const result of results) expect(codesOf(result)).toContain('shared_host');
  expect(outputs.map(({ text }) => text)).toEqual(names.map(() => 'word '.repeat(8)));
  await until(() => live.messages.some(({ type }) => type === 'ended'));
  expect(new Set(live.messages.flatMap((one) => (one.type === 'text' ? one.lane : [])))).toEqual(new Set([0, 1, 2]));
  expect(JSON.stringify([live.messages, rtx.calls.map((call) => call.headers)])).not.toContain('key-of-mac');
  live.stop();

  const again = await hub.api(`/api/runs/${id}/again`, 'POST');
  expect((await endedRun(hub, again.json.run.id)).results.map(({ machine }) => machine)).toEqual(names);
});

test('no lane of a sweep is measured until all have warmed up', async () => {
  const [live, warming, before] = [await watchLive(hub), latch(), mac.generations.length];
  rtx.script.push(() => warming.opened);
  const sweep = { kind: 'sweep', isl: 16, osl: 4, concurrency: [1, 2], requests: 2, warmup: 1 };
  const id = await startRun(hub, { ...sweep, lanes: both, start_deadline_s: 120 });
  await until(() => live.messages.some((one) => one.type === 'phase' && one.lane === 0 && one.phase === 'waiting'));
  expect((await memberOf(hub, 'Mac')).busy).toBe(true);
  expect((await hub.api('/api/runs', 'POST', { ...SHORT_RACE, lanes: both })).status).toBe(409);
  expect(mac.generations.slice(before).filter(({ body }) => body.max_tokens === 4)).toHaveLength(1);
  warming.open();
  const { run, results } = await endedRun(hub, id);
  live.stop();
  expect(run.status).toBe('ok');
  expect(mac.generations.length).toBeGreaterThan(before + 4);
  expect(results.map(({ lane, concurrency }) => `${lane} ${concurrency}`)).toEqual(['0 1', '0 2', '1 1', '1 2']);
  expect(results.flatMap(codesOf)).not.toContain('late_start');
  expect((await memberOf(hub, 'Mac')).busy).toBe(false);
});

test('the start waits only until its deadline, and the late lane says so', async () => {
  const [live, warming] = [await watchLive(hub), latch()];
  rtx.script.push(() => warming.opened);
  const lanes = [...both, laneOn('Mac', mac, 'other')];
  const id = await startRun(hub, { ...SHORT_RACE, warmup: 1, lanes, start_deadline_s: 0.1 });
  await until(() => live.messages.filter(({ type }) => type === 'result').length === 2);
  const told = () => live.messages.filter(({ type }) => type === 'late');
  expect(told()).toEqual([{ type: 'late', lane: 1 }]);
  warming.open();
  await until(() => live.messages.some(({ type }) => type === 'ended'));
  const { results } = await endedRun(hub, id, 'ok');
  live.stop();
  expect(told()).toHaveLength(1);
  expect(results.map((result) => codesOf(result).includes('late_start'))).toEqual([false, true, false]);
  // The late one was warming up beside the others, and then had the host to itself.
  expect(results.map((result) => codesOf(result).includes('shared_host'))).toEqual([true, false, true]);
});

test('a lane that is refused or fails holds up no other, and a run with no lane left is refused', async () => {
  const strayCalls = own.calls.length;
  const refused = [laneOn('rtx', own), { machine: 'rtx', engine: 'builtin', model: '/etc/model.gguf' }];
  const lanes = [laneOn('Mac', mac), laneOn('rtx', rtx, 'absent'), ...refused];
  const { run, results } = await endedRun(hub, await startRun(hub, { ...SHORT_RACE, lanes, start_deadline_s: 240 }));
  expect(run.status).toBe('failed');
  expect(results.map(({ status }) => status)).toEqual(['ok', 'failed', 'failed', 'failed']);
  expect(results[2]).toMatchObject({ machine: 'rtx', error: expect.stringContaining('rtx has no engine at') });
  expect(own.calls.length).toBe(strayCalls);

  const refusal = async (spec: object) => {
    const { status, json } = await hub.api('/api/runs', 'POST', { ...SHORT_RACE, ...spec });
    return `${status} ${json.error.message}`;
  };
  expect(await refusal({ lanes: refused })).toMatch(/^400 No lane can run. rtx has no engine/);
  expect(await refusal({ lanes: both, tokenizer: '/etc/hosts' })).toMatch(/^400 .*never as a path/);
  expect(await refusal({ lanes: [laneOn('gb10', rtx)] })).toMatch(/^400 There is no machine "gb10"/);
  expect(await refusal({ lanes: [laneOn('mac', mac), laneOn('MAC', mac)] })).toMatch(/^400 .*twice/);
  expect(await refusal({ lanes: both, hardware: 'h100' })).toMatch(/^400 hardware cannot be true of several/);
});

test('cancelling hangs up on every engine', async () => {
  for (const engine of [mac, rtx]) engine.script.push(() => latch().opened);
  const id = await startRun(hub, { ...SHORT_RACE, lanes: both });
  await until(() => mac.load.open + rtx.load.open === 2);
  expect((await hub.api(`/api/runs/${id}/cancel`, 'POST')).json.run.status).toBe('cancelled');
  await until(() => mac.load.open + rtx.load.open === 0);
  expect((await endedRun(hub, id)).results.map(({ status }) => status)).toEqual(['cancelled', 'cancelled']);
});

describe('a stored run', () => {
  let file: string;
  let stored: RunExport;

  beforeAll(async () => {
    const lanes = [laneOn('Mac', metered), laneOn('rtx', metered)];
    const id = await startRun(hub, { ...SHORT_RACE, max_tokens: 150, repeat: 2, lanes, start_deadline_s: 120 });
    await endedRun(hub, id, 'ok');
    const { text, json } = await hub.api(`/api/runs/${id}/export`);
    [file, stored] = [join(tempFolder(), 'run.json'), json];
    writeFileSync(file, text);
  });

  test("has each machine's description and telemetry", () => {
    const { run, samples = [], spans = [], results } = stored;
    expect(run.machines?.[1]?.gpus).toMatchObject([{ name: RTX_4090.name }]);
    const wattsOn = (place: number) =>
      samples.filter(({ machine }) => machine === place).map(({ gpus }) => gpus[0]?.power_w);
    expect(wattsOn(1)).toContain(RTX_4090.watts);
    expect(wattsOn(0).length).toBeGreaterThan(0);
    expect(wattsOn(0)).not.toContain(RTX_4090.watts);
    for (const { id, lane } of results) expect(spans).toContainEqual(expect.objectContaining({ lane, result_id: id }));
  });

  test("owes no figure, date or time to an agent's clock", () => {
    const { run, samples = [], spans = [], results, requests } = stored;
    // That clock goes back by an hour many times in each request.
    const halfHour = 1_800_000;
    const began = Date.parse(run.started_at ?? '');
    for (const at of [...samples.map(({ at }) => at), ...spans.flatMap(({ from, to }) => [from, to])]) {
      expect(Math.abs(at - began)).toBeLessThan(halfHour);
    }
    expect(results.map(({ date }) => date)).toEqual(both.map(() => run.started_at?.slice(0, 10)));
    expect(requests).toHaveLength(4);
    for (const { start_ms, ttft_ms, e2el_ms, itl_ms } of requests) {
      expect(Math.min(start_ms, ...itl_ms, (ttft_ms ?? 0) - 4, (e2el_ms ?? 0) - 4 * 150)).toBeGreaterThanOrEqual(0);
      expect(start_ms + (e2el_ms ?? 0)).toBeLessThan(halfHour);
    }
    expect(Object.values(results[1]?.metrics ?? {}).filter((figure) => figure < 0)).toEqual([]);
    expect(results[1]?.metrics.output_throughput).toBeGreaterThan(300 / (halfHour / 1000));
  });

  test('is whole after an export and an import', async () => {
    const home = tempFolder();
    expect((await pitwall(['import', file, '--json'], { home })).json).toMatchObject({ new: 2, rejected: [] });
    const copy: RunExport = (await pitwall(['runs', 'show', stored.run.id, '--json'], { home })).json;
    expect({ ...copy, results: copy.results.map((result) => ({ ...result, source: null })) }).toEqual(stored);
  });
});
