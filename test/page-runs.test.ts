import type { Page } from 'playwright-core';
import { describe, expect, test } from 'vitest';
import { formatMs, formatNumber } from '../src/core/format.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { DONE, delta, finish, startOpenAi, usage } from './support/fake-openai.ts';
import { launch, startHub, until } from './support/pitwall.ts';

const HTML = '<img src=x onerror=alert(1)>';

async function fill(page: Page, fields: Record<string, string>) {
  for (const [label, value] of Object.entries(fields)) await page.getByLabel(label, { exact: true }).fill(value);
}

/** Holds a fake server's reply until the test has seen what comes before it. */
function gate() {
  let open = () => {};
  const opened = new Promise<void>((resolve) => {
    open = resolve;
  });
  return { open, opened };
}

describe.skipIf(!chromiumPath)('the race page', () => {
  test('streams a race from the form, picks it up after a reload, and keeps markup as text', async () => {
    const rest = gate();
    const engine = await startOpenAi({
      models: ['thinker', HTML],
      async reply({ body, response }) {
        if (body.model !== 'thinker') return 'default';
        response.writeHead(200, { 'content-type': 'text/event-stream' });
        response.write(delta({ reasoning_content: 'Pondering' }) + delta({ content: `${HTML}\u001b[31m` }));
        await rest.opened;
        response.end(delta({ content: ' the end' }) + finish() + usage(5, 8) + DONE);
      },
    });
    const hub = await startHub(['--engine', engine.url]);
    const page = await openPage(hub.signInUrl);
    await page.getByRole('link', { name: 'Set up a race' }).click();
    await page.getByLabel('Model').selectOption('thinker');
    await page.getByRole('button', { name: 'Add a lane' }).click();
    await fill(page, { Prompt: `Say ${HTML}`, 'Max tokens': '8', Repeats: '2', 'Warm-up requests': '0', Seed: '0' });
    await page.getByRole('button', { name: 'Start race' }).click();

    const thinker = page.getByRole('article', { name: 'thinker' });
    const soFar = `Reasoning Pondering ${HTML}\\x1b[31m This request ≈2 of 8 tokens`;
    await textOf(thinker).toContain(soFar);
    await textOf(page.getByRole('article', { name: HTML })).toContain('Waiting its turn');
    await page.reload();
    await textOf(thinker).toContain(soFar);

    rest.open();
    await page.getByRole('heading', { name: 'Standings', exact: true }).waitFor();
    await page.reload();
    await textOf(thinker).toContain(`${HTML}\\x1b[31m the end Mean of 2 requests 8 of 8 tokens`);
    const { run, results } = (await hub.api('/api/runs')).json.runs[0];
    const speed = formatNumber(1000 / results[1].metrics.mean_tpot_ms);
    // This server loads its model out of sight, so the loading time is a dash.
    await textOf(page.getByRole('row', { name: HTML })).toMatch(new RegExp(`> – .* ${speed} ± `));
    await page.getByText(`Say ${HTML}`).waitFor();
    expect(run.spec).toMatchObject({ max_tokens: 8, repeat: 2, warmup: 0, seed: 0, context: null });
    expect(await page.locator('main img').count()).toBe(0);
    await expectUsable(page);
  });

  test("shows the hub's refusal, ranks each prompt length apart, and says why a lane failed", async () => {
    const engine = await startOpenAi({
      models: ['sound', 'broken'],
      reply: (call) => (call.body.model === 'broken' ? call.json({ error: { message: HTML } }, 500) : 'default'),
    });
    const hub = await startHub(['--engine', engine.url]);
    const page = await openPage(hub.signInUrl, /status of 400/);
    await page.goto('/race');
    await page.getByRole('button', { name: 'Add a lane' }).click();
    await page.getByLabel('Prompts of set lengths').check();
    await fill(page, { 'Prompt lengths': '32, 64', 'Max tokens': '4', 'Context tokens': '16' });
    await page.getByRole('button', { name: 'Start race' }).click();
    await textOf(page.getByRole('alert')).toContain('at least 68 tokens');

    await fill(page, { 'Context tokens': '' });
    await page.getByRole('button', { name: 'Start race' }).click();
    for (const length of [32, 64]) {
      const table = page.getByRole('region', { name: `Standings for a prompt of ${length} tokens` });
      await textOf(table).toMatch(/sound .* tok\/s [\d.,]+ m?s broken Failed .*<img/);
    }
  });
});

