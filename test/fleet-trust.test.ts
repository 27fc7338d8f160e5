// What a hub takes from an agent that does not play by the rules, and an agent from such a hub.
import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test } from 'vitest';
import { createAgent } from '../src/agent/agent.ts';
import { readAgentConfig } from '../src/agent/config.ts';
import { running } from '../src/agent/features/jobs.ts';
import { directCaller, dispatchTo } from '../src/agent/link/caller.ts';
import { ARRIVE, DELIVER, LIVE, LIVE_TELEMETRY, MOST_TEXT, PIECE_LENGTH, START } from '../src/core/fleet/job.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { codesOf } from './support/flags.ts';
import { createToken, type TestHub } from './support/fleet.ts';
import { endedRun, readRun, SHORT_RACE, startRun, watchLive } from './support/fleet-runs.ts';
import { startHub, until } from './support/pitwall.ts';
import { fileOf, resultOf, scriptedRunner } from './support/scripted-runner.ts';
import { tempFolder } from './support/temp.ts';

type Scripted = Awaited<ReturnType<typeof scriptedRunner>>;

const HEAP_MIB = 96;

let hub: TestHub;
let token: string;
let mac: Scripted;
let rtx: Scripted;

beforeAll(async () => {
  hub = await startHub(['--no-agent'], { env: { NODE_OPTIONS: `--max-old-space-size=${HEAP_MIB}` } });
  token = await createToken(hub);
  mac = await scriptedRunner(hub, 'mac', token);
  rtx = await scriptedRunner(hub, 'rtx', token);
});

async function race(...agents: Scripted[]) {
  const lanes = agents.map(({ name }) => ({ machine: name, engine: 'builtin', model: 'shape:smollm2-135m' }));
  const id = await startRun(hub, { ...SHORT_RACE, lanes });
  const [order] = await Promise.all(agents.map((agent) => agent.orderOf(id)));
  if (!order) throw new Error('A race needs an agent.');
  return { id, order };
}

const textOf = (lane: number, text: string) =>
  ({ type: 'text', lane, text, reasoning: text, tokens: 1, tokens_exact: false, ttft_ms: 1, tok_s: 1 }) as const;

test("an agent cannot speak for another's lane, or for a run that it has no part in", async () => {
  const outsider = await scriptedRunner(hub, 'outsider', token);
  const [live, { id, order }] = [await watchLive(hub), await race(mac, rtx)];
  const forged = await fileOf(order, resultOf(order, 0, { metrics: { completed: 666 } }));
  const span = { lane: 0, phase: 'loading' as const, label: 'Forged', from: 1, to: 2, result_id: null, windows: [] };
  for (const { peer } of [rtx, outsider]) {
    peer.tell(LIVE, { run_id: id, event: textOf(0, 'Forged') });
    peer.tell(LIVE_TELEMETRY, { run_id: id, spans: [span], samples: [] });
    await expect(peer.call(ARRIVE, { run_id: id, step: 'set', lane: 0, behind: [] })).rejects.toThrow(/no start/);
  }
  await expect(rtx.peer.call(ARRIVE, { run_id: id, step: 'ready', lane: 1, behind: [0] })).rejects.toThrow(/no start/);
  await expect(rtx.deliver(id, forged)).rejects.toThrow(/was not given lane 0/);
  await expect(rtx.deliver(id, forged.replace('"lane":0', '"lane":1'))).rejects.toThrow(/its id is not/);
  expect(await outsider.deliver(id, forged)).toBe('dropped');
  await outsider.report(id);

  const boastful = { machine: 'mac', machine_id: order.machine.id, date: '1999-01-01', model_raw: 'Forged' };
  await rtx.deliver(id, await fileOf(order, resultOf(order, 1, boastful)));
  await rtx.report(id);
  expect((await readRun(hub, id)).run.status).toBe('running');
  await mac.deliver(id, await fileOf(order, resultOf(order, 0)));
  await mac.report(id);
  const { run, results } = await endedRun(hub, id, 'ok');
  live.stop();
  const date = run.started_at.slice(0, 10);
  expect(results).toMatchObject(
    run.machines?.map(({ id, name }) => ({ machine: name, machine_id: id, date, metrics: { completed: 1 } })) ?? [],
  );
  expect(results.flatMap(codesOf)).toEqual([]);
  expect(JSON.stringify(live.messages) + (await hub.api(`/api/runs/${id}/export`)).text).not.toContain('Forged');
});

test('a result is stored once, and whole or not at all', async () => {
  const { id, order } = await race(mac);
  const file = await fileOf(order, resultOf(order, 0));
  await expect(mac.deliver(id, file.slice(0, -4))).rejects.toThrow(/cut short/);
  const damaged = await fileOf(order, resultOf(order, 0), [[{ position: 0, json: '{"index":0}' }]]);
  await expect(mac.deliver(id, damaged)).rejects.toThrow(/cannot take this result: requests/);
  const stray = { run_id: id, index: 1, text: file, is_last: true };
  await expect(mac.peer.call(DELIVER, stray)).rejects.toThrow(/out of order/);
  const unplanned = await fileOf(order, resultOf(order, 0, { osl: 9 }));
  await expect(mac.deliver(id, unplanned)).rejects.toThrow(/no such point/);
  expect((await readRun(hub, id)).results).toEqual([]);

  expect([await mac.deliver(id, file), await mac.deliver(id, file)]).toEqual(['stored', 'stored']);
  await mac.report(id);
  await endedRun(hub, id, 'ok');
  expect(await mac.deliver(id, await fileOf(order, resultOf(order, 0, { metrics: { completed: 2 } })))).toBe('stored');
  expect((await readRun(hub, id)).results).toMatchObject([{ status: 'ok', metrics: { completed: 1 } }]);
  await hub.api(`/api/runs/${id}`, 'DELETE');
  expect(await mac.deliver(id, file)).toBe('dropped');
});

