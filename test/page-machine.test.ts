import { describe, expect, test } from 'vitest';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { fakeNvidiaSmi, GB10, RTX_4090 } from './support/fake-nvidia.ts';
import { MACHINE } from './support/jobs.ts';
import { startHub, until } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';

const HTML = '<img src=x onerror=alert(1)>';

describe.skipIf(!chromiumPath)('the machine page', () => {
  test('follows each GPU while it is shown, says what cannot be read, and checks again', async () => {
    const silent = { ...GB10, watts: null };
    const smi = fakeNvidiaSmi(tempFolder(), { gpus: [RTX_4090, silent] });
    const hub = await startHub(['--telemetry-interval', '0.25'], { env: { PATH: smi.PATH, PITWALL_TELEMETRY: '1' } });
    const page = await openPage(hub.signInUrl, /net::ERR_/);
    let streams = 0;
    page.on('request', (request) => request.url().endsWith('/telemetry/live') && streams++);
    page.on('requestfailed', (request) => request.url().endsWith('/telemetry/live') && streams--);
    await page.getByRole('link', { name: 'Machine' }).click();

    await textOf(page.getByRole('region', { name: 'Summary' })).toContain('NVIDIA GeForce RTX 4090, 24.0 GiB');
    await textOf(page.getByRole('main')).toContain('Compute capability 8.9 Driver 580.95.05 Registry entry rtx4090');
    const [first, second] = [
      page.getByRole('article', { name: 'GPU 0' }),
      page.getByRole('article', { name: 'GPU 1' }),
    ];
    await textOf(first).toContain('VRAM 5.86 GiB of 24.0 GiB GPU power 300 W');
    await textOf(second).toMatch(
      /System memory \(unified\) \d.* GPU power – Cannot be read here GPU temperature 55 °C/,
    );
    expect(await second.getByRole('figure', { name: 'GPU power' }).locator('path').count()).toBe(0);
    smi.set({ gpus: [{ ...RTX_4090, celsius: 88, throttle: 'thermal' }, silent] });
    await textOf(first).toMatch(/Throttled by heat .* 88 °C/);
    await expectUsable(page);

    const hide = (hidden: boolean) =>
      page.evaluate(`Object.defineProperty(document, 'hidden', { value: ${hidden}, configurable: true });
        document.dispatchEvent(new Event('visibilitychange'))`);
    await hide(true);
    await until(() => streams === 0);
    await page.route('**/telemetry/live', (route) => route.abort());
    await hide(false);
    await page.getByText('Connection lost').waitFor();
    await textOf(first).toContain('GPU power – peak 300 W');
    await page.unrouteAll();
    await textOf(first).toContain('GPU power 300 W');

    smi.set({ gpus: [], fault: 'mismatch' });
    await page.getByRole('button', { name: 'Check again' }).click();
    await textOf(page.getByRole('list', { name: 'Problems' })).toContain('Driver/library version mismatch');
    await page.getByRole('link', { name: 'History' }).click();
    await until(() => streams === 0);
  });

  test('keeps what a machine costs, and shows its problems with their remedies', async () => {
    const hub = await startHub();
    const page = await openPage(hub.signInUrl);
    await page.goto('/machine');
    await page.getByText('Telemetry is off').waitFor();
    const cost = { 'Purchase price': '4000', Lifetime: '3', Utilisation: '7', Electricity: '0.15' };
    for (const [label, value] of Object.entries(cost)) await page.getByLabel(label).fill(value);
    await page.getByRole('button', { name: 'Save' }).click();
    await page.getByText('Saved.').waitFor();
    const [own] = (await hub.api('/api/doctor')).json.machines;
    const ownership = { price_usd: 4000, lifetime_years: 3, utilization: 0.07, usd_per_kwh: 0.15, power_w: null };
    expect(own.ownership).toEqual(ownership);
    expect(await page.getByLabel('Utilisation').inputValue()).toBe('7');

    const other = {
      ...own,
      machine: { ...own.machine, cpu: HTML, cores: 3, host: null, overridden: ['cores'] },
      problems: [{ code: 'x', severity: 'warning', message: `It says ${HTML}. Run \`ollama ps --all\` to see.` }],
    };
    await page.route('**/api/doctor?*', (route) => route.fulfill({ json: { machines: [other] } }));
    await page.getByRole('button', { name: 'Check again' }).click();
    await textOf(page.getByRole('region', { name: 'Summary' })).toContain(`1 warning It says ${HTML}. Run ollama ps`);
    await textOf(page.getByRole('main')).toMatch(/Threads 3 overridden .* pitwall machines set --unset cores/);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.getByRole('button', { name: 'Copy ollama' }).click();
    await expect
      .poll(() => page.evaluate('navigator.clipboard.readText()'), { timeout: 30_000 })
      .toBe('ollama ps --all');
    expect(await page.locator('main img').count()).toBe(0);
  });

  test("with no agent, and to a visitor, it shows the latest runs' machines and the way on", async () => {
    const home = tempFolder();
    const lanes = [{ machine: 'far', engine: 'builtin', model: 'tiny' }];
    await storeRun(home, aSweep({ lanes }), [], [{ ...MACHINE, id: 'far', name: 'far' }]);
    const hub = await startHub(['--no-agent', '--public'], { home });
    const page = await openPage(`${hub.url}/machine`);
    await textOf(page.getByRole('main')).toMatch(/Sign in to see .* far As it was for a sweep .* Threads/);
    expect(await page.getByText('As it was').count()).toBe(1);
    await page.goto('/fit?size=40GB');
    await textOf(page.getByRole('main')).toMatch(/Sign in to ask .* pitwall fit --size 40GB/);

    await page.getByLabel('Admin token').fill((await hub.api('/api/tokens', 'POST', { role: 'admin' })).json.token);
    await page.keyboard.press('Enter');
    await page.getByText('There is no machine to judge it by').waitFor();
    await page.goto('/machine');
    await textOf(page.getByRole('main')).toMatch(/no machine to watch .* As it was for a sweep/);
    await page.goto('/fit?size=10GiB');
    await page.getByText('There is no machine to judge it by').waitFor();
    await page.getByRole('combobox', { name: 'Machine' }).selectOption('rtx4090');
    await textOf(page.getByRole('region', { name: 'Answer' })).toContain('GOOD It fits By its size alone');
  });
});
