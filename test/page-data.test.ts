import { join } from 'node:path';
import { converter } from 'culori';
import type { Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { SHAPE_PATHS } from '../src/core/dashboard/palette.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startServer } from './support/fake-server.ts';
import { siteRow, startSite } from './support/fake-site.ts';
import { folderOf } from './support/importing.ts';
import { V1 } from './support/inferencex.ts';
import { startHub } from './support/pitwall.ts';

const NOVA = { ...V1, model: 'acme/Nova-2', infmax_model_prefix: 'nova2', hw: 'zx9-lab_1', precision: 'fp6' };
const FILES = {
  'night/agg_bmk.json': [NOVA, { ...V1, framework: '<b>warp</b>' }, { ...V1, conc: 'many' }],
  'trial.json': [{ ...V1, hw: 'b200', isl: 1024, tput_per_gpu: 777 }],
};

const button = (page: Page, name: string) => page.getByRole('button', { name, exact: true });
const tab = (page: Page, name: string) =>
  page.getByRole('navigation', { name: 'Data' }).getByRole('link', { name }).click();
/** The options of the series that the first chart draws. */
const drawn = (page: Page) =>
  expect.poll(
    () =>
      page.evaluate(`JSON.stringify(document.querySelector('main div[role=img]')?.chart?.getOption()?.series ?? [])`),
    { timeout: 30_000 },
  );

/** As from a file manager, so that the page gets a folder's entries and not a list of files. */
async function dropOn(page: Page, path: string) {
  const session = await page.context().newCDPSession(page);
  const data = { items: [], files: [path], dragOperationsMask: 1 };
  for (const type of ['dragEnter', 'dragOver', 'drop'] as const) {
    await session.send('Input.dispatchDragEvent', { type, x: 600, y: 400, data });
  }
}

describe.runIf(chromiumPath)('the Data page', () => {
  let hub: Awaited<ReturnType<typeof startHub>>;
  let github: Awaited<ReturnType<typeof startServer>>;
  beforeAll(async () => {
    const site = await startSite([siteRow('dsr1', '2026-01-05', 71)]);
    github = await startServer((call) => call.json({ message: 'Not Found' }, 404));
    const env = { PITWALL_INFERENCEX_URL: site.url, GITHUB_API_URL: github.url, GITHUB_TOKEN: '' };
    hub = await startHub(['--no-agent', '--public'], { env });
  });
  afterAll(() => hub.stop());

  it('takes an admin from an empty store to a chart of a new vendor, precision and category', async () => {
    const folder = folderOf(FILES);
    const page = await openPage(hub.signInUrl, /status of 4(00|22)/);
    const [main, dialog] = [page.getByRole('main'), page.getByRole('dialog')];
    await page.goto('/explorer');
    await button(page, "Import InferenceX's results").click();
    await drawn(page).toMatch(/\[50,120/);

    // An overlay is drawn and not stored, and a link's waits for a click.
    await button(page, 'Overlay').click();
    await dialog.locator('input[multiple]').setInputFiles(join(folder, 'trial.json'));
    await drawn(page).toMatch(/\[50,777/);
    expect((await hub.api('/api/results')).json.results).toHaveLength(1);
    await page.goto('/explorer?overlay=github.com/acme/bench/actions/runs/9');
    await textOf(main).toMatch(/This link overlays run 9 of acme\/bench/);
    expect(github.calls).toEqual([]);
    await button(page, 'Fetch the run').click();
    await textOf(page.getByRole('alert')).toMatch(/has no run 9 in acme\/bench/);

    await page.goto('/data');
    await button(page, 'Choose files').waitFor();
    await dropOn(page, join(folder, 'night'));
    const report = page.getByRole('article').first();
    await textOf(report).toMatch(
      /Imported part of night.*New 2 .*Rejected 1 .*agg_bmk.json, row 3.*<b>warp<\/b>.*No date is known for 2/,
    );
    await expectUsable(page);
    await report.getByLabel('Date').fill('2026-02-03');
    await button(page, 'Fill in').click();
    await textOf(report).toMatch(/Duplicate 2 2 filled in/);

    await tab(page, 'Inbox');
    const act = (name: string, action: string) =>
      main.getByRole('listitem').filter({ hasText: name }).getByRole('button', { name: action }).click();
    const mark = () => dialog.locator('figure path').first();
    await act('zx9', 'Edit');
    await dialog.getByLabel('Vendor').fill('Zeta');
    await dialog.getByLabel('TDP').fill('900 W');
    await button(page, 'Add').click();
    await textOf(dialog.locator('div:has(> div > input[aria-invalid]:focus)')).toMatch(/^TDP, W It must be a number/);
    await expectUsable(page);
    await dialog.getByLabel('TDP').fill('900');
    const color = (await mark().getAttribute('fill')) as string;
    await button(page, 'Add').click();
    await act('fp6', 'Edit');
    await dialog.getByLabel('Key').fill('mxfp6');
    await dialog.getByLabel('Shape').selectOption('star');
    expect(await mark().getAttribute('d')).toBe(SHAPE_PATHS.star);
    await button(page, 'Add').click();
    await act('warp', 'Alias');
    await dialog.getByLabel('It is another name for').selectOption('vllm');
    await button(page, 'Add the alias').click();
    await act('nova2', 'Confirm');
    await textOf(main).toMatch(/1 result gained a name.*Every name is registered/);

    await tab(page, 'Registry');
    await page.getByRole('link', { name: 'Nova 2' }).click();
    await dialog.getByLabel('Category').fill('Our lab');
    await button(page, 'Save').click();
    await textOf(main).toMatch(/Saved the model nova2/);

    await tab(page, 'Prices');
    await button(page, 'Add a price set').click();
    await dialog.getByLabel('Name').fill('quote');
    await dialog.getByLabel('ZX9: Hyperscaler').fill('$3.24');
    await button(page, 'Save').click();
    await textOf(page.getByRole('table')).toMatch(/ZX9 3.24 – – –$/);

    await page.goto('/explorer?model=nova2');
    await drawn(page).toContain(color);
    await drawn(page).toContain(SHAPE_PATHS.star);
    await textOf(page.locator('optgroup[label="Our lab"] option')).toBe('Nova 2');
    // Outside the zones of NVIDIA, AMD, Intel and Apple, each of which is 24 degrees either way.
    const hue = converter('oklch')(color)?.h as number;
    for (const zone of [148, 20, 240, 315]) expect(Math.abs(hue - zone)).toBeGreaterThan(24);

    await page.goto('/data?tab=registry&kind=gpu&entry=zx9');
    await button(page, 'Remove').click();
    await button(page, 'Remove it').click();
    await textOf(main).toMatch(/Removed the GPU zx9. 1 result went back to the inbox/);
    await tab(page, 'Imports');
    await page
      .getByRole('button', { name: /^Undo import/ })
      .last()
      .click();
    await button(page, 'Undo it').click();
    await textOf(main).toMatch(/^Data 2 results, of 2026-02-03.*Undid the import of InferenceX/);
  }, 120_000);

  it('lets a visitor read it all, change nothing, and be refused nothing', async () => {
    const page = await openPage(`${hub.url}/data?tab=imports&per=fortnight&gpu=gone`);
    const main = page.getByRole('main');
    await drawn(page).toContain('"data":[2]');
    await expectUsable(page);
    for (const [name, words] of [
      ['Inbox', /A new GPU, zx9/],
      ['Prices', /H200 1.22 1.59 2.05 1.37/],
      ['Registry', /Nova 2 Added nova2/],
    ] as const) {
      await tab(page, name);
      await textOf(main).toMatch(words);
      expect(await main.getByRole('button').count()).toBe(0);
    }
    await page.getByRole('link', { name: 'Nova 2' }).click();
    await textOf(page.getByRole('dialog')).toMatch(/Only an admin can change it.*Category Our lab/);

    const asked = github.calls.length;
    await page.goto('/explorer?unofficialrun=12');
    await textOf(main).toMatch(/overlays run 12 of InferenceX. Only an admin can overlay/);
    expect(github.calls).toHaveLength(asked);
  });
});