test.each([
  [{ precision_raw: 'Q8_0', model_digest: 'b'.repeat(64) }, 'different_quantisation', 'Q4_K_M (mac), Q8_0 (rtx)'],
  [{ model_digest: 'b'.repeat(64) }, 'different_digests', 'aaaaaaaaaaaa (mac), bbbbbbbbbbbb (rtx)'],
])('weights that differ by %j are flagged in the stored run', async (difference, code, message) => {
  const { id, order } = await race(mac, rtx);
  const weights = { precision_raw: 'Q4_K_M', model_digest: 'a'.repeat(64) };
  await mac.deliver(id, await fileOf(order, resultOf(order, 0, weights)));
  await rtx.deliver(id, await fileOf(order, resultOf(order, 1, { ...weights, ...difference })));
  await Promise.all([mac.report(id), rtx.report(id)]);
  const flags = [{ code, message: expect.stringContaining(message) }];
  expect((await endedRun(hub, id, 'ok')).results).toMatchObject([{ flags }, { flags }]);
});

test("floods of events and deliveries, of more than the hub's heap, stay out of its memory", async () => {
  // The hub reads only so fast from each.
  const flooders = await Promise.all([...'abcdefgh'].map((name) => scriptedRunner(hub, name, token)));
  const { id: run_id, order } = await race(...flooders, mac);
  const residentMib = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', `${hub.child.pid}`])) / 1024;
  const [text, piece] = ['x'.repeat(MOST_TEXT), 'x'.repeat(PIECE_LENGTH)];
  const windows = Array.from({ length: 20 }, (_, from) => ({ from, to: from }));
  const flood = (from: number, to: number) =>
    flooders.map(async ({ peer }, lane) => {
      // Each round is about half a MiB: of a result that never ends, of text, and of spans that are all new.
      for (let index = from; index < to; index++) {
        const span = { lane, phase: 'measuring' as const, label: 'Flood', to: 0, result_id: null, windows };
        const spans = Array.from({ length: 8 }, (_, n) => ({ ...span, from: 8 * index + n }));
        peer.tell(LIVE_TELEMETRY, { run_id, spans, samples: [] });
        for (let n = 0; n < 2; n++) peer.tell(LIVE, { run_id, event: textOf(lane, text) });
        expect(await peer.call(DELIVER, { run_id, index, text: piece, is_last: false })).toBe('more');
      }
    });
  await Promise.all(flood(0, 8));
  const before = residentMib();
  await Promise.all(flood(8, 8 + HEAP_MIB / 3));
  expect(residentMib() - before).toBeLessThan((2 * HEAP_MIB) / 3);

  // Parsed, this one line would fill the heap.
  const swollen = { position: 0, json: `{"more":[${'{},'.repeat(3_000_000)}0]}` };
  const result = resultOf(order, flooders.length);
  await expect(mac.deliver(run_id, await fileOf(order, result, [[swollen]]))).rejects.toThrow(/too many values/);
  expect(await mac.deliver(run_id, await fileOf(order, result))).toBe('stored');
  expect((await hub.api(`/api/runs/${run_id}/cancel`, 'POST')).json.run.status).toBe('cancelled');
});

test('an agent judges an order for itself, whether or not the hub had asked', async () => {
  const { id, order } = await race(mac);
  await mac.report(id);
  await until(async () => (await readRun(hub, id)).run.status !== 'running');
  const [offered, stranger] = [await startOpenAi(), await startOpenAi()];
  process.env.PITWALL_HOME = tempFolder();
  const agent = await createAgent({ sampling: null, engines: [offered.url], keys: { [offered.url]: 'secret' } });
  const { handlers } = running({ agent, config: await readAgentConfig(undefined), folder: tempFolder() });
  const start = (engine: string, model: string, more = {}) => {
    const spec = { ...order.run.spec, lanes: [{ machine: 'mac', engine, model }], ...more };
    return directCaller(dispatchTo(handlers, undefined)).call(START, { ...order, run: { ...order.run, spec } });
  };
  await expect(start(stranger.url, 'fake')).rejects.toThrow(/mac has no engine at/);
  await expect(start(`${offered.url}/elsewhere`, 'fake')).rejects.toThrow(/mac has no engine at/);
  await expect(start('builtin', '../model.gguf')).rejects.toThrow(/does not offer/);
  await expect(start(offered.url, 'fake', { tokenizer: './tokenizer.json' })).rejects.toThrow(/never as a path/);
  await expect(start(offered.url, 'fake', { header_names: ['x-key'] })).rejects.toThrow(/cannot carry headers/);
  await expect(start(offered.url, 'fake', { command: 'true' })).rejects.toThrow(/malformed/);
  expect([stranger.calls, offered.generations]).toEqual([[], []]);
  await agent.close();
});
