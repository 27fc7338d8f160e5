import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { delta, startOpenAi } from './support/fake-openai.ts';
import { type Call, deadAddress, startServer } from './support/fake-server.ts';
import { codesOf } from './support/flags.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, ROOT, startHub, until } from './support/pitwall.ts';
import { processesOf } from './support/processes.ts';
import { tempFolder } from './support/temp.ts';

const isLinux = process.platform === 'linux';
const builtin = findPart('builtin');
const errorsIn = (stderr: string) => stderr.split('\n').filter((line) => /error|^\s+at /i.test(line));

function sweepArgs(url: string, ...more: string[]) {
  const shape = '--isl 16 --osl 4 --concurrency 1,2,4 --requests 4 --warmup 0';
  return ['sweep', '--model', 'fake', '--url', url, ...shape.split(' '), '--json', ...more];
}

function diesMidStream({ response }: Call) {
  response.write(delta({ content: 'a' }), () => response.destroy());
}

it.each<[string, () => Promise<{ url: string }>, RegExp]>([
  ['is down', async () => ({ url: await deadAddress() }), /connection was refused. Start the engine/],
  ['accepts and says nothing', () => startServer(() => {}), /did not answer within 0.5 s/],
  ['never sends a token', () => startOpenAi({ reply: () => {} }), /no token within 0.5 s.*--timeout/],
  ['is too slow', () => startOpenAi({ tpotMs: 400 }), /did not finish its reply within 0.5 s. Raise --timeout/],
  ['dies mid-stream', () => startOpenAi({ reply: diesMidStream }), /closed the stream before finishing/],
  ['lacks the model', () => startOpenAi({ models: ['other'] }), /no model named "fake". It serves other/],
  ['wants a key', () => startOpenAi({ apiKey: 'sk-1' }), /401.*OPENAI_API_KEY/],
  ['is a web site', () => startServer((call) => call.response.end('<html>Hello</html>')), /did not stream/],
])('an engine that %s gives one message, status 1 and a stored failure', async (_, start, message) => {
  const home = tempFolder();
  const { status, stderr, json } = await pitwall(sweepArgs((await start()).url, '--timeout', '0.5'), { home });
  expect(status).toBe(1);
  expect(errorsIn(stderr)).toEqual([expect.stringMatching(message)]);
  expect(json.run).toMatchObject({ status: 'failed', error: expect.stringMatching(message) });
  const { results } = (await pitwall(['results', '--json'], { home })).json;
  expect(
    results.map((result: { status: string; metrics: object }) => [result.status, Object.keys(result.metrics)]),
  ).toEqual(Array(3).fill(['failed', ['completed', 'failed']]));
});

it.each([
  ['nope', /No engine here has a model named "nope".*--url/],
  ['shape:nope', /shape:smollm2-135m|node-llama-cpp/],
  ['missing.gguf', /no file at|node-llama-cpp/],
])('the unknown model %s gives one message and status 1', async (model, message) => {
  const { status, stderr, json } = await pitwall(['race', '--model', model, '--json']);
  expect({ status, errors: errorsIn(stderr) }).toEqual({ status: 1, errors: [expect.stringMatching(message)] });
  expect(json.results.filter((result: { status: string }) => result.status === 'ok')).toEqual([]);
});

it('a port in use is named', async () => {
  const { port } = await startServer(() => {});
  const { status, stderr } = await pitwall(['up', '--port', `${port}`, '--no-open']);
  expect({ status, stderr }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/^Error: Port \d+ is already in use.*--port.\n$/),
  });
});

it('a data folder that cannot be made is named', async () => {
  const home = join(tempFolder(), 'file');
  writeFileSync(home, '');
  const { status, stderr } = await pitwall(['runs'], { home });
  expect({ status, errors: errorsIn(stderr) }).toEqual({
    status: 1,
    errors: [expect.stringMatching(/Cannot write.*PITWALL_HOME/)],
  });
});

it.runIf(isLinux)('a disk that fills mid-run gives one message, and the point is still printed', async () => {
  const engine = await startOpenAi({ tokens: ['a'.repeat(200_000)] });
  // A megabyte for each file: room for a new store's log or for a point's replies, and not for both.
  const command = ['sh', '-c', 'ulimit -f 2000; exec "$@"', 'sh', process.execPath, join(ROOT, 'bin/pitwall.js')];
  const home = tempFolder();
  const { status, stderr, json } = await pitwall(sweepArgs(engine.url), { command, home });
  expect({ status, errors: errorsIn(stderr) }).toEqual({
    status: 1,
    errors: [expect.stringMatching(/is full.*Free some space/)],
  });
  expect(json.results[0].status).toBe('ok');
  expect((await pitwall(['runs', '--json'], { home })).json.runs).toMatchObject([{ status: 'failed' }]);
  const noRoom = command.with(2, 'ulimit -f 0; exec "$@"');
  expect((await pitwall(['runs', '--json'], { home, command: noRoom })).json.runs).toHaveLength(1);
});

