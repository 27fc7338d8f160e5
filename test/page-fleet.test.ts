import { describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { fakeNvidiaSmi, GB10 } from './support/fake-nvidia.ts';
import { paste } from './support/paste.ts';
import { startHub } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const HTML = '<img src=x onerror=alert(1)>';

describe.skipIf(!chromiumPath)('the fleet page', () => {
  test('adds a machine with the command that it shows, then edits, orders, excludes and removes it', async () => {
    const hub = await startHub();
    const stored = async () => (await hub.api('/api/machines?probe=false')).json.machines;
    const page = await openPage(hub.signInUrl, /status of 400/);
    const dialog = page.getByRole('dialog');
    const card = page.getByRole('article', { name: 'spark' });
    await page.goto('/fleet');
    await page.getByRole('link', { name: 'Add machine' }).click();
    await dialog.getByLabel('Name').fill('all');
    await page.keyboard.press('Enter');
    await textOf(dialog.getByRole('alert')).toContain('stands for every machine');
    await dialog.getByLabel('Name').fill('spark');
    await page.keyboard.press('Enter');

    const command = dialog.getByRole('textbox', { name: 'Command' });
    await dialog.getByLabel('Fetch the built-in engine').uncheck({ timeout: 60_000 });
    await textOf(dialog.getByRole('note')).toContain(`pitwall up --host 0.0.0.0 --port ${new URL(hub.url).port}`);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await dialog.getByRole('button', { name: 'Copy command' }).click();
    await dialog.getByRole('button', { name: 'Copied' }).waitFor();
    const copied = await page.evaluate<string>('navigator.clipboard.readText()');
    await dialog.getByRole('tab', { name: 'Windows PowerShell' }).click();
    expect(await command.inputValue()).toMatch(/^if \(Get-Command node/);
    await expectUsable(page);

    const terminal = paste(copied, { env: { PATH: fakeNvidiaSmi(tempFolder(), { gpus: [GB10] }).PATH } });
    await terminal.joined();
    await textOf(dialog).toMatch(/spark has joined NVIDIA GB10/);
    await dialog.getByRole('link', { name: 'See its engines' }).click();
    await hub.api('/api/machines/spark', 'PATCH', { overrides: { gpu: { fields: { unified: false } } } });
    await page.getByText('Checked at').waitFor();
    await page.getByRole('button', { name: 'Check again' }).click();
    const problem = page.getByRole('list', { name: 'Problems' }).getByRole('listitem').filter({ hasText: 'override' });
    await textOf(problem).toMatch(/as discrete, but detection found unified.* set spark --unset gpus\.0\.unified/);
    await page.getByRole('heading', { name: 'Engine control' }).waitFor();

    await page.getByRole('link', { name: 'All machines' }).click();
    await card.getByRole('button', { name: 'Manage spark' }).click();
    await page.getByRole('menuitem', { name: 'Edit' }).click();
    await dialog.getByLabel('Label').fill(HTML);
    await page.keyboard.press('Enter');
    await dialog.waitFor({ state: 'detached' });
    await textOf(card).toMatch(/<img .* Online .* Shares its host with .* An override gives/);
    await card.getByRole('switch').click();
    await card.getByRole('button', { name: 'Move spark' }).press('Home');
    await expect.poll(stored, { timeout: 30_000 }).toMatchObject([{ label: HTML, excluded: true }, { own: true }]);
    expect(await page.locator('main img').count()).toBe(0);
    await expectUsable(page);

    await card.getByRole('button', { name: 'Manage spark' }).click();
    await page.getByRole('menuitem', { name: 'Remove' }).click();
    await page.getByRole('alertdialog').getByRole('button', { name: 'Remove' }).click();
    await card.waitFor({ state: 'detached' });
    expect(await terminal.ended).toMatchObject({ status: 1, said: expect.stringMatching(/removed|revoked/) });

    await page.getByRole('link', { name: 'Add machine' }).click();
    const asked = page.waitForResponse('**/api/enrolments');
    await dialog.getByRole('button', { name: 'Get the command' }).click();
    const { id, token } = (await (await asked).json()).enrolment;
    await hub.api(`/api/tokens/${id}`, 'DELETE');
    await dialog.getByRole('button', { name: 'Get a new one' }).click();
    expect(await command.inputValue()).not.toContain(token);
  }, 180_000);
});
