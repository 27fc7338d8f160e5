import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { ModelTable } from '../src/core/fleet/models.ts';
import type { Task } from '../src/core/fleet/task.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startFakeHuggingFace } from './support/fake-huggingface.ts';
import { line } from './support/fake-ollama.ts';
import type { Call } from './support/fake-server.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { startPullingOllama } from './support/model-library.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

type Ollama = Awaited<ReturnType<typeof startPullingOllama>>;

const GGUF = Buffer.alloc(300_000, 'weights');
const HF_MODEL = 'hf:acme/tiny-GGUF:Q4_K_M';

let hub: TestHub;
let hf: Awaited<ReturnType<typeof startFakeHuggingFace>>;
let mac: Ollama;
let rtx: Ollama;
let agents: Awaited<ReturnType<typeof startAgent>>[];
let onGenerate = async (): Promise<unknown> => null;

async function reply({ response }: Call) {
  await onGenerate();
  response.write(line({ message: { content: 'word ' }, response: 'word ', done: false }).repeat(8));
  response.end(line({ done: true, done_reason: 'length', prompt_eval_count: 20, eval_count: 8 }));
}

beforeAll(async () => {
  mac = await startPullingOllama([{ name: 'tiny:latest' }, { name: 'old:1b' }], { reply });
  rtx = await startPullingOllama([{ name: 'tiny:latest', details: { quantization_level: 'Q8_0' } }]);
  hf = await startFakeHuggingFace({
    'acme/tiny-GGUF': { files: { 'tiny-Q4_K_M.gguf': GGUF, 'tiny-Q8_0.gguf': GGUF } },
    'acme/odd': { files: { '../../../../odd-Q4_K_M.gguf': GGUF } },
  });
  hub = await startHub(['--no-agent']);
  const env = { HF_ENDPOINT: hf.url };
  agents = [
    await startAgent(hub, 'mac', ['--engine', mac.url], { env }),
    await startAgent(hub, 'rtx', ['--engine', rtx.url], { env }),
  ];
});
afterAll(() => hf.close());

const models = (...args: string[]) => pitwall(['models', ...args], { home: hub.home });
const order = (kind: string, machine: string, body: object) =>
  hub.api(`/api/machines/${machine}/models/${kind}`, 'POST', body);

function taskWhen(id: string, check: (task: Task) => unknown = ({ status }) => status !== 'running'): Promise<Task> {
  return until(async () => {
    const { task } = (await hub.api(`/api/tasks/${id}`)).json;
    return check(task) && task;
  });
}

const ended = async (kind: string, machine: string, body: object) =>
  taskWhen((await order(kind, machine, body)).json.task.id);

async function statesOf(name: string) {
  const table: ModelTable = (await hub.api('/api/models?probe=false')).json;
  return table.models.find((row) => row.name === name)?.cells.map(({ state }) => state);
}

test('the policy is kept with no hub, and one bad name changes nothing', async () => {
  const home = tempFolder();
  const run = (...args: string[]) => pitwall(['models', ...args, '--json'], { home });
  expect((await run('require', 'llama3.2', 'LLAMA3.2:latest', HF_MODEL)).json).toEqual({
    required: ['llama3.2', HF_MODEL],
  });
  expect(await run('require', 'good:1b', './model.gguf')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/is a path/),
  });
  expect((await run('unrequire', 'llama3.2:latest')).json).toEqual({ required: [HF_MODEL] });
  expect((await run()).json.models).toMatchObject([{ name: HF_MODEL, required: true, cells: [{ state: 'missing' }] }]);
  expect((await run('sync')).json.error.message).toMatch(/pitwall up/);
});

test('a sync pulls what is missing, and one failure stops no other', async () => {
  await models('require', 'old:1b', 'absent:7b');
  const { stdout } = await models();
  expect(stdout).toMatch(/^old:1b +required +Q4_K_M 95.4 MiB +missing$/m);
  expect(stdout).toContain('tiny:latest: The copies differ in quantisation: Q4_K_M (mac), Q8_0 (rtx).');
  expect(stdout).toContain('2 models are required: 2 machines lack some. `pitwall models sync` starts 3 downloads.');

  const synced = await models('sync', '--json');
  const failed = { subject: 'absent:7b', status: 'failed', error: expect.stringMatching(/registry has no absent:7b/) };
  expect(synced.status).toBe(1);
  expect(synced.json.tasks).toMatchObject([{ machine: 'rtx', subject: 'old:1b', status: 'ok' }, failed, failed]);
  expect([mac.pulled(), rtx.pulled()]).toEqual([['absent:7b'], ['old:1b', 'absent:7b']]);
  expect(await statesOf('old:1b')).toEqual(['present', 'present']);

  await models('unrequire', 'absent:7b');
  expect(await models('sync')).toMatchObject({ status: 0, stdout: 'Nothing is missing.\n' });
});