describe('stopped during its second point', () => {
  async function stuckSweep() {
    const engine = await startOpenAi({ reply: (_, index) => index < 4 && 'default' });
    const sweep = launch(sweepArgs(engine.url));
    await until(() => engine.generations.length === 6 && sweep.output.stderr.includes('concurrency 1 gave'));
    const stored = async () => {
      const { home } = sweep;
      const [run] = (await pitwall(['runs', '--json'], { home })).json.runs;
      const { results } = (await pitwall(['runs', 'show', run.id, '--json'], { home })).json;
      return [run.status, ...results.map((result: { status: string }) => result.status)];
    };
    return { ...sweep, engine, stored };
  }

  it.runIf(isLinux)('by Ctrl-C, a sweep keeps the first and stores the rest as cancelled', async () => {
    const sweep = await stuckSweep();
    expect(await sweep.stored()).toEqual(['running', 'ok']);
    // A terminal signals every process of the job.
    for (const { pid } of processesOf(sweep.home)) process.kill(pid, 'SIGINT');
    const { status, json } = await sweep.ended;
    expect([status, json.run.status]).toEqual([1, 'cancelled']);
    expect(await sweep.stored()).toEqual(['cancelled', 'ok', 'cancelled', 'cancelled']);
  });

  it('by kill -9, it shows as failed, keeps the first and lets go of the engine', async () => {
    const sweep = await stuckSweep();
    sweep.child.kill('SIGKILL');
    await until(() => sweep.engine.load.open === 0);
    expect(await sweep.stored()).toEqual(['failed', 'ok']);
  });

  it.runIf(isLinux)('by the death of its timing process, it fails with a message', async () => {
    const sweep = await stuckSweep();
    process.kill(processesOf(sweep.home).find(({ command }) => command.includes('worker'))?.pid as number, 'SIGKILL');
    const { status, stderr } = await sweep.ended;
    expect({ status, errors: errorsIn(stderr) }).toEqual({ status: 1, errors: [expect.stringContaining('SIGKILL')] });
    expect(await sweep.stored()).toEqual(['failed', 'ok']);
  });
});

it.runIf(isLinux && builtin)('kill -9 leaves no engine child behind', async () => {
  const race = launch(['race', '--model', 'shape:smollm2-135m', '--max-tokens', '3000', '--warmup', '0']);
  await until(() => race.output.stderr.includes('Measuring'));
  expect(processesOf(race.home)).toHaveLength(3);
  race.child.kill('SIGKILL');
  await until(() => processesOf(race.home).length === 0, 10_000);
});

it('commands and a hub create and write one store at once, and say that they shared a machine', async () => {
  const home = tempFolder();
  // No run gets an answer until all four have started.
  const engine = await startOpenAi({ reply: () => until(() => engine.generations.length >= 4).then(() => 'default') });
  const sweeps = [0, 1, 2].map(() => pitwall(sweepArgs(engine.url), { home }));
  const hub = await startHub(['--engine', engine.url], { home });
  const spec = {
    kind: 'sweep',
    lanes: [{ engine: engine.url, model: 'fake' }],
    osl: 4,
    concurrency: [1, 2, 4],
    requests: 4,
  };
  const { run } = (await hub.api('/api/runs', 'POST', spec)).json;
  const ended = await Promise.all(sweeps);
  await until(async () => (await hub.api(`/api/runs/${run.id}`)).json.run.status === 'ok');
  expect(ended.map(({ status }) => status)).toEqual([0, 0, 0]);
  expect(codesOf(ended[0]?.json.results[0])).toContain('busy_machine');
  expect((await hub.api('/api/results')).json.results).toHaveLength(12);
  await hub.stop();
});

it.runIf(isLinux)('ending `npm start` ends its hub', async () => {
  const hub = await startHub([], { command: ['npm', 'start', '--silent', '--'], cwd: ROOT });
  hub.child.kill('SIGTERM');
  await until(() => processesOf(hub.home).length === 0, 10_000);
  await expect(hub.api('/health')).rejects.toThrow();
});
