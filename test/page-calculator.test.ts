import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { PAID } from './support/curves-by-hand.ts';
import { API } from './support/inferencex.ts';
import { findPart } from './support/parts.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';

const data = findPart('data');
const sample = (file: string) => join(`${data}`, 'inferencex', file);

const BOX = '=<b>{c}</b> box';

let hub: Awaited<ReturnType<typeof startHub>>;
let machine_id: string;

async function enter(page: Page, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press('Enter');
}

async function open(search: string) {
  const page = await openPage(hub.signInUrl);
  await page.goto(`/calculator?${search}`);
  return page;
}

const searchOf = (page: Page) => Object.fromEntries(new URL(page.url()).searchParams);
const answerOf = (page: Page) => textOf(page.getByRole('region', { name: 'Answer' }));
const rowOf = (page: Page, table: string, name: RegExp | string) =>
  textOf(page.getByRole('region', { name: table, exact: true }).getByRole('row', { name }));

const barOf = (page: Page, label: string) =>
  expect.poll(
    async () => {
      const bars = await page.evaluate<{ name: string; value: number }[] | undefined>(
        'document.querySelector("main [role=img][aria-label]")?.chart?.getOption().series[0].data',
      );
      return bars?.find(({ name }) => name === label)?.value;
    },
    { timeout: 30_000 },
  );

async function exported(page: Page, panel: number, format: string) {
  await page.getByRole('button', { name: 'Export' }).nth(panel).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: format }).click(),
  ]);
  return readFileSync(await download.path(), 'utf8');
}

const linesOf = (csv: string) => parse<Record<string, string>>(csv, { columns: true, bom: true });

