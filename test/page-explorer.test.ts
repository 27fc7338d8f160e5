import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { folderOf } from './support/importing.ts';
import { API, runUrl } from './support/inferencex.ts';
import { findPart } from './support/parts.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';

const data = findPart('data');
const sample = (path: string) => join(data as string, 'inferencex', path);
const read = (path: string) => JSON.parse(readFileSync(sample(path), 'utf8'));

const HTML = '=<img src=x onerror=alert(1)>{a}';

/** Made up, of a model that the samples do not have. Each pair is an interactivity and a throughput. */
function rows(hardware: string, date: string, run: number, pairs: number[][], more: object = {}) {
  return pairs.map(([median_intvty, tput_per_gpu], at) => ({
    ...{ ...API, model: 'glm5', hardware, date, run_url: runUrl(run), conc: pairs.length - at, ...more },
    metrics: { median_intvty, median_tpot: 1 / (median_intvty as number), tput_per_gpu, p99_ttft: 100 / (at + 1) },
  }));
}

const change = (key: string, description: string, pr_link: string) => ({
  ...{ workflow_run_id: '72', date: '2026-03-09', base_ref: 'a', head_ref: 'b' },
  ...{ config_keys: [key], description, pr_link },
});

const FAILING = { num_requests_total: 10, num_requests_successful: 9 };
const CROWD = Array.from({ length: 450 }, (_, at) => [10 + (at % 30), 100 + at]);

const MADE_UP = {
  'benchmarks.json': [
    ...rows('h200', '2026-03-04', 71, [
      [20, 800],
      [60, 300],
    ]),
    ...rows(
      'h200',
      '2026-03-09',
      72,
      [
        [25, 900],
        [30, 200],
        [70, 400],
      ],
      { image: 'acme/sglang:2.0' },
    ),
    ...rows('mi300x', '2026-03-04', 71, [[40, 10]], {
      prefill_tp: 4,
      decode_tp: 4,
      prefill_ep: 1,
      decode_ep: 1,
      num_prefill_gpu: 4,
      num_decode_gpu: 4,
    }),
    ...['fp8', 'fp4'].flatMap((precision) =>
      rows('h200', '2026-03-04', 71, [[44, 555]], { model: 'kimik2.5', precision }),
    ),
    ...rows('b200', '2026-03-04', 71, CROWD, { model: 'minimaxm2.5', isl: 1024 }),
    ...rows(
      HTML,
      '2026-03-04',
      71,
      [
        [10, 500],
        [50, 100],
      ],
      FAILING,
    ),
  ],
  'workflow-info.json': {
    runs: [],
    configs: [],
    changelogs: [
      change('glm5-fp8-*-sglang', '<b>Faster</b> kernels', 'javascript:alert(1)'),
      change('glm5-fp8-b200-sglang', 'About another GPU', 'https://example.com/2'),
    ],
  },
};

/** The user's own, by InferenceX's recipe, with two servers on one machine. */
function storePlan(home: string) {
  const sweeps = ['one slot', HTML].map((label) => aSweep({ label, isl: 8192, osl: 1024, method: 'inferencex' }));
  const plan = {
    kind: 'plan' as const,
    label: null,
    digest: 'digest',
    lanes: sweeps.flatMap(({ lanes }) => lanes),
    sweeps,
  };
  const alike = {
    model_raw: 'kimik2.5',
    precision_raw: 'fp8',
    method: 'inferencex',
    isl: 8192,
    osl: 1024,
    gpus: 1,
    workload: null,
  };
  const metrics = (at: number) => ({
    completed: 8,
    median_intvty: 10 + at,
    tput_per_gpu: 90 - at,
    output_throughput: 9,
  });
  const points = sweeps.map(({ label }, lane) => ({ ...alike, label, lane, metrics: metrics(lane) }));
  return storeRun(home, plan, points);
}

let home: string;
let hub: Awaited<ReturnType<typeof startHub>>;

beforeAll(async () => {
  if (!chromiumPath) return;
  home = tempFolder();
  const real = data ? read('expected.json').pareto.map(({ file }: { file: string }) => sample(file)) : [];
  expect(await pitwall(['import', folderOf(MADE_UP), ...real], { home })).toMatchObject({ status: 0 });
  hub = await startHub(['--public', '--no-agent'], { home });
});

const open = (query: string) => openPage(`${hub.url}/explorer?${query}`);

/** Without loading the page again. */
const go = (page: Page, query: string) => page.evaluate(`history.pushState(null, '', ${JSON.stringify(`?${query}`)})`);

