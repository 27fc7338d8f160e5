import { readFile } from 'node:fs/promises';
import { describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { startHub, until } from './support/pitwall.ts';

async function hubWithRace(...args: string[]) {
  const engine = await startOpenAi();
  const hub = await startHub(['--engine', engine.url, ...args]);
  const spec = { kind: 'race', lanes: [{ engine: engine.url, model: 'fake' }], max_tokens: 4 };
  const { id } = (await hub.api('/api/runs', 'POST', spec)).json.run;
  await until(async () => (await hub.api(`/api/runs/${id}`)).json.run.status === 'ok');
  return { hub, id };
}

describe.skipIf(!chromiumPath)('the history page', () => {
  test('opens, exports, repeats, filters and deletes runs', async () => {
    const { hub, id } = await hubWithRace();
    const page = await openPage(hub.signInUrl, /status of 40[04]/);
    const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');
    const actions = rows.last().getByRole('button', { name: 'Actions' });
    async function choose(name: string) {
      await actions.press('Enter');
      await page.getByRole('menuitem', { name }).press('Enter');
    }

    await page.goto('/history?cursor=mangled');
    await textOf(rows).toMatch(/^Race: fake .* ± .* tok\/s generation Finished/);
    await expectUsable(page);
    await rows.getByRole('link').click();
    await page.waitForURL(`/race?run=${id}`);
    await page.goBack();

    for (const [format, start] of [
      ['JSON', /^\{/],
      ['CSV', /^\W?id,/],
    ] as const) {
      const [download] = await Promise.all([page.waitForEvent('download'), choose(`Export ${format}`)]);
      const text = await readFile(await download.path(), 'utf8');
      expect(text).toMatch(start);
      expect(text).toContain(id);
    }

    await choose('Run again');
    await page.getByText(/fake generates/).waitFor();
    expect(page.url()).not.toContain(id);
    await page.getByRole('link', { name: 'History' }).click();
    await page.getByRole('link', { name: 'Sweeps' }).click();
    await page.getByText('No sweeps yet').waitFor();
    await page.getByRole('link', { name: 'Races' }).click();
    await expect.poll(() => rows.count()).toBe(2);

    await choose('Delete');
    await page.getByRole('button', { name: 'Keep it' }).click();
    await actions.and(page.locator(':focus')).waitFor();
    await choose('Delete');
    await page.getByRole('alertdialog').getByRole('button', { name: 'Delete' }).click();
    await rows.nth(1).waitFor({ state: 'detached' });
    await page.goto(`/race?run=${id}`);
    await page.getByText('This run is not in the store').waitFor();
  });
});

describe.skipIf(!chromiumPath)('the frame around the pages', () => {
  test('tells a signed-out browser what to do, and remembers its theme', async () => {
    const hub = await startHub();
    const page = await openPage(hub.url, /status of 401/);
    await textOf(page.getByRole('main')).toContain('Open the link that pitwall up printed');
    await expectUsable(page);
    await page.getByRole('button', { name: 'Switch to the dark theme' }).click();
    await page.reload();
    await page.locator('html[data-theme=dark]').waitFor();
  });

  test('gives a visitor to a public hub results but no controls, and says when the hub has gone', async () => {
    const { hub } = await hubWithRace('--public');
    const page = await openPage(hub.url, /net::ERR_/);
    await page.getByText(/fake generates/).waitFor();
    expect(await page.getByRole('main').getByRole('button').allInnerTexts()).toEqual(['Export']);

    // Each page's code is fetched ahead, so that any can be opened without the hub.
    await page.waitForFunction(
      "performance.getEntriesByType('resource').filter(({ name }) => name.includes('/assets/page-')).length >= 8",
    );
    await hub.stop();
    await textOf(page.getByRole('alert')).toContain('The hub is unreachable');
    await page.getByRole('link', { name: 'Models' }).click();
    await textOf(page.getByRole('main')).toMatch(/The hub is unreachable.* Models /);
    await startHub(['--public', '--port', new URL(hub.url).port], { home: hub.home });
    await page.getByRole('alert').waitFor({ state: 'detached' });
  });
});
