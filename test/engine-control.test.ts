// Engine control from end to end: a hub, an agent, and engines that are processes of their own.
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import type { ControlReport } from '../src/core/fleet/control.ts';
import { becomesFree, freePort } from '../src/machine/server/ports.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { agentFile, fakeEngine, startsBeside } from './support/control.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const SECRET = 'open-sesame-1234';

let hub: TestHub;
let agent: Awaited<ReturnType<typeof startAgent>>;
let file: string;
let address: string;

const startBox = (options = {}) => startAgent(hub, 'box', ['--config', file], { env: { BOX_KEY: SECRET }, ...options });

beforeAll(async () => {
  address = `http://127.0.0.1:${await freePort()}`;
  file = agentFile({
    engines: {
      served: { address, command: fakeEngine('--api-key', `\${BOX_KEY}`), api_key_env: 'BOX_KEY' },
      broken: { port: await freePort(), command: 'echo "<b>no memory</b>"; exit 3' },
    },
  });
  hub = await startHub([
    '--config',
    agentFile({ engines: { mine: { port: await freePort(), command: fakeEngine() } } }),
  ]);
  agent = await startBox();
});
afterAll(async () => {
  agent.child.kill('SIGINT');
  await Promise.all([agent.ended, hub.stop()]);
});

const engines = (...args: string[]) => pitwall(['engines', ...args], { home: hub.home });
const post = (path: string, body?: unknown) => hub.api(`/api/machines/${path}`, 'POST', body);
const isDown = () => becomesFree(address, 0);

async function act(action: string) {
  const { id } = (await post(`box/engines/served/${action}`)).json.task;
  const taskNow = async () => (await hub.api(`/api/tasks/${id}`)).json.task;
  await until(async () => (await taskNow()).status !== 'running');
  return (await taskNow()) as { status: string; error: string | null; outcome: ControlReport };
}

async function stateNow() {
  const { engines } = (await hub.api('/api/machines/box/engines')).json;
  return engines.find((one: { address: string }) => one.address === address)?.control.state;
}

test('reset shows each step, the time to ready and the log, and no secret or command leaves the machine', async () => {
  await act('start');
  const { status, stdout, stderr } = await engines('reset', 'served', '--on', 'box');
  expect(status).toBe(0);
  expect(stderr).toMatch(/^ok +Stop .*\nok +Port free .*\nok +Start .*\nok +Healthy .*\n\nIts log ends:/);
  expect(stderr).toContain('--api-key [');
  expect(stdout).toMatch(/^served was ready in [\d.]+\sm?s\.\n$/);
  const held = await Promise.all(['tasks', 'machines'].map(async (path) => (await hub.api(`/api/${path}`)).text));
  for (const text of [...held, stderr, agent.output.stderr]) {
    expect(text).not.toContain(SECRET);
    expect(text).not.toContain('fake-engine-process');
  }
});

test("the hub's own machine is the default, and a failure has status 1 and still prints its JSON", async () => {
  const [own, failed, elsewhere] = await Promise.all([
    engines('warm', 'mine'),
    engines('start', 'broken', '--on', 'box', '--json'),
    engines('stop', 'served'),
  ]);
  expect(own).toMatchObject({ status: 0, stdout: 'mine is kept warm.\n' });
  expect((await engines()).stdout).toContain('mine is running, kept warm.');
  expect(failed.status).toBe(1);
  expect(failed.json.task).toMatchObject({
    error: expect.stringContaining('exit status 3'),
    outcome: { time_to_ready_ms: null, log_tail: expect.stringContaining('no memory') },
  });
  expect(elsewhere).toMatchObject({ status: 2, stderr: expect.stringContaining('named served on box') });
});

test('a request names an engine and an action, and nothing else', async () => {
  const before = startsBeside(file);
  for (const [path, body, status] of [
    ['box/engines/served/reset', { command: 'echo' }, 400],
    ['box/engines/served/reset', { model: 'a' }, 400],
    ['box/engines/served/kill', {}, 400],
    ['box/engines/echo%20hello/start', {}, 400],
    ['box/engines/mine/start', {}, 404],
    ['nowhere/engines/served/start', {}, 404],
  ] as const) {
    expect([path, (await post(path, body)).status]).toEqual([path, status]);
  }
  expect(startsBeside(file)).toBe(before);
});

