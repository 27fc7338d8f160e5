import { join } from 'node:path';
import type { Browser, Page } from 'playwright-core';
import { freshPage, launchBrowser, open, pointsDrawn, timeChange, timePan } from './dashboard/browser.ts';
import { CROWD, writeHistory } from './dashboard/history.ts';
import { type Finding, pitwall, quantile, whole } from './support.ts';
import { withHub } from './with-hub.ts';

const MODELS = ['gptoss120b', 'llama70b', 'glm5', 'kimik2.5', 'qwen3.5'];
const ROUNDS = MODELS.length;

function timing(name: string, times: number[], most: number): Finding {
  const median = quantile(times, 0.5);
  const measured = `${whole(median)} ms (${whole(Math.min(...times))} to ${whole(Math.max(...times))})`;
  return {
    name: `${name}, median of ${times.length}`,
    measured,
    target: `at most ${whole(most)} ms`,
    met: median <= most,
  };
}

async function onPage<T>(browser: Browser, link: URL, work: (page: Page) => Promise<T>): Promise<T> {
  const page = await freshPage(browser, link);
  try {
    return await work(page);
  } finally {
    await page.context().close();
  }
}

async function firstChart(browser: Browser): Promise<Finding[]> {
  const [cold, warm] = [[] as number[], [] as number[]];
  let [code, data] = [0, 0];
  for (let round = 0; round < ROUNDS; round++) {
    await withHub(async ({ link }) => {
      for (const times of [cold, warm]) {
        const load = await onPage(browser, link, (page) => open(page, '/explorer'));
        times.push(load.ms);
        [code, data] = [Math.max(code, load.page), Math.max(data, load.data)];
      }
    });
  }
  return [
    timing("First chart, the hub's and the browser's caches empty", cold, 1000),
    timing("First chart, only the browser's empty", warm, 1000),
    { name: 'First page, gzipped', measured: `${whole(code / 1000)} kB`, target: 'under 400 kB', met: code < 400_000 },
    {
      name: 'The same, with its data',
      measured: `${whole((code + data) / 1000)} kB`,
      target: 'under 400 kB',
      met: code + data < 400_000,
    },
  ];
}

async function filters(page: Page): Promise<Finding[]> {
  await open(page, '/explorer');
  const repeated = async (act: (round: number) => Promise<unknown>): Promise<number[]> => {
    const times: number[] = [];
    for (let round = 0; round < ROUNDS; round++) times.push(await timeChange(page, () => act(round)));
    return times;
  };
  await page.getByRole('button', { name: /^H100/ }).first().click();
  const picker = page.getByLabel('Model', { exact: true });
  const box = (name: RegExp): ReturnType<Page['getByRole']> => page.getByRole('checkbox', { name }).first();
  return [
    timing('A precision on or off', await repeated(() => box(/^FP8$/).click()), 100),
    timing('A series on or off', await repeated(() => box(/^H100/).click()), 100),
    timing(
      'A model, chosen a second after pointing at its picker',
      await repeated(async (round) => {
        await picker.hover();
        await page.waitForTimeout(1000);
        await picker.selectOption(MODELS[round] as string);
      }),
      100,
    ),
  ];
}

/** With no warning, so that it waits for the hub to read and send a model that it has not been asked for. */
async function suddenModels(page: Page): Promise<Finding> {
  await open(page, '/explorer?model=dsr1&seq=1k1k');
  const times: number[] = [];
  for (const model of MODELS) {
    times.push(await timeChange(page, () => page.getByLabel('Model', { exact: true }).selectOption(model)));
  }
  return timing('A model, chosen with no warning', times, 100);
}

async function panning(page: Page): Promise<Finding> {
  await open(page, CROWD);
  const points = await pointsDrawn(page);
  const { gaps, release } = await timePan(page, page.locator('[role=img]:has(canvas)').first());
  const [median, slow] = [quantile(gaps, 0.5), quantile(gaps, 0.95)];
  return {
    name: `Panning ${whole(points)} points, between repaints`,
    measured: `${whole(median)} ms at the median, ${whole(slow)} at p95; redrawn ${whole(release)} ms after release`,
    target: 'at most 34 ms, or 30 a second',
    met: points >= 5000 && median <= 34,
  };
}

export async function dashboard(folder: string): Promise<Finding[]> {
  const path = join(folder, 'history.json');
  const rows = await writeHistory(path);
  const { new: added } = await pitwall<{ new: number }>('import', path);
  if (added !== rows) throw new Error(`Only ${added} of ${rows} rows were imported.`);
  const browser = await launchBrowser();
  try {
    const first = await firstChart(browser);
    return await withHub(async ({ link }) => [
      ...first,
      ...(await onPage(browser, link, filters)),
      await onPage(browser, link, suddenModels),
      await onPage(browser, link, panning),
    ]);
  } finally {
    await browser.close();
  }
}