test('deleting asks first, and takes only the copy that was named', async () => {
  expect((await models('delete', 'old:1b', '--yes')).stderr).toContain('--on all. old:1b is on mac, rtx.');
  const unasked = await models('delete', 'old:1b', '--on', 'rtx');
  expect(unasked.status).toBe(2);
  expect(unasked.stderr).toMatch(/rtx: old:1b \(100 MiB.*Add --yes/s);
  expect(rtx.models).toHaveLength(2);
  expect((await models('delete', 'OLD:1b', '--on', 'rtx', '--yes')).stdout).toBe('rtx: old:1b: deleted\n');
  expect(await statesOf('old:1b')).toEqual(['present', 'missing']);
  await hub.api('/api/models/policy', 'PATCH', { unrequire: ['old:1b'] });
});

test('Ctrl-C cancels the pull at the engine', async () => {
  rtx.hold();
  const sync = launch(['models', 'sync', 'big:70b', '--on', 'rtx'], { home: hub.home });
  await until(() => sync.output.stderr.includes('rtx: big:70b: Downloading'));
  sync.child.kill('SIGINT');
  expect(await sync.ended).toMatchObject({ status: 1, stdout: expect.stringMatching(/^rtx: big:70b: cancelled/) });
  await until(() => rtx.pulling() === 0);
  rtx.release();
});

test('a pull gives way to a run on its host, and goes on after it', async () => {
  rtx.hold();
  const { id } = (await order('sync', 'rtx', { model: 'big:70b' })).json.task;
  expect((await taskWhen(id, ({ progress }) => progress)).progress).toEqual({
    done: 25 * 2 ** 20,
    total: 100 * 2 ** 20,
  });
  expect((await order('sync', 'rtx', { model: 'BIG:70b' })).json.task.id).toBe(id);

  const [measuring, pulls] = [latch(), [] as number[]];
  onGenerate = () => {
    pulls.push(rtx.pulling());
    return measuring.opened;
  };
  const run = await startRun(hub, { ...SHORT_RACE, lanes: [laneOn('mac', mac, 'tiny')], start_deadline_s: 120 });
  await until(() => pulls.length > 0);
  const late = (await order('sync', 'mac', { model: 'late:1b' })).json.task;
  for (const one of [id, late.id]) await taskWhen(one, ({ detail }) => detail === 'Waiting for a run to end');
  expect([pulls, rtx.pulling(), mac.pulled().includes('late:1b')]).toEqual([[0], 0, false]);

  rtx.release();
  measuring.open();
  expect((await endedRun(hub, run)).run.status).toBe('ok');
  for (const one of [id, late.id]) expect((await taskWhen(one)).status).toBe('ok');
});

test("a pull also gives way to a race from the hub's own command line", async () => {
  rtx.hold();
  const { id } = (await order('sync', 'rtx', { model: 'bigger:405b' })).json.task;
  await until(() => rtx.pulling() === 1);
  const measuring = latch();
  onGenerate = () => measuring.opened;
  const race = pitwall(['race', '--url', mac.url, '--model', 'tiny', '--repeat', '1', '--warmup', '0'], {
    home: hub.home,
  });
  await taskWhen(id, ({ detail }) => detail === 'Waiting for a run to end');
  await until(() => rtx.pulling() === 0);
  rtx.release();
  measuring.open();
  expect([(await race).status, (await taskWhen(id)).status]).toEqual([0, 'ok']);
});

test('a name is never a path, an address, or an engine or registry that the machine has not offered', async () => {
  const before = [mac.pulled().length, hf.requests.length];
  const names = [
    '../x',
    '/tmp/x.gguf',
    'C:\\x',
    'hf:../..',
    'hf:acme/tiny-GGUF:../../x',
    'shape:../x',
    `${rtx.url}/a/b`,
  ];
  for (const model of names) {
    expect([model, (await order('sync', 'mac', { model })).status]).toEqual([model, 400]);
  }
  expect((await order('sync', 'mac', { model: 'tiny', engine: rtx.url })).json.error.message).toMatch(/has no engine/);
  const foreign = await ended('sync', 'mac', { model: `127.0.0.1:${rtx.port}/library/tiny` });
  expect(foreign.error).toMatch(/has not allowed.*PITWALL_OLLAMA_REGISTRIES/);
  expect([mac.pulled().length, hf.requests.length]).toEqual(before);
});

describe.skipIf(!findPart('builtin'))('a Hugging Face GGUF', () => {
  const home = () => agents[0]?.home as string;
  const folder = (label: string) => join(home(), 'models/hf/acme/tiny-gguf', label);
  const ggufs = () =>
    readdirSync(home(), { recursive: true, withFileTypes: true })
      .filter(({ name }) => name.endsWith('.gguf'))
      .map(({ parentPath, name }) => relative(home(), join(parentPath, name)));

  test('goes on from where it was cancelled, and lands only in the models folder', async () => {
    hf.faults.stallAfter = 100_000;
    const { id } = (await order('sync', 'mac', { model: HF_MODEL })).json.task;
    await taskWhen(id, ({ progress }) => progress?.total === GGUF.length);
    await hub.api(`/api/tasks/${id}/cancel`, 'POST');
    expect((await taskWhen(id)).status).toBe('cancelled');
    expect(await statesOf(HF_MODEL)).toBeUndefined();

    hf.faults.stallAfter = undefined;
    expect((await ended('sync', 'mac', { model: HF_MODEL })).status).toBe('ok');
    expect(hf.requests.at(-1)?.range).toMatch(/^bytes=[1-9]\d*-$/);
    expect(await statesOf(HF_MODEL)).toEqual(['present', 'missing']);
    expect((await ended('sync', 'mac', { model: 'hf:acme/odd' })).error).toMatch(/has no GGUF model/);
    expect(ggufs()).toEqual(['models/hf/acme/tiny-gguf/q4_k_m/tiny-Q4_K_M.gguf']);
    expect(readFileSync(join(home(), ggufs()[0] as string)).equals(GGUF)).toBe(true);
  });

  test('is deleted without following a link out of its folder', async () => {
    const outside = join(tempFolder(), 'mine');
    mkdirSync(outside);
    writeFileSync(join(outside, 'notes.txt'), 'mine');
    symlinkSync(outside, join(folder('q4_k_m'), 'link'), 'junction');
    await ended('sync', 'mac', { model: 'hf:acme/tiny-GGUF:Q8_0' });
    expect((await order('delete', 'mac', { model: 'hf:acme/tiny-GGUF' })).json.error.message).toMatch(
      /Name one in full/,
    );
    expect((await order('delete', 'mac', { model: outside })).status).toBe(404);
    expect((await ended('delete', 'mac', { model: HF_MODEL })).status).toBe('ok');
    expect([folder('q4_k_m'), folder('q8_0'), join(outside, 'notes.txt')].map(existsSync)).toEqual([false, true, true]);
  });
});

test.skipIf(!chromiumPath)('the page requires a model, syncs it with progress, and deletes it', async () => {
  const page = await openPage(hub.signInUrl, /400/);
  await page.getByRole('link', { name: 'Models' }).click();
  const field = page.getByLabel('Require a model');
  await field.fill('<b>bold</b>');
  await field.press('Enter');
  await textOf(page.getByRole('alert').last()).toContain(`"<b>bold</b>" is not a model's name.`);
  await field.fill('fresh:3b');
  await field.press('Enter');
  await page.getByText('1 model is required: 2 machines lack it.').waitFor();

  rtx.hold();
  await page.getByRole('button', { name: 'Sync missing' }).click();
  const cells = page.getByRole('row', { name: /^fresh:3b/ }).getByRole('cell');
  await textOf(cells.first()).toContain('Q4_K_M · 100 MiB');
  await textOf(cells.last()).toContain('Downloading 25.0 MiB of 100 MiB');
  await expectUsable(page);
  await page.getByRole('button', { name: 'Cancel fresh:3b on rtx' }).click();
  await textOf(cells.last()).toContain('Cancelled.');
  await until(() => rtx.pulling() === 0);
  rtx.release();
  await page.getByRole('button', { name: 'Sync fresh:3b to rtx' }).click();
  await page.getByText('every machine has it').waitFor();

  await page.getByRole('button', { name: 'Delete fresh:3b from mac' }).press('Enter');
  await page.getByRole('button', { name: 'Keep it' }).press('Enter');
  expect(await statesOf('fresh:3b')).toEqual(['present', 'present']);
  await page.getByRole('button', { name: 'Delete fresh:3b from mac' }).press('Enter');
  await page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
  await textOf(cells.first()).toContain('Missing');
  expect(mac.models.map(({ name }) => name)).not.toContain('fresh:3b');
});

test('a machine that goes offline fails its own download, and is shown as it last was', async () => {
  rtx.hold();
  const sync = launch(['models', 'sync', 'last:1b', '--json'], { home: hub.home });
  await until(() => rtx.pulling() === 1);
  agents[1]?.child.kill('SIGKILL');
  expect((await sync.ended).json.tasks).toMatchObject([
    { machine: 'mac', status: 'ok' },
    { machine: 'rtx', status: 'failed', error: expect.stringMatching(/^rtx went offline/) },
  ]);
  await until(async () => !(await memberOf(hub, 'rtx')).online);
  expect((await models()).stdout).toMatch(/^tiny:latest +Q4_K_M 95.4 MiB +had it$/m);
  expect((await models('delete', 'tiny', '--on', 'all', '--yes', '--json')).json).toMatchObject({
    tasks: [{ machine: 'mac', status: 'ok' }],
    skipped: [{ machine: 'rtx', reason: expect.stringMatching(/is offline/) }],
  });
});
