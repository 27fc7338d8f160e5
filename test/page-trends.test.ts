// Trends, and what the Explorer borrows: the panel beside published results, and a point's dialog.
import { readFile } from 'node:fs/promises';
import type { Page } from 'playwright-core';
import { beforeAll, describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { folderOf } from './support/importing.ts';
import { API, runUrl, V1 } from './support/inferencex.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const IMAGE = 'acme/sglang:<img src=x onerror=alert(1)>-v0.10';
const JOB = 'dsr1_8k1k_fp8_sglang_tp8-ep8-dpafalse_disagg-false_spec-none_conc16_b200-nv_0';

/** Two points, so that 50 tok/s is half way. */
const night = (run: number, image: string, scale: number, loads = [1, 2]) =>
  loads.map((conc) => ({
    ...{ ...API, isl: 64, osl: 8, conc, image, date: `2026-03-0${run}`, run_url: runUrl(run) },
    metrics: { median_intvty: conc === 1 ? 76 : 24, tput_per_gpu: scale * (conc === 1 ? 100 : 900) },
  }));

interface Canvas {
  chart: { getOption(): { series: { name: string; data: { value: unknown[] }[] }[] } };
}

function drawn(page: Page, name: string) {
  const read = (dom: unknown, wanted: string) =>
    (dom as Canvas).chart
      .getOption()
      .series.find((one) => one.name === wanted)
      ?.data.map(({ value }) => value[1]);
  return expect.poll(() => page.getByRole('img', { name: /, by (date|version)/ }).evaluate(read, name), {
    timeout: 30_000,
  });
}

describe.skipIf(!chromiumPath)('trends, and yours beside theirs', () => {
  const home = tempFolder();
  let hub: Awaited<ReturnType<typeof startHub>>;
  beforeAll(async () => {
    const change = {
      'config-keys': ['dsr1-fp8-h200-sglang'],
      description: '<b>Newer image</b>',
      'pr-link': 'javascript:alert(1)',
    };
    const folder = folderOf({
      'rows.json': [
        ...night(1, 'acme/sglang:v0.9', 1),
        ...night(2, 'acme/sglang:v0.9', 1, [1]),
        ...night(3, IMAGE, 0.8),
      ],
      'changes.json': { runs: [], configs: [], changelogs: [{ ...change, workflow_run_id: 3 }] },
      [`job/bmk_${JOB}/agg_${JOB}.json`]: { ...V1, hw: 'b200' },
      [`job/server_logs_${JOB}/server.log`]: Array.from({ length: 5000 }, (_, at) => `<i>line</i> ${at + 1}`).join(
        '\n',
      ),
    });
    expect((await pitwall(['import', folder, '--json'], { home })).json.rejected).toEqual([]);
    hub = await startHub(['--public'], { home });
  });

  test('marks and lists a regression, by date and by version, and exports it', async () => {
    const page = await openPage(hub.signInUrl);
    await page.goto('/trends?by=sideways&y=constructor&target=-1&threshold=x&series=gone&step=gone');
    await textOf(page.getByRole('region', { name: 'Answer' })).toBe(
      '1 regression in 3 runs of H200 · SGLang: −20.0% on 2026-03-03.',
    );
    await drawn(page, 'H200 · SGLang').toEqual([500, null, 400]);
    await drawn(page, 'Regressions').toEqual([400]);
    await page.getByText('1 of 3 curves does not span the target').waitFor();
    const list = page.getByRole('list', { name: 'Regressions' });
    await textOf(list).toMatch(
      /Before 2026-03-01 ≈500 .*v0\.9.*After 2026-03-03 ≈400 .*<img src=x.*<b>Newer image<\/b>/,
    );
    expect(await page.locator('a[href^=javascript]').count()).toBe(0);
    await expectUsable(page);

    await page.getByRole('radio', { name: 'Versions' }).click();
    await textOf(page.getByRole('region', { name: 'Answer' })).toMatch(
      /2 versions of H200 · SGLang: −20\.0% in 0\.10\.$/,
    );
    await page.getByLabel('Measure').selectOption('cost_total');
    await drawn(page, 'H200 · SGLang').toEqual(
      [500, 400].map((speed) => expect.closeTo((1.22 * 1e6) / 3600 / speed, 6)),
    );
    await page.getByRole('button', { name: 'Export' }).click();
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('menuitem', { name: 'CSV' }).click(),
    ]);
    expect(await readFile(await download.path(), 'utf8')).toMatch(
      /\(\$ per million tokens\).*Credit.*,1\.22,hyperscaler,,Regression,2[45]/s,
    );

    await page.getByRole('radio', { name: 'Table' }).click();
    await page.getByRole('button', { name: '2026-03-03', exact: true }).press('Enter');
    await page
      .getByRole('dialog')
      .getByRole('link', { name: /^2 users/ })
      .last()
      .click();
    await textOf(page.getByRole('dialog')).toMatch(
      /2 users · 8 GPUs · TP8 EP8 · 2026-03-03.*in 2 runs of this configuration/,
    );
  });

  test("a point's command runs, and its sweep goes beside the published curve", async () => {
    const engine = await startOpenAi();
    const { points } = (await hub.api('/api/dashboard/curves?model=dsr1&workload=64-8')).json;
    const page = await openPage(hub.signInUrl);
    await page.goto(
      `/explorer?model=dsr1&seq=64-8&point=${points.find(({ concurrency }: { concurrency: number }) => concurrency === 2).id}`,
    );
    const dialog = page.getByRole('dialog');
    await dialog.getByLabel('Your model').fill("it's $HOME");
    await textOf(dialog.locator('code')).toContain(String.raw`--model 'it'\''s $HOME' --method`);
    await dialog.getByLabel('Your model').fill('fake');
    await dialog.getByLabel("Your engine's address").fill(engine.url);
    const [, ...words] = (await dialog.locator('code').innerText()).split(/\s+/);
    const { results, run } = (await pitwall([...words, '--json'], { home })).json;
    expect(run.spec).toMatchObject({ method: 'inferencex', api: 'completions', warmup: 4 });
    expect(results).toMatchObject([{ status: 'ok', isl: 64, osl: 8, concurrency: 2, metrics: { completed: 20 } }]);

    await page.goto('/explorer');
    await page.getByRole('button', { name: 'Put published results beside it' }).click();
    await textOf(page.getByRole('table', { name: /yours and theirs/ })).toMatch(
      /Model fake ≠ DeepSeek R1 0528.*64 in \/ 8 out = .*InferenceX's = /,
    );
    await page.getByText(/DeepSeek R1 0528 at FP8/).waitFor();
    await page.getByRole('group', { name: 'Add your sweeps to this chart' }).getByRole('checkbox').click();
    await page.waitForURL((url) => !url.searchParams.has('mine'));
  });

  test("an overlay's point opens, with the stored history of its configuration", async () => {
    const page = await openPage(hub.signInUrl);
    await page.goto('/explorer?model=dsr1&seq=64-8&show=table');
    await page.getByRole('button', { name: 'Overlay' }).click();
    const buffer = Buffer.from(JSON.stringify(night(4, 'acme/sglang:v1.0', 2, [2])));
    await page
      .locator('input[type=file]')
      .first()
      .setInputFiles({ name: 'rows.json', mimeType: 'application/json', buffer });
    await page
      .getByRole('row', { name: /overlay/ })
      .getByRole('button')
      .first()
      .click();
    await textOf(page.getByRole('dialog')).toMatch(
      /1,800 tok\/s per GPU.*sglang:v1\.0.*--concurrency 2 .*in 3 runs of this configuration.*An overlay has no logs/,
    );
  });

  test("a reader gets a point's log and diagram, and nothing of the machines", async () => {
    const { points } = (await hub.api('/api/dashboard/curves?model=dsr1&workload=8k1k')).json;
    const page = await openPage(`${hub.url}/explorer?model=dsr1&seq=8k1k&point=${points[0].id}`);
    const dialog = page.getByRole('dialog');
    await dialog.getByText('Server log').click();
    await dialog.getByText('Model architecture').click();
    await dialog.getByRole('button', { name: 'End', exact: true }).click();
    await textOf(dialog.getByRole('region', { name: 'Log' })).toMatch(/^4801 <i>line<\/i> 4801 .* 5000$/);
    await dialog.getByLabel('Lines that hold').fill('> 4321');
    await textOf(dialog.getByRole('region', { name: 'Log' })).toBe('4321 <i>line</i> 4321');
    await textOf(dialog.getByRole('figure')).toMatch(/3 layers Latent attention.*58 layers.*8 of 256 for each token/);
    await expectUsable(page);
    expect((await fetch(`${hub.url}/api/fit/published`)).status).toBe(401);
    for (const [query, problem] of [
      ['model=dsr1', /workload/],
      ['model=dsr1&workload=8k1k&target=0', /from 0.01 to/],
      ['model=dsr1&workload=8k1k&kind=race&measure=cost_total', /Choose from median_intvty/],
    ] as const) {
      expect(await hub.api(`/api/dashboard/trend?${query}`)).toMatchObject({
        status: 400,
        text: expect.stringMatching(problem),
      });
    }
  });
});