describe.skipIf(!chromiumPath)('the sweep page', () => {
  test('grows its curve point by point, and keeps the finished points when cancelled', async () => {
    const [second, never] = [gate(), gate()];
    let sent = 0;
    const engine = await startOpenAi({
      models: [HTML],
      async reply({ body }) {
        // Shorter requests only size the prompt.
        if (body.max_tokens === 7 && ++sent > 4) await (sent > 8 ? never : second).opened;
        return 'default';
      },
    });
    const hub = await startHub(['--engine', engine.url]);
    const page = await openPage(hub.signInUrl);
    await page.getByRole('link', { name: 'Set up a sweep' }).click();
    await page.getByText('More settings').click();
    await fill(page, {
      Concurrency: '1, 2, 4',
      'Output tokens': '7',
      'Requests per point': '4',
      'Warm-up requests': '0',
    });
    await page.getByRole('button', { name: 'Start sweep' }).click();

    const chart = page.getByRole('img', { name: 'Throughput against interactivity' });
    await chart.getByText('1 user').waitFor();
    await textOf(page.getByRole('list', { name: 'Lanes' })).toContain('Concurrency 2 0 of 4 requests');
    expect(await chart.getByText('2 users').count()).toBe(0);
    second.open();
    await chart.getByText('2 users').waitFor();

    await page.getByRole('button', { name: 'Cancel' }).click();
    await textOf(page.getByRole('row', { name: '4 users' })).toBe('4 users Cancelled');
    await page.getByText(/(peaks at|reaches) \d/).waitFor();
    const { metrics } = (await hub.api('/api/runs')).json.runs[0].results[1];
    const [total, each] = [formatNumber(metrics.output_throughput), formatNumber(metrics.median_intvty)];
    await textOf(page.getByRole('row', { name: '2 users' })).toMatch(
      new RegExp(`${total} tok/s .*${each} tok/s .*${formatMs(metrics.median_ttft_ms)}`),
    );

    await chart.getByText('2 users').hover({ force: true });
    await textOf(chart).toContain(`${HTML} Load 2 users Throughput ${total} tok/s Per user, median ${each} tok/s`);
    expect(await page.locator('main img').count()).toBe(0);
    await expectUsable(page);
  });

  test('sends only the fields that apply to the load and the method, so that their defaults hold', async () => {
    const engine = await startOpenAi({ reply: () => gate().opened });
    const hub = await startHub(['--engine', engine.url]);
    const page = await openPage(hub.signInUrl);
    async function started() {
      await page.getByRole('button', { name: 'Start sweep' }).click();
      await page.getByRole('button', { name: 'Cancel' }).click();
      await page.getByRole('link', { name: 'New sweep' }).click();
      return (await hub.api('/api/runs')).json.runs[0].run.spec;
    }

    await page.getByRole('link', { name: 'Set up a sweep' }).click();
    await page.getByRole('radio', { name: 'Requests a second' }).check();
    await page.getByLabel('Arrival').selectOption('Constant');
    await page.getByText('More settings').click();
    await fill(page, { Rates: '0.5, 2', 'Seconds per point': '1.5', 'Shared prefix tokens': '32' });
    await expectUsable(page);
    const atRate = { rate: [0.5, 2], concurrency: [], arrival: 'constant', duration_s: 1.5, shared_prefix: 32 };
    expect(await started()).toMatchObject({ ...atRate, find_max: false, api: 'chat' });

    await page.getByRole('radio', { name: 'The most users' }).check();
    await page.getByLabel('Method').selectOption('InferenceX');
    await fill(page, { SLO: 'p99_ttft_ms<=500' });
    const search = { find_max: true, slo: 'p99_ttft_ms<=500', concurrency: [1, 1024], rate: [], duration_s: null };
    expect(await started()).toMatchObject({ ...search, method: 'inferencex', temperature: 0, api: 'completions' });
  });

  test('follows a run from the command line through the store', async () => {
    const held = gate();
    const engine = await startOpenAi({ reply: () => held.opened.then(() => 'default') });
    const hub = await startHub();
    const workload = ['--isl', '16', '--osl', '4', '--concurrency', '1'];
    launch(['sweep', '--url', engine.url, '--model', 'fake', ...workload], { home: hub.home });
    await until(() => engine.generations.length > 0);
    const page = await openPage(hub.signInUrl);
    await page.getByText('A run from the command line').waitFor();
    expect(await page.getByRole('button', { name: 'Cancel' }).count()).toBe(0);
    held.open();
    await page.getByText(/fake (peaks at|reaches) \d/).waitFor();
  });
});
