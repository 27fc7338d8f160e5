import { beforeAll, expect, test } from 'vitest';
import { DONE, delta, finish, play, startOpenAi } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { startHub, until } from './support/pitwall.ts';

const script: ((call: Call) => unknown)[] = [];
let hub: TestHub;
let lane: object;
let engine: Awaited<ReturnType<typeof startOpenAi>>;

beforeAll(async () => {
  engine = await startOpenAi({ reply: (call) => (script.shift() ?? (() => 'default'))(call) });
  hub = await startHub(['--no-agent']);
  await startAgent(hub, 'mac', ['--engine', engine.url]);
  lane = laneOn('mac', engine);
});

const compose = (writer = lane) => hub.api('/api/prompts/compose', 'POST', writer);
const say = (content: string) => script.push((call) => play(call, [[0, delta({ content }) + finish('stop') + DONE]]));

test('a model writes a prompt, without its thoughts, and no run is stored', async () => {
  say('<think>Bees?</think>\n\nDescribe a year in a hive. ');
  expect((await compose()).json).toEqual({ prompt: 'Describe a year in a hive.' });
  say('<think>Bees? Or wasps');
  expect((await compose()).json.error.message).toBe('The model gave no answer. Ask again, or choose a sample.');
  expect((await hub.api('/api/runs')).json.runs).toEqual([]);
});

test('only a trained model on an advertised engine is asked', async () => {
  const other = await startOpenAi();
  expect((await compose(laneOn('mac', other))).json.error.message).toContain('mac has no engine at');
  expect(other.generations).toEqual([]);
  const shape = { machine: 'mac', engine: 'builtin', model: 'shape:smollm2-135m' };
  expect((await compose(shape)).json.error.message).toContain('random weights');
});

test('a run stops the writing before it is timed, and none begins meanwhile', async () => {
  const [asked, race] = [engine.generations.length, latch()];
  script.push(
    () => latch().opened,
    () => race.opened,
  );
  const writing = compose();
  const call = await until(() => engine.generations[asked]);
  const id = await startRun(hub, { ...SHORT_RACE, lanes: [lane] });
  await until(() => engine.generations[asked + 1]);
  expect(call.response.destroyed).toBe(true);
  expect((await writing).json.error.code).toBe('busy');
  expect((await compose()).json.error.code).toBe('busy');
  race.open();
  expect((await endedRun(hub, id)).run.status).toBe('ok');
});