const CHART = `document.querySelector('[role=img]:has(canvas)')?.chart`;
const searchOf = (page: Page) => Object.fromEntries(new URL(page.url()).searchParams);
const soon = <T>(look: () => T | Promise<T>) => expect.poll(look, { timeout: 20_000 });

type Drawn = { type: string; name: string; values: number[][] };

const drawn = (page: Page) =>
  page.evaluate<Drawn[]>(`(${CHART}?.getOption()?.series ?? []).filter(({ type }) => type !== 'custom')
    .map(({ type, name, data }) => ({ type, name, values: data.map(({ value }) => value) }))`);

const lines = async (page: Page) =>
  (await drawn(page)).filter(({ type }) => type === 'line').map(({ values }) => values);
const dots = async (page: Page) => (await drawn(page)).flatMap(({ values }) => values);
const near = (value: number) => expect.closeTo(value, 5 - Math.ceil(Math.log10(value)));

async function pixelOf(page: Page, value: number[]) {
  const box = await page.locator('[role=img]:has(canvas)').boundingBox();
  const [x, y] = await page.evaluate<[number, number]>(`${CHART}.convertToPixel('grid', [${value}])`);
  return [x + (box?.x ?? 0), y + (box?.y ?? 0)] as const;
}

async function exported(page: Page, kind: string) {
  await page.getByRole('button', { name: 'Export' }).click();
  const [download] = await Promise.all([
    page.waitForEvent('download'),
    page.getByRole('menuitem', { name: kind }).click(),
  ]);
  return readFileSync(await download.path());
}

const csvOf = async (page: Page) =>
  parse<Record<string, string>>(await exported(page, 'CSV'), { columns: true, bom: true });

