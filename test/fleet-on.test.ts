import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, test } from 'vitest';
import type { ComparedPoint } from '../src/core/compare/comparison.ts';
import type { MachineFit } from '../src/core/fit/report.ts';
import type { Result } from '../src/core/result.ts';
import { startOllama } from './support/fake-ollama.ts';
import { startOpenAi } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { createToken, memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { laneOn, latch, SHORT_RACE } from './support/fleet-runs.ts';
import { tinyLlama } from './support/gguf.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const RACE = ['race', '--max-tokens', '8', '--repeat', '1', '--warmup', '0'];
const SWEEP = ['sweep', '--isl', '16', '--osl', '4', '--concurrency', '1', '--requests', '4', '--warmup', '0'];

/** The next replies of the engine that `one` and `two` share. */
const script: ((call: Call) => unknown)[] = [];

let hub: TestHub;
let engine: Awaited<ReturnType<typeof startOpenAi>>;

const here = (...args: string[]) => pitwall(args, { home: hub.home });
const machinesOf = (results: Result[]) => results.map(({ machine, status }) => `${machine} ${status}`);

beforeAll(async () => {
  const ollama = (quantization_level: string) =>
    startOllama({ models: [{ name: 'tiny:latest', details: { quantization_level }, gguf: tinyLlama() }] });
  const [q4, q8] = await Promise.all([ollama('Q4_K_M'), ollama('Q8_0')]);
  engine = await startOpenAi({ owner: 'vllm', ttftMs: 50, reply: (call) => script.shift()?.(call) ?? 'default' });
  hub = await startHub(['--no-agent']);
  await startAgent(hub, 'one', ['--engine', engine.url, '--engine', q4.url]);
  await startAgent(hub, 'two', ['--engine', engine.url, '--engine', q8.url]);
  await here('machines', 'add', 'gone');
});

test('`all` races every machine that can, from another home, and says who was left out', async () => {
  const env = { PITWALL_HUB: hub.url, PITWALL_TOKEN: await createToken(hub, 'admin'), OPENAI_API_KEY: 'key-of-caller' };
  const { status, json, stderr } = await pitwall([...RACE, '--model', 'fake', '--on', 'all', '--json'], { env });
  expect([status, machinesOf(json.results)]).toEqual([0, ['one ok', 'two ok']]);
  expect(json.left_out).toEqual([{ machine: 'gone', reason: 'offline' }]);
  expect(stderr).toMatch(/left_out: gone \(offline\)\.\nshared_host: one and two share one host/);
  expect((await hub.api(`/api/runs/${json.run.id}`)).json).toMatchObject({ run: json.run, results: json.results });
  expect(JSON.stringify(engine.calls.map(({ headers }) => headers))).not.toContain('key-of-caller');
});

test('a named machine that cannot run fails its own lane, and unlike weights are called out', async () => {
  const { status, stdout, stderr } = await here(...RACE, '--model', 'tiny', '--on', 'one,gone,two@ollama');
  expect(status).toBe(1);
  expect(stdout).toMatch(/^one +\d.*\n/m);
  expect(stdout).toContain(
    'different_quantisation (one, two): The lanes differ in quantisation: Q4_K_M (one), Q8_0 (two)',
  );
  expect(stderr).toContain('unreachable: gone has never connected');
  expect(stderr).toContain('Error: gone: gone is offline. Run `pitwall machines enrol gone`');
});

test('with no lane that can run, or wrong usage, there is no run', async () => {
  const refusal = async (...args: string[]) => {
    const { status, json } = await here(...args, '--model', 'fake', '--json');
    return `${status} ${json.error.message}`;
  };
  expect(await refusal('race', '--on', 'gone')).toMatch(/^1 No lane can run/);
  expect(await refusal('race', '--on', 'three')).toMatch(/^2 There is no machine "three"/);
  expect(await refusal('race', '--on', 'all', '--hardware', 'h100')).toMatch(/^2 --hardware cannot be true of several/);
  expect(await refusal('sweep', '--on', 'all', '--dataset', 'a.txt')).toMatch(/^2 --dataset cannot be used with --on/);
  const alone = await pitwall(['race', '--model', 'fake', '--on', 'all', '--json']);
  expect([alone.status, alone.json]).toMatchObject([1, { run: null, results: [], error: { code: 'unreachable' } }]);
});

test("Ctrl-C, and preflight's fix for a busy hub, each hang up on the engine", async () => {
  const begin = async () => {
    script.push(() => latch().opened);
    const race = launch([...RACE, '--model', 'fake', '--on', 'one', '--json'], { home: hub.home });
    await until(() => engine.load.open === 1);
    return race;
  };
  const interrupted = await begin();
  interrupted.child.kill('SIGINT');
  const { status, json } = await interrupted.ended;
  expect([status, json.run.status, machinesOf(json.results)]).toEqual([1, 'cancelled', ['one cancelled']]);
  await until(() => engine.load.open === 0);

  const race = await begin();
  const findingsFor = async (name: string) =>
    (await hub.api('/api/preflight', 'POST', { ...SHORT_RACE, lanes: [laneOn(name, engine)] })).json.findings;
  const [[own], [other]] = [await findingsFor('one'), await findingsFor('two')];
  expect([own, other]).toMatchObject([
    { code: 'busy', machine: 'one', blocks: true },
    { code: 'busy', machine: null, blocks: true, fix: own.fix },
  ]);
  await hub.api(own.fix.path, own.fix.method, own.fix.body);
  expect((await race.ended).json.run.status).toBe('cancelled');
  await until(() => engine.load.open === 0);
  expect(await findingsFor('one')).toEqual([]);
});

test('the command outlasts a hub that is killed and started again', async () => {
  const held = latch();
  script.push(() => held.opened);
  const race = launch([...RACE, '--model', 'fake', '--on', 'one', '--json'], { home: hub.home });
  await until(() => engine.load.open === 1);
  hub.child.kill('SIGKILL');
  await until(() => race.output.stderr.includes('The hub does not answer'));
  held.open();
  hub = await startHub(['--no-agent', '--port', new URL(hub.url).port], { home: hub.home });
  const { status, json } = await race.ended;
  expect([status, machinesOf(json.results)]).toEqual([0, ['one ok']]);
  await until(async () => (await memberOf(hub, 'two')).online);
});

test('fit answers for each machine by its overrides, with a model that only they have', async () => {
  await here('machines', 'set', 'two', '--add-gpu', 'RTX 4090', '--gpu-memory', '24GiB');
  const { machines } = (await here('fit', 'tiny', '--no-speed', '--json')).json;
  expect(machines.map(({ machine }: MachineFit) => machine)).toEqual(['one', 'two']);
  expect(machines[1]).toMatchObject({ label: 'good', memory: 'discrete', memory_bytes: 24 * 2 ** 30 });
});

describe('two agents on one host with one engine, that then trade names', () => {
  const runs: { run: { id: string }; results: Result[] }[] = [];
  const sweep = async (on: string) => runs.push((await here(...SWEEP, '--model', 'fake', '--on', on, '--json')).json);
  const idsOf = (results: Result[]) => results.map(({ id }) => id).sort();
  /** The result of the machine that was `one`, or `two`, in each run. Its lane is the first and then the second. */
  const ofFirst = () => [runs[0]?.results[0], runs[1]?.results[1]] as Result[];
  const ofSecond = () => [runs[0]?.results[1], runs[1]?.results[0]] as Result[];

  beforeAll(async () => {
    await sweep('one,two');
    for (const [name, to] of [
      ['one', 'three'],
      ['two', 'one'],
    ])
      await hub.api(`/api/machines/${name}`, 'PATCH', { name: to });
    await sweep('one,three');
  });

  test('are each compared with themselves, from the store or a file', async () => {
    const file = join(tempFolder(), 'after.json');
    writeFileSync(file, JSON.stringify(runs[1]));
    await hub.api(`/api/runs/${runs[0]?.run.id}/baseline`, 'PUT');
    const { points, notes } = (await here('compare', 'baseline', file, '--json')).json;
    expect(points.map(({ a, b }: ComparedPoint) => [a, b])).toEqual(
      [ofFirst(), ofSecond()].map((own) => own.map(({ id }) => id)),
    );
    expect(notes).toContain('one in A is the machine that B calls three.');
  });

  test('each keep their results and their frontier', async () => {
    const results = async (...args: string[]) =>
      (await here('results', '--kind', 'sweep', '--json', ...args)).json.results;
    expect(idsOf(await results('--machine', 'Three'))).toEqual(idsOf(ofFirst()));
    expect(idsOf(await results('--machine', 'one'))).toEqual(idsOf(ofSecond()));
    const frontier = idsOf(await results('--pareto'));
    for (const own of [ofFirst(), ofSecond()]) expect(idsOf(own).some((id) => frontier.includes(id))).toBe(true);
  });

  test('are told apart in tables and CSV', async () => {
    const { stdout } = await here('results', '--kind', 'sweep');
    expect(new Set(stdout.match(/ one \(\w{6}\)/g)).size).toBe(2);
    const [latest] = parse((await here('runs', '--csv')).stdout, { columns: true });
    expect(latest).toMatchObject({ machine: 'one, three', lanes: 'fake on one, three' });
    const rows: Result[] = parse((await here('results', '--kind', 'sweep', '--csv')).stdout, { columns: true });
    expect(new Set(rows.map(({ machine_id }) => machine_id)).size).toBe(2);
  });
});

test('a hub that is shut down cancels its run, and the command reports that', async () => {
  script.push(() => latch().opened);
  const race = launch([...RACE, '--model', 'fake', '--on', 'one', '--json'], { home: hub.home });
  await until(() => engine.load.open === 1 && race.output.stderr.includes('Measuring'));
  await hub.stop();
  const { status, json, stderr } = await race.ended;
  expect([status, json.run.status, machinesOf(json.results)]).toEqual([1, 'cancelled', ['one cancelled']]);
  expect(stderr).not.toContain('does not answer');
});
