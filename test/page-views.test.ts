import { readFileSync } from 'node:fs';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { gpuOf } from '../src/core/machine.ts';
import { openStore } from '../src/store/open.ts';
import { addTelemetry } from '../src/store/telemetry.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { folderOf } from './support/importing.ts';
import { CONFIG, runUrl } from './support/inferencex.ts';
import { MACHINE } from './support/jobs.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { aGpuSample, aSample } from './support/samples.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';

const HTML = '=<img src=x onerror=alert(1)>';

const anEval = (run: number, date: string, em_strict: number | null, fields = {}) => ({
  ...{ ...CONFIG, task: 'gsm8k', conc: 8, date, run_url: runUrl(run), ...fields },
  metrics: em_strict === null ? {} : { em_strict, em_strict_se: 0.01, em_flexible: 0.99 },
});

const FILES = {
  'evals.json': [
    anEval(1, '2026-03-01', 0.9),
    anEval(2, '2026-03-04', 0.94),
    anEval(2, '2026-03-04', 0.96, { conc: 64 }),
    anEval(2, '2026-03-04', 0.93, { hardware: 'b200' }),
    anEval(2, '2026-03-04', null, { hardware: 'mi355x' }),
  ],
  'reliability.json': [
    { hardware: 'b200-dgxc', date: '2025-03-04', n_success: 3, total: 4 },
    { hardware: 'b200', date: '2025-03-01', n_success: 0, total: 4 },
    { hardware: 'h100', date: '2025-03-04', n_success: 0, total: 0 },
  ],
};

const ENTRY = [
  '--label',
  HTML,
  '--memory',
  '64',
  '--bandwidth',
  '900',
  '--scale-up-gpus',
  '1000000',
  '--scale-up-switches',
  '99999',
];

const seriesOf = (page: Page, id: string, chart = 0) =>
  expect.poll(
    () =>
      page.evaluate(`[...document.querySelectorAll('main div[role=img]')][${chart}]?.chart?.getOption()?.series
        .find(({ id }) => id === '${id}')?.data.map((datum) => datum.value ?? datum)`),
    { timeout: 30_000 },
  );

async function download(page: Page, panel: string | RegExp, format: string) {
  const section = page.locator('section', { has: page.getByRole('heading', { name: panel }) });
  await section.getByRole('button', { name: 'Export' }).click();
  const [file] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: format }).click(),
  ]);
  return readFileSync(await file.path(), 'utf8');
}

