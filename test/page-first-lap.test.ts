import { describe, expect, test } from 'vitest';
import { formatNumber } from '../src/core/format.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { findPart } from './support/parts.ts';
import { startHub } from './support/pitwall.ts';

describe.skipIf(!chromiumPath || !findPart('builtin'))('the first lap', () => {
  test('runs to its end with no click, then offers the other models', { timeout: 240_000 }, async () => {
    const other = await startOpenAi({ models: ['found-model'] });
    const hub = await startHub(['--engine', other.url], { firstLap: true });
    const page = await openPage(hub.signInUrl);
    const lane = page.getByRole('article', { name: 'shape:smollm2-135m' });
    const patiently = { timeout: 200_000 };

    await lane.getByText('This request').waitFor(patiently);
    await page.getByRole('heading', { name: 'First lap finished' }).waitFor(patiently);

    const [sweep, race] = (await hub.api('/api/runs')).json.runs;
    const points = sweep.results.length;
    await page.getByRole('img', { name: `Throughput against interactivity: ${points} points` }).waitFor();
    await textOf(lane).toContain(`Generation ${formatNumber(1000 / race.results[0].metrics.mean_tpot_ms)} ±`);
    await textOf(lane).toMatch(/96 of 96 tokens Random weights/);
    await page.getByRole('button', { name: 'Download and race' }).waitFor();
    await expectUsable(page);
    expect(other.generations).toEqual([]);

    await page.getByRole('button', { name: 'Race these' }).click();
    await page.getByText(/found-model generates/).waitFor();
    await page.getByRole('link', { name: 'Pitwall' }).click();
    await page.waitForURL(/\/race\?run=/);
  });
});
