import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import type { Locator, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { formatNumber } from '../src/core/format.ts';
import { parseSpec } from '../src/core/spec.ts';
import { openStore } from '../src/store/open.ts';
import { addTelemetry } from '../src/store/telemetry.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { DONE, delta, finish, startOpenAi, usage } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { memberOf, startAgent, type TestHub } from './support/fleet.ts';
import { endedRun, laneOn, latch, SHORT_RACE, startRun } from './support/fleet-runs.ts';
import { MACHINE } from './support/jobs.ts';
import { startPullingOllama } from './support/model-library.ts';
import { findPart } from './support/parts.ts';
import { startHub, until } from './support/pitwall.ts';
import { aSample, aSpan } from './support/samples.ts';
import { storeRun } from './support/stored-runs.ts';

const HTML = '<img src=x onerror=alert(1)>';

/** A way to the hub that can be unplugged. */
async function startCable(hub: TestHub) {
  const sockets = new Set<Socket>();
  let isPlugged = true;
  const server = createServer((near) => {
    if (!isPlugged) return void near.destroy();
    const far = connect(Number(new URL(hub.url).port), '127.0.0.1');
    for (const socket of [near, far]) sockets.add(socket.on('error', () => {}));
    near.pipe(far).pipe(near);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  function plug(isIn: boolean) {
    isPlugged = isIn;
    if (!isIn) for (const socket of sockets) socket.destroy();
  }
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, plug, close: () => server.close() };
}

/** Begins a reply, and ends it when the test says so. */
const streaming =
  (text: string, rest: Promise<unknown>) =>
  async ({ response }: Call) => {
    response.writeHead(200, { 'content-type': 'text/event-stream' }).write(delta({ content: text }));
    await rest;
    response.end(delta({ content: ' the end' }) + finish() + usage(5, 8) + DONE);
  };

const cardOf = (page: Page, name: string) =>
  page.getByRole('list', { name: 'Machines' }).getByRole('article', { name, exact: true });
/** A run's cards come before the form's. */
const laneOf = (page: Page, name: string) => page.getByRole('article', { name, exact: true }).first();
const colorOf = (card: Locator) => card.getByRole('img').first().locator('path').getAttribute('stroke');
const orderOf = (page: Page) =>
  expect.poll(() => page.getByRole('list', { name: 'Machines' }).getByRole('heading').allInnerTexts(), {
    timeout: 30_000,
  });

describe.skipIf(!chromiumPath)('races and sweeps across machines, in the browser', () => {
  type Name = 'mac' | 'rtx' | 'spark';
  const NAMES: Name[] = ['mac', 'rtx', 'spark'];
  let replies: Partial<Record<Name, (call: Call) => unknown>> = {};
  let hub: TestHub;
  let cable: Awaited<ReturnType<typeof startCable>>;
  let ollamas: Record<'mac' | 'rtx', Awaited<ReturnType<typeof startPullingOllama>>>;
  let servers: Record<Name, Awaited<ReturnType<typeof startOpenAi>>>;

  beforeAll(async () => {
    hub = await startHub(['--no-agent']);
    cable = await startCable(hub);
    const serve = (name: Name) =>
      startOpenAi({
        models: name === 'spark' ? ['fake', 'org/tiny'] : ['fake'],
        ttftMs: 100,
        // A shorter reply could come in one piece after a stall, and would then have no speed.
        tpotMs: 25,
        reply: (call) => (replies[name] ?? (() => 'default'))(call),
      });
    servers = { mac: await serve('mac'), rtx: await serve('rtx'), spark: await serve('spark') };
    ollamas = {
      mac: await startPullingOllama([{ name: 'tiny:latest', details: { quantization_level: 'Q8_0' } }]),
      rtx: await startPullingOllama([]),
    };
    const agents = NAMES.map((name) => {
      const engines = [...(name === 'spark' ? [] : [ollamas[name]]), servers[name]];
      const args = ['--telemetry-interval', '0.25', ...engines.flatMap(({ url }) => ['--engine', url])];
      return startAgent(name === 'spark' ? { ...hub, url: cable.url } : hub, name, args);
    });
    await Promise.all(agents);
    const ids = await Promise.all(NAMES.map(async (name) => (await memberOf(hub, name)).id));
    await hub.api('/api/machines/order', 'PUT', { ids });
  });
  afterAll(() => cable.close());

  async function open(path: string, answers: typeof replies = {}) {
    replies = answers;
    const page = await openPage(hub.signInUrl);
    await page.goto(path);
    onTestFinished(async () => {
      const [latest] = (await hub.api('/api/runs')).json.runs;
      if (latest?.run.status === 'running') await hub.api(`/api/runs/${latest.run.id}/cancel`, 'POST');
    });
    return page;
  }

  async function addOffline(names: string[]) {
    for (const name of names) await hub.api('/api/machines', 'POST', { name });
    onTestFinished(async () => {
      for (const name of names) await hub.api(`/api/machines/${encodeURIComponent(name)}`, 'DELETE');
    });
  }

  const raceOfAll = (more: object = {}) =>
    startRun(hub, { ...SHORT_RACE, lanes: NAMES.map((name) => laneOn(name, servers[name])), ...more });

  test('the preflight names what is wrong and mends it, and Enter races the rest with the saved defaults', async () => {
    await addOffline([HTML]);
    await hub.api('/api/settings', 'PUT', { max_tokens: 6, repeat: 1, warmup: 0 });
    const page = await open('/race?model=tiny:latest#new');
    const banner = page.getByRole('region', { name: 'Preflight', exact: true });
    await textOf(banner).toContain(`2 of 4 lanes can start. Left out: rtx, ${HTML}.`);
    await textOf(banner).toContain(`${HTML} has never connected.`);
    await textOf(banner).toContain('rtx does not have tiny:latest');
    await textOf(cardOf(page, 'mac')).toMatch(/Online .* CPU \d+ % .* Shares its host with/);
    expect(await cardOf(page, 'spark').getByLabel('Model').inputValue()).toBe('org/tiny');

    ollamas.rtx.hold();
    await banner.getByRole('button', { name: 'Sync' }).click();
    await textOf(banner).toContain('25.0 MiB of 100 MiB');
    await expectUsable(page);
    ollamas.rtx.release();
    await textOf(banner).toContain('3 of 4 lanes can start.');
    await textOf(banner).toMatch(/differ in quantisation: Q8_0 \(.*mac\), Q4_K_M \(.*rtx\)/);

    await page.getByRole('button', { name: 'Samples' }).click();
    await page.getByRole('menuitem').first().click();
    const field = page.getByLabel('Prompt', { exact: true });
    const prompt = await field.inputValue();
    await field.press('Enter');
    await page.getByRole('heading', { name: 'Standings', exact: true }).waitFor();
    const { run, results } = (await hub.api('/api/runs')).json.runs[0];
    expect(prompt).not.toBe('');
    expect(run.spec).toMatchObject({
      prompt,
      max_tokens: 6,
      lanes: [
        laneOn('mac', ollamas.mac, 'tiny:latest'),
        laneOn('rtx', ollamas.rtx, 'tiny:latest'),
        laneOn('spark', servers.spark, 'org/tiny'),
      ],
    });
    expect(results.map(({ status }: { status: string }) => status)).toEqual(['ok', 'ok', 'ok']);
    await page.reload();
    await textOf(page.getByRole('list', { name: 'Cautions' })).toMatch(
      /Different quantisation: .* Shared host: .* Engine not located: /,
    );
  });

  test.skipIf(!findPart('builtin'))('a machine that is too small is warned of, and still races', async () => {
    await hub.api('/api/machines/mac', 'PATCH', { overrides: { fields: { memory_bytes: 2 ** 27 } } });
    onTestFinished(
      async () => void (await hub.api('/api/machines/mac', 'PATCH', { overrides: { unset: ['memory_bytes'] } })),
    );
    const page = await open('/race?model=fake#new');
    await cardOf(page, 'mac').getByLabel('Engine').selectOption('builtin');
    await cardOf(page, 'mac').getByLabel('Model').selectOption('shape:smollm2-135m');
    await textOf(page.getByRole('region', { name: 'Preflight', exact: true })).toMatch(
      /All 3 lanes are ready.* mac is too small for shape:smollm2-135m/,
    );
    await textOf(cardOf(page, 'mac')).toMatch(/Model fail/i);
    await page.getByRole('button', { name: 'Start race' }).click();
    await page.waitForURL(/run=/);
    const { run } = (await hub.api('/api/runs')).json.runs[0];
    await hub.api(`/api/runs/${run.id}/cancel`, 'POST');
    expect(run.spec.lanes[0]).toEqual({ machine: 'mac', engine: 'builtin', model: 'shape:smollm2-135m' });
    expect(run.fits).toMatchObject([{ label: 'fail' }, null, null]);
    const elsewhere = await open(`/race?run=${run.id}`);
    await textOf(elsewhere.getByRole('article').first()).toMatch(/^mac .* fail /i);
  });

  test('streams side by side, and a late or failed lane says so and holds up no other', async () => {
    const [rest, warm] = [latch(), latch()];
    const afterWarmUp = (name: Name, warming: Promise<unknown>, reply: (call: Call) => unknown) => {
      const before = servers[name].generations.length;
      return (call: Call) => (servers[name].generations.length - before === 1 ? warming : reply(call));
    };
    const ready = Promise.resolve('default');
    const fault = latch();
    const page = await open('/race?model=fake#new', {
      mac: afterWarmUp('mac', ready, streaming(`Apples ${HTML}`, rest.opened)),
      rtx: afterWarmUp('rtx', warm.opened, streaming('Greens', rest.opened)),
      spark: async (call) => {
        await fault.opened;
        call.json({ error: { message: 'CUDA out of memory' } }, 500);
      },
    });
    const colors = await Promise.all(NAMES.map((name) => colorOf(cardOf(page, name))));
    expect(new Set(colors).size).toBe(3);
    const fields = { 'Max tokens': '8', Repeats: '1', 'Warm-up requests': '1', 'Seconds to wait at the start': '2' };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label).fill(value);
    await page.getByRole('button', { name: 'Start race' }).click();

    await textOf(laneOf(page, 'mac')).toContain(`Apples ${HTML} This request`);
    await textOf(laneOf(page, 'rtx')).toMatch(/Warming up.* Late /);
    fault.open();
    await textOf(laneOf(page, 'spark')).toMatch(/Failed .*CUDA out of memory/);
    warm.open();
    await textOf(laneOf(page, 'rtx')).toMatch(/Late .* Greens This request/);
    await page.reload();
    await textOf(laneOf(page, 'mac')).toContain(`Apples ${HTML} This request`);
    await textOf(page.getByRole('list', { name: 'Cautions' })).toContain('Shared host');
    await textOf(page.getByRole('region', { name: 'Preflight', exact: true })).toContain(
      'Busy: a race is running on mac, rtx, spark.',
    );
    await expectUsable(page);

    rest.open();
    await page.getByRole('heading', { name: 'Standings', exact: true }).waitFor();
    await page.reload();
    await textOf(laneOf(page, 'rtx')).toMatch(/Finished Late Greens the end/);
    await textOf(laneOf(page, 'spark')).toMatch(/Failed .*CUDA out of memory/);
    const { results } = (await hub.api('/api/runs')).json.runs[0];
    const { metrics } = results.find(({ machine }: { machine: string }) => machine === 'mac');
    await textOf(laneOf(page, 'mac')).toContain(`Generation ${formatNumber(1000 / metrics.mean_tpot_ms)} `);
    expect(await Promise.all(NAMES.map((name) => colorOf(laneOf(page, name))))).toEqual(colors);
    await expectUsable(page);
  });

  test('a lane whose link is cut says so, and its result appears when it is delivered after the end', async () => {
    const rest = latch();
    const page = await open('/race#new', { spark: streaming('Sparks', rest.opened) });
    const id = await raceOfAll();
    await page.getByRole('link', { name: 'a race', exact: true }).click();
    await textOf(laneOf(page, 'spark')).toContain('Sparks This request');
    cable.plug(false);
    onTestFinished(() => cable.plug(true));
    rest.open();
    await textOf(laneOf(page, 'spark')).toContain('Link lost');
    await endedRun(hub, id);
    await page.getByRole('heading', { name: 'Standings', exact: true }).waitFor();
    await textOf(laneOf(page, 'spark')).toContain('The link to spark was lost');
    cable.plug(true);
    await textOf(laneOf(page, 'spark')).toContain('Finished Sparks the end');
  });

  test('the banner stops the run that keeps the machines busy', async () => {
    const page = await open('/sweep?model=fake#new', { mac: streaming('Apples', latch().opened) });
    const id = await raceOfAll();
    await page.getByRole('button', { name: 'Stop that race' }).click();
    await textOf(page.getByRole('region', { name: 'Preflight', exact: true })).toContain('All 3 lanes are ready');
    expect((await endedRun(hub, id)).run.status).toBe('cancelled');
  });

  test('a sweep follows the order of the cards and leaves out an excluded machine, and both last', async () => {
    const page = await open('/sweep?model=fake#new');
    onTestFinished(async () => void (await hub.api('/api/machines/rtx', 'PATCH', { excluded: false })));
    await page.getByRole('switch', { name: 'Include rtx' }).click();
    await page.getByRole('button', { name: 'Move spark' }).press('Home');
    await until(async () => (await hub.api('/api/machines')).json.machines[0].name === 'spark');
    await page.reload();
    await orderOf(page).toEqual(['spark', 'mac', 'rtx']);
    await textOf(page.getByRole('region', { name: 'Preflight', exact: true })).toMatch(/All 2 lanes .* Excluded: rtx/);

    const fields = { Concurrency: '1, 2', 'Input tokens': '32', 'Output tokens': '8', 'Requests per point': '2' };
    for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
    await page.getByRole('button', { name: 'Start sweep' }).click();
    await page.getByRole('button', { name: 'Run again' }).waitFor();
    await textOf(page.getByRole('list', { name: 'Lanes' })).toBe('spark mac');
    await textOf(page.getByRole('main')).toContain('4 of 4 points');
    await textOf(laneOf(page, 'spark')).toMatch(/ · fake .*Finished$/);

    // The lanes that were picked in one form are those of the next.
    await cardOf(page, 'spark').getByLabel('Model').selectOption('org/tiny');
    await page.getByRole('link', { name: 'Race', exact: true }).click();
    await page.getByRole('button', { name: 'Start race' }).waitFor();
    expect(await cardOf(page, 'spark').getByLabel('Model').inputValue()).toBe('org/tiny');
  });

  test("a stored run draws each machine's own telemetry, whatever their clocks", async () => {
    const machines = ['east', 'west'].map((name) => ({ ...MACHINE, id: name, name }));
    const lanes = machines.map(({ name }) => ({ machine: name, engine: 'builtin', model: 'tiny' }));
    const points = machines.map(({ id }, lane) => ({ lane, machine: id, machine_id: id }));
    const id = await storeRun(hub.home, parseSpec({ kind: 'race', lanes }), points, machines);
    const [starts, loads] = [
      [0, 3_600_000],
      [20, 70],
    ] as [number[], number[]];
    const store = await openStore(hub.home);
    await addTelemetry(store, id, {
      spans: starts.map((from, lane) => aSpan(from, from + 4000, { lane })),
      samples: starts.flatMap((from, machine) =>
        [1000, 2000].map((at) => ({ ...aSample(from + at, { cpu_pct: loads[machine] }), machine })),
      ),
    });
    await store.destroy();
    expect((await hub.api(`/api/runs/${id}/telemetry?machine=1`)).json.samples).toMatchObject([
      { cpu_pct: 70 },
      { cpu_pct: 70 },
    ]);

    const page = await open(`/race?run=${id}`);
    await textOf(laneOf(page, 'east')).toContain('CPU peak 20 %');
    await textOf(laneOf(page, 'west')).toContain('CPU peak 70 %');
    const choice = page.getByLabel('Machine whose telemetry is drawn');
    const panel = page.locator('section', { has: choice });
    await textOf(panel).toMatch(/Requests · east .* peak 20 %/);
    await choice.selectOption('west');
    await page.reload();
    await textOf(panel).toMatch(/4(\.0+)? s Requests · west .* peak 70 %/);
  });

  test('the cards of a large fleet are narrowed by words, and switched off together', async () => {
    await addOffline(Array.from({ length: 10 }, (_, n) => `rack-${n}`));
    const page = await open('/race?model=fake#new');
    const banner = page.getByRole('region', { name: 'Preflight', exact: true });
    await textOf(banner).toContain('3 of 13 lanes can start.');
    await page.getByLabel('Find machines').fill('RACK-7 offline');
    await orderOf(page).toEqual(['rack-7']);
    await page.getByLabel('Find machines').fill('offline');
    await page.getByRole('button', { name: 'Exclude these' }).click();
    await textOf(banner).toMatch(/All 3 lanes are ready.* Excluded: .* and 6 more/);
    await until(async () => (await memberOf(hub, 'rack-9')).excluded);
    await expectUsable(page);
  });
});