describe.skipIf(!chromiumPath || !data)('the Calculator', () => {
  const expected = data && JSON.parse(readFileSync(sample('expected.json'), 'utf8'));

  beforeAll(async () => {
    hub = await startHub();
    const files = [
      expected.pareto[0].file,
      expected.cost[0].file,
      'raw-agentic-flat/kimik2.5-fp4-b200-vllm-agentic-lmcache',
    ];
    expect((await pitwall(['import', ...files.map(sample)], { home: hub.home })).status).toBe(0);
    machine_id = (await pitwall(['machines', '--json'], { home: hub.home })).json.machines[0].id;
    const point = (concurrency: number, median_intvty: number, output: number) => ({
      ...{ machine: BOX, machine_id, concurrency },
      metrics: { median_intvty, median_ttft_ms: 300, output_throughput: output, total_token_throughput: 5 * output },
    });
    await storeRun(hub.home, aSweep(), [point(2, 60, 80), point(4, 40, 120)]);
  });

  test('gives the figures that were worked out from published rows, between them and never beyond', async () => {
    const H100 = 'H100 · vLLM';
    const { frontier } = expected.pareto[0];
    const page = await open('model=gptoss120b&seq=1k1k&prices=2026-04&every=1&target=100');
    // GSL's Steffen spline through that frontier, at 100 tok/s. An H100 was $1.30 an hour, and drew 1.73 kW.
    const throughput = 2024.573_590_120_129_4;
    const cost = 1.3e6 / 3600 / throughput;
    await barOf(page, H100).toBeCloseTo(cost, 10);
    await rowOf(page, 'At the target', H100).toMatch(
      /Between 83\.7 tok\/s \(4 GPUs.* and 110 tok\/s .* \$0\.178 \$0\.138 to \$0\.210 2,025 1\.17M \$1\.30 Owned, hyperscaler 100% utilisation/,
    );
    await expectUsable(page);
    const line = linesOf(await exported(page, 0, 'CSV')).find(({ Series }) => Series === H100);
    expect(Number(line?.['Cost, all tokens ($ per million tokens)'])).toBeCloseTo(cost, 10);
    expect(line).toMatchObject({ Status: 'within', 'Price set': '2026-04', 'Utilisation (%)': '100' });

    await enter(page, 'Utilisation, %', '40%');
    await barOf(page, H100).toBeCloseTo(cost / 0.4, 10);
    await page.getByRole('radio', { name: 'Ratios' }).check();
    const other = linesOf(await exported(page, 0, 'CSV'))[0];
    const ratio = linesOf(await exported(page, 1, 'CSV')).find(
      ({ Series, Against }) => Series === H100 && Against === other?.Series,
    );
    expect(Number(ratio?.['Cost, all tokens (ratio)'])).toBeCloseTo(
      cost / 0.4 / Number(other?.['Cost, all tokens ($ per million tokens)']),
      8,
    );

    // The frontier's 32 users on 4 GPUs would take 128. Off it, 16 users on 2 are fast enough too: 126 × $1.30 × 730.
    await page.getByRole('button', { name: 'Size for users' }).click();
    await enter(page, 'Concurrent users', '1,000');
    await rowOf(page, 'Hardware needed', H100).toMatch(/126 GPUs 63 × 2 GPUs 1,008 16 each .* \$119,574 /);

    await page.getByRole('radio', { name: 'Table' }).check();
    await page.getByRole('radio', { name: 'Throughput' }).check();
    await enter(page, 'Target, tok/s per user', '50');
    await rowOf(page, 'Faster than the target throughout', H100).toContain('Measured at 57.5 tok/s');
    await barOf(page, H100).toBeCloseTo(frontier[0].tput_per_gpu, 8);
    await page.getByRole('slider').fill('212');
    await rowOf(page, 'Too slow', H100).toContain('Measured at 211.832 tok/s');
    await barOf(page, H100).toBeUndefined();
    await expect.poll(() => searchOf(page)).toMatchObject({ target: '212', util: '40', metric: 'tput', users: '1000' });

    // 44 prefill and 16 decode GPUs, all of which are paid for.
    const row = expected.cost[2];
    const { median_intvty } = JSON.parse(readFileSync(sample(row.file), 'utf8'))[row.index].metrics;
    await page.goto(
      `/calculator?model=dsr1&seq=8k1k&prec=fp4&prices=2026-04&every=1&pool=1&tokens=output&target=${median_intvty}`,
    );
    await barOf(page, 'GB200 NVL72 · Dynamo TensorRT-LLM · MTP · disaggregated').toBeCloseTo(
      row.usd_per_m_output_all_gpus,
      8,
    );
    expect(await exported(page, 0, 'SVG')).toMatch(/\$ per million tokens.*at 100% utilisation.*InferenceX/s);
    await page.getByRole('button', { name: 'Add FP8' }).click();
    await rowOf(page, 'At the target', /^H200 · SGLang · MTP · FP8/).toContain('$1.41');

    await page.goto(
      '/calculator?model=kimik2.5&stat=median&target=-3&util=900&metric=x&show=constructor&price=b200:oops',
    );
    await answerOf(page).toMatch(
      /^At 50 tok\/s per user \(mean\), a million tokens cost \$0\.0720 on B200 \(at 71\.2 tok\/s, slow to start\)/,
    );
    await page.getByRole('button', { name: 'Leave such points out' }).click();
    await answerOf(page).not.toContain('slow to start');
  });

  test('opens on every precision, and tells a figure across a wide gap as its range', async () => {
    const page = await open('model=dsr1');
    // Worked out from the API's rows.
    await answerOf(page).toMatch(
      /^At 50 tok\/s per user, a million tokens cost \$0\.0441 on GB300.* \$0\.141 on MI355X/,
    );
    await barOf(page, 'H200 · TensorRT-LLM · MTP · FP8').toBeCloseTo(0.2528, 4);

    await page.getByRole('button', { name: 'Overlay' }).click();
    const rows = [100, 25].map((median_intvty, at) => ({
      ...{ ...API, isl: 8192, osl: 1024, conc: 1 + at },
      metrics: { median_intvty, tput_per_gpu: at ? 10_000 : 1000 },
    }));
    const file = { name: 'rows.json', mimeType: 'application/json', buffer: Buffer.from(JSON.stringify(rows)) };
    await page.locator('input[type=file]').first().setInputFiles(file);
    // It interpolates to $0.0484, which would put it ahead of the MI355X.
    await answerOf(page).toContain('on MI355X (FP4) and anywhere from $0.0339 to $0.339 on H200 (overlay, FP8)');
  });

  test("prices the user's machine by their own figure or by what it cost, and weighs it against an API", async () => {
    const page = await open('');
    await answerOf(page).toContain('reaches 50 tok/s per user, but with no price');
    const next = page.getByRole('link', { name: `Say what ${BOX} cost` });
    expect(await next.getAttribute('href')).toBe(`/machine?id=${machine_id}`);

    await page.getByRole('button', { name: 'Your prices' }).click();
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel(/Price, \$ an hour/).fill('0,9');
    await dialog.getByLabel(/All-in power/).fill('0.5');
    await page.keyboard.press('Enter');
    await textOf(dialog).toMatch(/For the whole machine.* Enter a number, such as 2\.50\. Enter 5 to 1,000,000 watts/);
    await expectUsable(page);
    await dialog.getByLabel(/Price, \$ an hour/).fill('$0.90');
    await dialog.getByLabel(/All-in power/).fill('250');
    await page.keyboard.press('Enter');
    // Halfway between its points, it serves 500 tok/s, or 1.8 million tokens an hour.
    await answerOf(page).toBe(`At 50 tok/s per user, a million tokens cost $0.500 on ${BOX}.`);
    await rowOf(page, 'At the target', BOX).toMatch(/500 2\.00M \$0\.900 Your price 100% utilisation/);
    expect(linesOf(await exported(page, 1, 'CSV'))[0]?.Series).toContain(`'${BOX}`);

    // $100 a month and $0.10 an hour, over 365 busy hours. The page's utilisation is not laid on top of that.
    expect((await hub.api(`/api/machines/${machine_id}/ownership`, 'PUT', PAID)).status).toBe(200);
    await page.goto('/calculator?util=10&show=api');
    await answerOf(page).toBe(`At 50 tok/s per user, a million tokens cost $0.208 on ${BOX} (50% busy).`);
    await enter(page, 'API input, $ per million tokens', '0.25');
    await enter(page, 'API output, $ per million tokens', '2');
    await rowOf(page, 'Break-even', BOX).toMatch(/\$0\.600 184 million for each machine 14\.0% 10\.1 months at 50\.0%/);
    await enter(page, 'API input, $ per million tokens', '0');
    await enter(page, 'API output, $ per million tokens', '0.25');
    await rowOf(page, 'Break-even', BOX).toContain(
      'Never. Electricity alone costs $0.0556 a million tokens, and the API $0.0500.',
    );
    await enter(page, 'API output, $ per million tokens', '0.5');
    await rowOf(page, 'Break-even', BOX).toContain(
      'Never. It would take 2.25 billion tokens a month, and a machine serves at most 1.31 billion.',
    );

    await enter(page, 'Target, tok/s per user', 'fast');
    await textOf(page.getByRole('alert')).toBe('Enter a number, such as 50.');
    await enter(page, 'Target, tok/s per user', '75');
    await answerOf(page).toMatch(
      /^Nothing here was measured at 75 tok\/s per user\. The fastest is .*, at 60\.0 tok\/s\.$/,
    );
    await page.getByRole('button', { name: 'Lower the target to 60 tok/s' }).click();
    await answerOf(page).toContain('$0.260 on');
  });
});