test('an engine that is stopped is no fault to the doctor, and the preflight offers to start it', async () => {
  await act('stop');
  const [{ engines, problems }] = (await hub.api('/api/doctor?machine=box')).json.machines;
  expect(engines).toContainEqual(expect.objectContaining({ address, problem: expect.stringContaining('stopped') }));
  expect(JSON.stringify(problems)).not.toContain(address);

  const spec = { kind: 'race', lanes: [{ machine: 'box', engine: address, model: 'fake' }] };
  const preflight = async () => (await hub.api('/api/preflight', 'POST', spec)).json;
  const { fix } = (await preflight()).findings.find(({ code }: { code: string }) => code === 'engine_down');
  expect(fix.label).toBe('Start served');
  await hub.api(fix.path, fix.method, fix.body);
  await until(async () => (await preflight()).lanes[0].ready);
});

test('nothing is started or stopped on a host while a job there measures', async () => {
  await act('start');
  const hold = join(file, '../hold-7');
  writeFileSync(hold, '');
  const lanes = [{ machine: 'box', engine: address, model: 'fake' }];
  const { run } = (await hub.api('/api/runs', 'POST', { kind: 'race', lanes, max_tokens: 7, repeat: 5 })).json;
  await until(() => readFileSync(join(file, '../events.jsonl'), 'utf8').includes('held'));
  const own = (await hub.api('/api/machines')).json.machines.find((one: { own: boolean }) => one.own);
  for (const path of ['box/engines/served/reset', 'box/engines/broken/start', `${own.id}/engines/mine/stop`]) {
    expect((await post(path)).json.error).toMatchObject({ code: 'busy', message: expect.stringContaining('timed') });
  }
  rmSync(hold);
  await hub.api(`/api/runs/${run.id}/cancel`, 'POST');
  await until(async () => !(await memberOf(hub, 'box')).busy);
  expect((await act('stop')).status).toBe('ok');
});

test("a killed agent's engine ends with it, and the next agent leaves alone whatever took its place", async () => {
  await act('start');
  agent.child.kill('SIGKILL');
  await until(isDown);
  await until(async () => !(await memberOf(hub, 'box')).online);
  expect((await post('box/engines/served/start')).json.error.message).toContain('box is offline');

  const port = new URL(address).port;
  const command = fakeEngine().map((word) => word.replace('{port}', port));
  const theirs = launch([], { command, cwd: tempFolder() });
  await until(async () => !(await isDown()));
  agent = await startBox({ home: agent.home, token: agent.token });
  await until(async () => (await stateNow()) === 'external');
  for (const action of ['stop', 'reset']) expect((await act(action)).error).toContain('started by someone else');
  expect([theirs.child.exitCode, theirs.child.signalCode]).toEqual([null, null]);
  theirs.child.kill();
  await theirs.ended;
});

describe.skipIf(!chromiumPath)('in the browser', () => {
  test("a machine's page starts, resets and stops an engine, and shows why another failed", async () => {
    await act('stop');
    const page = await openPage(hub.signInUrl);
    await page.goto(`/machine?id=${(await memberOf(hub, 'box')).id}`);
    const rows = page.getByRole('list', { name: 'Engines that box controls' }).getByRole('listitem');
    const served = rows.filter({ hasText: 'served' });
    await rows.getByRole('button', { name: 'Start served' }).press('Enter');
    await textOf(served).toMatch(/running.*served was ready in/);

    await rows.getByRole('button', { name: 'Reset served' }).click();
    const dialog = page.getByRole('dialog', { name: 'Reset served on box' });
    await textOf(dialog).toMatch(/Stop.*Port free.*Start.*Healthy.*Time to ready [\d.]+ m?s.*was ready.*arguments:/);
    expect(await dialog.getByRole('img', { name: 'ok' }).count()).toBe(4);
    await expectUsable(page);
    await page.keyboard.press('Escape');

    await rows.getByRole('button', { name: 'Stop served' }).click();
    await textOf(served).toContain('served is stopped.');
    expect(await isDown()).toBe(true);

    await rows.getByRole('button', { name: 'Start broken' }).click();
    await rows.filter({ hasText: 'exit status 3' }).getByRole('button', { name: 'Steps and log' }).click();
    await textOf(page.getByRole('dialog')).toContain('<b>no memory</b>');
  });
});
