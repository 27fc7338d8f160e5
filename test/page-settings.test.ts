import { readFile } from 'node:fs/promises';
import { beforeAll, describe, expect, test } from 'vitest';
import { parseSpec } from '../src/core/spec.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startHub } from './support/pitwall.ts';
import { storeRun } from './support/stored-runs.ts';

let hub: Awaited<ReturnType<typeof startHub>>;
beforeAll(async () => {
  hub = await startHub();
});

function storeRace(median_tpot_ms: number, model = 'shape:smollm2-135m') {
  const spec = parseSpec({ kind: 'race', lanes: [{ engine: 'builtin', model }] });
  const metrics = { completed: 3, failed: 0, mean_output_tokens: 101, median_ttft_ms: 100, median_tpot_ms };
  const figures = { ...metrics, mean_tpot_ms: median_tpot_ms, median_e2el_ms: 100 + 100 * median_tpot_ms };
  return storeRun(hub.home, spec, [{ model_raw: model, metrics: figures }]);
}

test('refuses settings that no race could use, and keeps the earlier ones', async () => {
  const before = (await hub.api('/api/settings')).json;
  const twins = ['a', 'b'].map((text) => ({ name: 'x', text }));
  for (const [body, message] of [
    [{ repeat: 0 }, 'repeat must be a whole number from 1 to 1,000.'],
    [{ max_tokens: 512, context: 256 }, 'context must hold at least the reply.'],
    [{ prompts: twins }, 'prompts must differ in name.'],
  ] as const) {
    expect((await hub.api('/api/settings', 'PUT', body)).json).toEqual({ error: { code: 'usage', message } });
  }
  expect((await hub.api('/api/settings')).json).toEqual(before);
});

test('deletes several runs, or none when one of them is unknown', async () => {
  const ids = [await storeRace(10), await storeRace(10)];
  expect((await hub.api('/api/runs/delete', 'POST', { ids: [...ids, 'nonesuch'] })).status).toBe(404);
  const exported = (await hub.api(`/api/export?runs=${ids},${ids[0]}`)).json;
  expect(exported.map(({ run }: { run: { id: string } }) => run.id)).toEqual(ids);
  expect((await hub.api('/api/runs/delete', 'POST', { ids })).json).toEqual({ deleted: ids });
  expect((await hub.api(`/api/export?runs=${ids}`)).status).toBe(404);
  expect((await hub.api('/api/export')).json.error.message).toBe('runs must name from 1 to 200 runs.');
});

describe.skipIf(!chromiumPath)('in the browser', () => {
  test('settings and saved prompts reach the race form, and single keys go between pages', async () => {
    const page = await openPage(hub.signInUrl);
    await page.getByRole('link', { name: 'Settings' }).waitFor();
    await page.keyboard.press('s');
    await page.getByLabel('Max tokens').fill('300');
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Saved.').waitFor();
    // These letters are shortcuts anywhere but in a field.
    await page.getByLabel('Name').pressSequentially('<b>news</b>');
    await page.getByLabel('Prompt', { exact: true }).fill('Tell me everything.');
    await page.getByRole('button', { name: 'Add prompt' }).click();
    await page.getByRole('button', { name: 'Remove <b>news</b>' }).focus();
    await expectUsable(page);

    await page.keyboard.press('n');
    await page.getByRole('button', { name: 'Samples' }).click();
    await page.getByRole('menuitem', { name: '<b>news</b>' }).click();
    await expect.poll(() => page.getByLabel('Prompt', { exact: true }).inputValue()).toBe('Tell me everything.');
    expect(await page.getByLabel('Max tokens').inputValue()).toBe('300');

    await page.getByRole('link', { name: 'Settings' }).click();
    await page.getByRole('button', { name: 'Restore defaults' }).click();
    await expect.poll(() => page.getByLabel('Max tokens').inputValue()).toBe('128');
    await page.getByLabel('Use single-key shortcuts').uncheck();
    await page.keyboard.press('r');
    await page.getByRole('button', { name: 'Remove <b>news</b>' }).click();
    await expect.poll(async () => (await hub.api('/api/settings')).json.prompts).toEqual([]);
    expect(new URL(page.url()).pathname).toBe('/settings');
  });

  test('History shows deltas for like runs only, and exports and deletes a selection', async () => {
    const ids = [await storeRace(20), await storeRace(10), await storeRace(10, 'shape:other')];
    await hub.api(`/api/runs/${ids[0]}/baseline`, 'PUT');
    const page = await openPage(hub.signInUrl);
    await page.goto('/history');
    const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
    await textOf(rows.nth(1)).toContain('TTFT 0.0% · tok/s +100.0% · total time -47.6%');
    await textOf(rows.first()).not.toContain('Against the baseline');

    await page.getByLabel('Select every run').check();
    await rows.last().getByRole('checkbox').uncheck();
    await expectUsable(page);
    const [download] = await Promise.all([
      page.waitForEvent('download'),
      page.getByRole('link', { name: 'CSV' }).click(),
    ]);
    const lines = (await readFile(await download.path(), 'utf8')).trim().split('\n');
    expect(lines.slice(1).map((line) => line.split('-')[0])).toEqual([ids[2], ids[1]]);

    await page.getByRole('button', { name: 'Delete…' }).click();
    await page.getByRole('alertdialog', { name: 'Delete 2 runs?' }).getByRole('button', { name: 'Delete' }).click();
    await page.getByRole('alertdialog').waitFor({ state: 'detached' });
    await expect.poll(() => rows.count()).toBe(1);
    expect((await hub.api('/api/runs')).json.runs[0].run.id).toBe(ids[0]);
  });
});