describe.runIf(chromiumPath)('the pages of evals, reliability, GPUs and power', () => {
  let hub: Awaited<ReturnType<typeof startHub>>;
  let run: string;

  beforeAll(async () => {
    const home = tempFolder();
    await pitwall(['import', folderOf(FILES)], { home });
    await pitwall(['add', 'gpu', 'vast', ...ENTRY], { home });
    const box = { ...MACHINE, name: 'box', gpus: [gpuOf({ name: 'NVIDIA GeForce RTX 4090', vendor: 'nvidia' })] };
    run = await storeRun(home, aSweep(), [{}, { status: 'failed' }], [box, { ...MACHINE, name: 'bare' }]);
    const samples = [0, 1, 2, 3, 4, 60, 61, 62, 63, 64].flatMap((second) => [
      {
        ...aSample(1000 * second, { gpus: [aGpuSample({ power_w: second < 60 ? 90 : 360, temp_c: 60 })] }),
        machine: 0,
      },
      { ...aSample(1000 * second, { cpu_pct: 50 }), machine: 1 },
    ]);
    const store = await openStore(home);
    await addTelemetry(store, run, { samples, spans: [] });
    await store.destroy();
    hub = await startHub(['--no-agent', '--public'], { home });
  });
  afterAll(() => hub.stop());

  test("evals show each series' newest run with the error of one eval, and count what failed", async () => {
    const page = await openPage(hub.signInUrl);
    await page.goto('/evals?model=gone&date=soon&prec=fp1&score=constructor');
    await seriesOf(page, 'errors').toEqual([
      [94, 96, 0],
      [92, 94, 1],
    ]);
    await textOf(page.getByRole('main')).toMatch(
      /2 series score 93.00% to 95.00%.*axis starts at 91%.*1 eval that failed/,
    );
    await expectUsable(page);
    const csv = await download(page, /on gsm8k/, 'CSV');
    expect(csv).toMatch(/"Exact match, strict \(%\)",Standard error \(%\).*Credit\n/);
    expect(csv).toMatch(/MI355X · SGLang · FP8,,,.*Failed,.*InferenceX/);

    await page.getByLabel('Over time').check();
    // H200's strip is the first, and its foot is 88% and its top 97%.
    await seriesOf(page, 'days 0').toEqual([
      [Date.parse('2026-03-01'), expect.closeTo(0.92 - (0.84 * 2) / 9)],
      [Date.parse('2026-03-04'), expect.closeTo(0.92 - (0.84 * 7) / 9)],
    ]);
    await page.getByLabel('Close up').check();

    await page.getByLabel('As of').selectOption('2026-03-01');
    await seriesOf(page, 'values').toEqual([[90, 0]]);
    expect(page.url()).toContain('date=2026-03-01');

    await page.getByRole('button', { name: 'Overlay' }).click();
    const buffer = Buffer.from(
      JSON.stringify([anEval(3, '2026-04-01', 0.92), anEval(3, '2026-04-01', 0.5, { task: 'gpqa' })]),
    );
    await page
      .locator('input[type=file][multiple]')
      .setInputFiles({ name: 'new.json', mimeType: 'application/json', buffer });
    await seriesOf(page, 'values').toEqual([
      [92, 0],
      [90, 1],
    ]);
    await page.getByRole('rowheader', { name: 'H200 · SGLang · FP8 · overlay' }).waitFor();
    await page.getByRole('button', { name: /· gpqa$/ }).click();
    await seriesOf(page, 'values').toEqual([[50, 0]]);
  });

  test('reliability opens on the newest day that has jobs, and 0 of 0 has no bar', async () => {
    const page = await openPage(`${hub.url}/reliability?period=3d&until=2099-01-01`);
    await seriesOf(page, 'values').toEqual([[75, 0]]);
    await seriesOf(page, 'values', 1).toEqual([[50, 0]]);
    await textOf(page.getByRole('main')).toMatch(
      /3 of 4 succeeded \(75.0%\) · 2025-03-02 to 2025-03-04.*no rate: H100/,
    );
    await page.getByLabel('7 days').check();
    await page.getByLabel('Over time').first().check();
    await seriesOf(page, 'course').toEqual([
      [3, 0, 0],
      [6, 0, 0.75],
    ]);
    await expectUsable(page);
    expect(await download(page, /Published/, 'CSV')).toMatch(/\nB200,75,3,1,4,2025-03-04,2025-03-04,InferenceX/);
  });

  test("GPUs draw a user's entry however extreme, and a missing figure not at all", async () => {
    const page = await openPage(`${hub.url}/gpus?gpus=h100,b200,vast,gone&spec=fp4&per=watt&radar=h100,b200&sort=-fp4`);
    await seriesOf(page, 'values').toEqual([[9, 0]]);
    expect(await page.getByRole('rowheader').allInnerTexts()).toEqual(['B200', `${HTML} · yours`, 'H100']);
    expect(await Promise.all(['b200', 'h100'].map((key) => page.locator(`[data-gpu=${key}] title`).count()))).toEqual([
      9, 8,
    ]);
    expect(await page.locator('[data-part=GPU]').count()).toBe(71);
    await expectUsable(page);
    expect(await download(page, /scale-up/, 'SVG')).toMatch(/=&lt;img.*1,000,000 GPUs.*data-part="Switch"/s);
    expect(await download(page, 'Specifications', 'CSV')).toContain(`\n'${HTML},64,900,,`);

    await page.getByLabel('How it is linked').selectOption('mi355x');
    const mesh = page.getByRole('img', { name: /MI355X: scale-up/ }).locator('[data-part=links] path');
    const links = async () =>
      (await Promise.all([0, 1].map((at) => mesh.nth(at).getAttribute('d')))).join().match(/M/g);
    expect(await links()).toHaveLength(28);
    await textOf(page.getByRole('main')).toContain(`Full mesh · ${Math.round(7 * 76.8)} GB/s a GPU, one way`);
    expect(await page.locator('[data-part=Rail]').count()).toBe(8);
  });

  test('power leaves a gap out of the energy, zooms, and says when no sensor was read', async () => {
    const page = await openPage(`${hub.url}/power?run=gone&from=x`);
    const main = page.getByRole('main');
    await textOf(main).toMatch(/RTX 4090 drew 225 W on average, and used 0.500 Wh. It peaked at 360 W/);
    await seriesOf(page, 'power_w 0').toContainEqual([60, null]);
    await expectUsable(page);
    expect(await download(page, /^Sweep of/, 'SVG')).toContain('RTX 4090 TDP, 450 W');

    const { x, y, width } = (await page.getByRole('img', { name: /Readings/ }).boundingBox()) ?? {
      x: 0,
      y: 0,
      width: 0,
    };
    await page.mouse.move(x + width / 2, y + 100);
    await page.mouse.down();
    await page.mouse.move(x + width - 2, y + 100, { steps: 2 });
    await page.mouse.up();
    await textOf(main).toMatch(/drew 360 W on average, and used 0.400 Wh/);
    expect(page.url()).toMatch(new RegExp(`run=${run}.0&from=[\\d.]+&to=64`));

    await page.getByLabel('Machine', { exact: true }).selectOption('bare');
    await textOf(main).toMatch(/No power sensor was read in this run.*Utilisation by device/);
  });
});
