import { beforeAll, expect, test } from 'vitest';
import { startOpenAi } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { codesOf, endedRun, laneOn, latch, SHORT_RACE, startRun, watchLive } from './support/fleet-runs.ts';
import { startHub, until } from './support/pitwall.ts';

type Reply = (call: Call) => unknown;

/** An engine whose next replies a test can take over. */
async function startEngine(apiKey?: string) {
  const script: Reply[] = [];
  const reply = (call: Call) => (script.shift() ?? (() => 'default'))(call);
  return { ...(await startOpenAi({ ttftMs: 50, models: ['fake', 'other'], apiKey, reply })), script };
}

type Engine = Awaited<ReturnType<typeof startEngine>>;

let hub: TestHub;
let mac: Engine;
let rtx: Engine;
let own: Engine;
let both: object[];

beforeAll(async () => {
  [mac, rtx, own] = await Promise.all([startEngine('key-of-mac'), startEngine(), startEngine()]);
  hub = await startHub(['--engine', own.url]);
  await Promise.all([
    startAgent(hub, 'Mac', ['--engine', mac.url], { env: { OPENAI_API_KEY: 'key-of-mac' } }),
    startAgent(hub, 'rtx', ['--engine', rtx.url]),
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
  expect(live.messages.filter(({ type }) => type === 'late')).toEqual([{ type: 'late', lane: 1 }]);
  warming.open();
  const { results } = await endedRun(hub, id, 'ok');
  live.stop();
  expect(results.map((result) => codesOf(result)?.includes('late_start'))).toEqual([false, true, false]);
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