describe.skipIf(!chromiumPath)('the Explorer', () => {
  test.skipIf(!data)('draws the frontiers and costs that were worked out independently', async () => {
    const { pareto, cost } = read('expected.json');
    const page = await open('');
    await textOf(page.getByRole('main')).toContain('DeepSeek R1 0528 · 8k in / 1k out · FP4');
    await soon(() => lines(page)).toHaveLength(5);
    expect((await drawn(page)).map(({ name }) => name).join()).toMatch(/B200.*MI355X/);

    const { days } = (await hub.api('/api/dashboard/days?model=dsr1&workload=1k1k')).json;
    const links = [
      'model=gptoss120b&seq=1k1k&series=h100_vllm',
      `model=dsr1&seq=1k1k&prec=fp4&series=b200_trt&run=${days.at(-1).run_id}`,
      'i_seq=8k/1k&i_prec=fp4&i_gpus=gb200_dynamo-sglang&pool=1',
    ];
    for (const [at, { frontier, points }] of pareto.entries()) {
      await go(page, links[at] as string);
      const values = frontier.map((one: Record<string, number>) =>
        [one.median_intvty, one.tput_per_gpu].map((value) => near(value as number)),
      );
      await soon(() => lines(page)).toEqual([values]);
      expect(await dots(page)).toHaveLength(points);
    }

    const measures = {
      cost_total: 'usd_per_m_total',
      cost_output: 'usd_per_m_output_all_gpus',
      per_mw_total: 'tok_s_per_mw',
      energy_total: 'j_per_total_token',
    };
    for (const row of cost) {
      const { metrics } = read(row.file)[row.index];
      const slice = `model=dsr1&seq=${row.isl / 1024}k1k&prec=${row.precision}&series=${row.hardware}&pool=1`;
      for (const [y, name] of Object.entries(measures)) {
        await go(page, `${slice}&prices=2026-04&y=${y}`);
        await soon(() => dots(page)).toContainEqual([near(metrics.median_intvty), near(row[name])]);
      }
    }

    const credits = new Set((await csvOf(page)).map(({ Credit }) => Credit));
    expect([...credits]).toEqual([expect.stringContaining('InferenceX by SemiAnalysis')]);

    await go(page, 'model=dsr1&seq=8k1k');
    await page.getByRole('button', { name: 'Presets' }).click();
    await soon(() => page.getByRole('menuitem').count()).toBe(6);
    await page.getByRole('menuitem', { name: /What precision buys/ }).click();
    await soon(() => lines(page)).toHaveLength(2);
    expect(searchOf(page).prec?.split(',').sort()).toEqual(['fp4', 'fp8']);

    // So many points slide as a picture, and are drawn again only when the drag ends.
    await go(page, 'model=minimaxm2.5&pool=1&series=all');
    await soon(async () => (await dots(page)).length).toBeGreaterThan(400);
    await page.evaluate(`void ${CHART}.on('rendered', () => { window.renders = (window.renders ?? 0) + 1 })`);
    await page.mouse.move(700, 400);
    await page.mouse.down();
    await page.mouse.move(600, 420, { steps: 3 });
    await page.locator('[role=application] > canvas').waitFor();
    const renders = await page.evaluate('window.renders');
    await page.mouse.move(500, 440, { steps: 5 });
    expect(await page.evaluate('window.renders')).toBe(renders);
    await page.mouse.up();
    await page.locator('[role=application] > canvas').waitFor({ state: 'hidden' });
    expect(await page.evaluate(`${CHART}.getOption().xAxis[0].min`)).toBeGreaterThan(0);
  });

  test('keeps names as text, counts what has no price, and exports what it draws', async () => {
    const page = await open('model=glm5&y=cost_total&prices=2026-04');
    const main = page.getByRole('main');
    await textOf(main).toContain(`2 points left out for no price in the set 2026-04 (${HTML}). Enter your own price`);
    // The slow GPU's $31 is far above the rest, and still on the chart.
    expect((await dots(page)).map(([, y]) => y).sort()).toEqual(
      [1.41 / 900, 1.41 / 400, 1.41 / 200, 1.12 / 10].map((ratio) => near((ratio * 1e6) / 3600)),
    );
    expect((await csvOf(page))[0]).toMatchObject({
      'Interactivity, median (tok/s per user)': '25',
      'Cost, all tokens ($ per million tokens)': expect.stringMatching(/^0\.43518/),
      'Price basis': '2026-04 hyperscaler',
      Run: '72',
    });

    await page.getByLabel('Y axis').selectOption('tput_total');
    await soon(() => lines(page)).toContainEqual([
      [10, 500],
      [50, 100],
    ]);
    await page.mouse.move(...(await pixelOf(page, [10, 500])));
    await textOf(page.getByRole('application')).toContain(`${HTML} · SGLang Throughput 500 tok/s per GPU`);
    await textOf(page.getByRole('application')).toContain('Image acme/sglang:1.0 Run 71 · 2026-03-04');
    await textOf(main).toContain('Hollow: 2 flagged points');
    expect(
      await page.evaluate(
        `${CHART}.getOption().series.flatMap(({ data }) => data).filter((one) => one.itemStyle?.borderColor).length`,
      ),
    ).toBe(2);
    expect(await main.locator('img').count()).toBe(0);

    expect((await csvOf(page)).at(-1)).toMatchObject({ Series: `'${HTML} · SGLang`, Hardware: `'${HTML}` });
    const svg = (await exported(page, 'SVG')).toString();
    expect(svg).toContain('Throughput, all tokens (tok/s per GPU)');
    expect(svg).toContain('>=&lt;img src=x onerror=alert(1)&gt;{a}<');
    expect(svg).not.toContain('<img');
    const png = await exported(page, 'PNG');
    expect([png.toString('latin1', 1, 4), png.readUInt32BE(16)]).toEqual(['PNG', 2400]);
    await expectUsable(page);

    await page.mouse.click(...(await pixelOf(page, [70, 400])));
    await textOf(page.getByRole('dialog')).toContain('acme/sglang:2.0');
  });

  test('opens the nearest view of a mangled link, and keeps each control in the link', async () => {
    const junk =
      'seq=9k9k&prec=fp3&x=mean_ttft&y=constructor&series=zz&gpus=7&run=1&date=1999-01-01&zoom=5,1,NaN,&point=p';
    const page = await open(`model=GLM-5&${junk}&labels=__proto__&log=3&sort=-&page=1e99`);
    await textOf(page.getByRole('main')).toMatch(
      /Not found here: workload 9k9k, precision fp3, run 1, results by 1999-01-01, the measure “Time to first token, mean”, the measure “constructor”/,
    );
    // On the first day that has results, against the only such latency. Less is better there, and 100 s is not hidden.
    await soon(() => lines(page)).toContainEqual([
      [50, 300],
      [100, 800],
    ]);

    await go(page, 'model=glm5');
    await page.getByRole('button', { name: 'Only H200 · SGLang' }).click();
    await soon(() => dots(page)).toEqual([
      [25, 900],
      [70, 400],
      [30, 200],
    ]);
    await page.getByLabel('Hide dominated points').click();
    await soon(() => dots(page)).toHaveLength(2);
    await page.getByRole('button', { name: 'All', exact: true }).click();
    await page.getByRole('button', { name: /Runs and filters/ }).click();
    await page.getByRole('checkbox', { name: 'TP4' }).click();
    await soon(() => dots(page)).toEqual([[40, 10]]);
    await page.goBack();
    await page.getByLabel('Log Y').click();
    await page.getByRole('application').press('+');
    await soon(() => searchOf(page).zoom).toBeDefined();
    const [left = 0, right = 0] = searchOf(page).zoom?.split(',').map(Number) ?? [];
    await page.reload();
    await soon(() => page.evaluate(`${CHART}?.getOption()?.xAxis[0]`)).toMatchObject({ min: left, max: right });
    expect(await page.evaluate(`${CHART}.getOption().yAxis[0].type`)).toBe('log');

    await page.mouse.move(500, 500);
    await page.mouse.wheel(0, 120);
    await soon(() => page.evaluate('scrollY')).toBeGreaterThan(0);
    await page.mouse.down();
    await page.mouse.move(400, 500, { steps: 3 });
    await page.mouse.up();
    await soon(() => Number.parseFloat(searchOf(page).zoom ?? '')).toBeGreaterThan(left);
    await page.getByRole('application').press('0');
    await soon(() => searchOf(page)).toEqual({ model: 'glm5', series: 'all', best: '1', log: 'y' });

    await page.getByRole('radio', { name: 'Table' }).click();
    await page.getByRole('button', { name: /^Throughput, all tokens/ }).click();
    await soon(() => page.locator('tbody td:nth-child(2)').allInnerTexts()).toEqual([
      '900',
      '500',
      '400',
      '100',
      '10.0',
    ]);
    await page.locator('tbody button').last().press('Enter');
    await textOf(page.getByRole('dialog')).toContain('MI300X');
  });

  test('compares dates with their changelog, and reaches a model that only an overlay has', async () => {
    const page = await openPage(hub.signInUrl);
    await page.goto('/explorer?model=glm5&series=h200');
    await page.getByRole('button', { name: /Runs and filters/ }).click();
    await page.getByLabel('Compare dates').click();
    await soon(() => lines(page)).toEqual([
      [
        [20, 800],
        [60, 300],
      ],
      [
        [25, 900],
        [70, 400],
      ],
    ]);
    const changelog = page.getByRole('region', { name: 'Changelog' });
    await textOf(changelog).toContain('2026-03-09 H200 · SGLang <b>Faster</b> kernels');
    await textOf(changelog).toContain('acme/sglang:1.0 → acme/sglang:2.0');
    await textOf(changelog).not.toContain('another GPU');
    expect(await changelog.getByRole('link').count()).toBe(0);
    await page.getByRole('radio', { name: 'Table' }).click();
    await page.locator('tbody').waitFor();
    await expectUsable(page);

    await page.getByRole('radio', { name: 'Chart' }).click();
    await page.getByRole('button', { name: 'Overlay' }).click();
    const file = { 'mine.json': rows('b200', '2026-04-01', 99, [[33, 777]], { model: 'qwen3.5' }) };
    await page
      .locator('input[type=file]')
      .first()
      .setInputFiles(join(folderOf(file), 'mine.json'));
    await page.getByLabel('Model', { exact: true }).selectOption('qwen3.5');
    await soon(() => lines(page)).toEqual([[[33, 777]]]);
    expect(await csvOf(page)).toMatchObject([{ Origin: 'overlay', 'Throughput, all tokens (tok/s per GPU)': '777' }]);

    const count = async (query: string) => (await hub.api(`/api/dashboard/changelogs?${query}`)).json.changes?.length;
    const asked = ['run=72', 'run=71', 'from=2026-03-09&to=2026-03-09', 'to=2026-03-08', 'from=soon'];
    expect(await Promise.all(asked.map(count))).toEqual([2, 0, 2, 0, undefined]);
  });

  // Last, as the Explorer opens on the user's sweep from here on.
  test("opens a plan's servers as a curve each, puts the same work beside them, and gives its command", async () => {
    const run = await storePlan(home);
    const page = await openPage(hub.signInUrl);
    await page.goto(`/sweep?run=${run}`);
    await page.getByRole('link', { name: 'Open in the Explorer' }).first().click();
    await soon(() => lines(page)).toEqual([[[11, 89]], [[10, 90]]]);
    expect((await csvOf(page)).map(({ Series }) => Series)).toEqual([`bench · ${HTML}`, 'bench · one slot']);

    await page.getByRole('button', { name: 'Put published results beside it' }).click();
    await soon(() => lines(page)).toHaveLength(3);
    expect(searchOf(page).prec).toBe('fp8');
    await page.mouse.click(...(await pixelOf(page, [44, 555])));
    await textOf(page.getByRole('dialog')).toContain('--method inferencex --isl 8192 --osl 1024 --concurrency 1');
  });
});
