import { describe, expect, it, onTestFinished } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startHub } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';

describe.runIf(chromiumPath)('a browser with a read token', () => {
  it('signs in by pasting it, is refused nothing on any page, and is signed out when it is revoked', async () => {
    const hub = await startHub(['--no-agent']);
    onTestFinished(async () => void (await hub.stop()));
    await storeRun(hub.home, aSweep(), [{}]);
    const tokenOf = async (role: string) => (await hub.api('/api/tokens', 'POST', { role })).json;
    const [agent, reader] = [await tokenOf('agent'), await tokenOf('read')];
    const page = await openPage(`${hub.url}/history`, /status of 40[13]|ERR_INCOMPLETE_CHUNKED_ENCODING/);
    async function signIn(token: string) {
      await page.getByLabel('Token', { exact: true }).fill(token);
      await page.keyboard.press('Enter');
    }

    await signIn(agent.token);
    await textOf(page.getByRole('alert')).toMatch(/is an agent token, and this needs a read token[^`]*$/);
    await expectUsable(page);

    const refused: string[] = [];
    page.on('response', (response) => response.status() === 403 && refused.push(response.url()));
    await signIn(` ${reader.token} `);
    await textOf(page.getByRole('banner')).toMatch(/Read-only/);
    await textOf(page.getByRole('heading', { level: 1 })).toBe('History');
    for (const tab of await page.getByRole('navigation', { name: 'Pages' }).getByRole('link').all()) {
      await tab.click();
      await page.locator('nav a[aria-current]').and(tab).waitFor();
      await textOf(page.getByRole('main')).not.toMatch(/^$|Loading…/);
    }
    expect(refused).toEqual([]);

    await hub.api(`/api/tokens/${reader.id}`, 'DELETE');
    await textOf(page.getByRole('main')).toMatch(/This browser is not signed in/);
  });
});
