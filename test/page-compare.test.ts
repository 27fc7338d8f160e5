import { describe, expect, test } from 'vitest';
import { parseSpec } from '../src/core/spec.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { startHub } from './support/pitwall.ts';
import { aSweep, type Point, storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';

/** A point whose every figure is known to 0.5% over five repeats. */
function point(concurrency: number, tpot: number, failed = 0): Point {
  const figures = {
    output_throughput: (1000 * concurrency) / tpot,
    median_intvty: 1000 / tpot,
    median_tpot_ms: tpot,
    mean_tpot_ms: tpot,
    median_ttft_ms: 100,
    mean_ttft_ms: 100,
  };
  const intervals = Object.entries(figures).map(([metric, value]) => [
    metric,
    { low: 0.995 * value, high: 1.005 * value, over: 'repeats', count: 5 },
  ]);
  const metrics = { ...figures, completed: 200 - failed, failed };
  return { concurrency, metrics, intervals: Object.fromEntries(intervals) };
}

describe.skipIf(!chromiumPath)('comparing on the page', () => {
  test('pins a sweep, judges a later one against it, and keeps the threshold in the link', async () => {
    const home = tempFolder();
    const spec = aSweep({ concurrency: [1, 2, 4], repeat: 5 });
    const before = await storeRun(home, spec, [point(1, 10), point(2, 10), point(4, 10)]);
    const after = await storeRun(home, spec, [point(1, 10), point(2, 12), point(4, 10, 20)]);
    const hub = await startHub(['--no-agent'], { home });
    const page = await openPage(hub.signInUrl);
    await page.goto(`/sweep?run=${before}`);
    await page.getByRole('button', { name: 'Pin as baseline' }).press('Enter');
    await page.getByRole('button', { name: 'Unpin baseline' }).waitFor();
    expect(await page.getByText('Against the baseline').count()).toBe(0);

    await page.getByRole('link', { name: 'Sweep', exact: true }).click();
    await page.getByText('B has new failures at 1 of 3 points.').waitFor();
    const row = (name: string) => page.getByLabel('Points against the baseline').getByRole('row', { name });
    await textOf(row('1 user')).toMatch(/^1 user same/i);
    await textOf(row('2 users')).toMatch(
      /^2 users slower .*-16\.7% slower -17\.\d% to -16\.\d% 200 tok\/s → 167 tok\/s/i,
    );
    await textOf(row('4 users')).toMatch(/new failures 20 of 200 requests failed in B/i);
    await textOf(page.getByRole('list', { name: 'Lanes' })).toContain('Baseline');
    await expectUsable(page);

    await page.getByLabel('Threshold').fill('25');
    await page.waitForURL(`/sweep?run=${after}&against=${before}&threshold=25`);
    await page.reload();
    await textOf(row('2 users')).toMatch(/^2 users same/i);
    await page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
    await page.getByRole('button', { name: 'Copy as Markdown' }).click();
    await page.getByRole('button', { name: 'Copied' }).waitFor();
    expect(await page.evaluate('navigator.clipboard.readText()')).toMatch(/\| 2 users .*\|/);

    await page.getByRole('link', { name: 'History' }).click();
    const pinned = page.getByRole('listitem').filter({ has: page.getByText('Baseline', { exact: true }) });
    expect(await pinned.getByRole('link').getAttribute('href')).toBe(`/sweep?run=${before}`);
    await pinned.getByRole('button', { name: 'Actions' }).press('Enter');
    await page.getByRole('menuitem', { name: 'Unpin baseline' }).press('Enter');
    await pinned.waitFor({ state: 'detached' });
    await page.goBack();
    await page.getByRole('heading', { name: 'Against another run' }).waitFor();
  });

  test('folds unpaired points and many verdicts, numbers the curves, and offers no pin without figures', async () => {
    const home = tempFolder();
    const sweeps = [11, 12, 13, 14, 15, 16].map((osl) => aSweep({ osl, concurrency: [1], repeat: 5 }));
    const lanes = sweeps.flatMap((sweep) => sweep.lanes);
    const flags = ['long_output', 'model_reloaded'].map((code) => ({ code, message: 'Mind it.' }));
    const points = sweeps.map(({ osl }, lane) => ({
      ...point(1, 10 + 2 * lane),
      lane,
      osl,
      flags: [...flags, { code: 'noisy', message: `By ${lane}%.` }],
    }));
    const before = await storeRun(home, aSweep({ concurrency: [1], repeat: 5 }), [{ ...point(1, 10), osl: 11 }]);
    const plan = await storeRun(home, { kind: 'plan', label: null, digest: 'd', lanes, sweeps }, points);
    const failed = await storeRun(home, aSweep(), [{ status: 'failed', error: 'It broke.' }]);
    const hub = await startHub(['--no-agent'], { home });
    const page = await openPage(hub.signInUrl);
    await page.goto(`/sweep?run=${plan}&against=${before}`);

    const unpaired = page.getByLabel('Points in only one run').getByText('No baseline');
    const verdicts = page.getByText(/reaches \d/);
    await page.getByText('6 verdicts').waitFor();
    expect([await unpaired.first().isVisible(), await verdicts.first().isVisible()]).toEqual([false, false]);
    await page.getByText('5 points are in only one of the runs').press('Enter');
    await page.getByText('6 verdicts').press('Enter');
    expect([await unpaired.last().isVisible(), await verdicts.last().isVisible()]).toEqual([true, true]);
    await textOf(page.getByRole('list', { name: 'Lanes' }).getByRole('listitem').nth(5)).toMatch(/^6\s*\S+ 100\/16/);
    await page.getByRole('img', { name: 'Throughput against' }).getByText('6', { exact: true }).waitFor();
    await textOf(page.getByLabel('Flags on the plan')).toMatch(/Long output: Mind it\.\s*Model reloaded: Mind it/);
    await textOf(page.getByLabel('Flags on the plan')).toMatch(/Noisy .*: By 0%\. 5 more like it$/);
    await expectUsable(page);

    await page.goto(`/sweep?run=${failed}`);
    await page.getByRole('button', { name: 'Export' }).waitFor();
    expect(await page.getByRole('button', { name: 'Pin' }).count()).toBe(0);
  });

  test('compares races by link for a visitor, calls unlike work unlike, and says when the other run is gone', async () => {
    const home = tempFolder();
    const spec = parseSpec({ kind: 'race', lanes: aSweep().lanes, isl: [100], max_tokens: 11 });
    const slow = await storeRun(home, spec, [point(1, 20)]);
    const longer = await storeRun(home, spec, [{ ...point(1, 20), osl: 500 }]);
    const rival = await storeRun(home, spec, [{ ...point(1, 5), model_raw: 'rival' }]);
    const fast = await storeRun(home, spec, [point(1, 10)]);
    const hub = await startHub(['--no-agent', '--public'], { home });
    const page = await openPage(`${hub.url}/race?run=${fast}&against=${slow.slice(0, 8)}`, /status of 404/);
    await page.getByText('B is faster than A').waitFor();
    expect(await page.getByRole('button', { name: 'Pin' }).count()).toBe(0);
    await page.goto(`/race?run=${fast}&against=${longer}`);
    await page.getByText(/Nothing is comparable.*500/).waitFor();
    await page.goto(`/race?run=${fast}&against=${rival}`);
    await page.getByLabel('Compare across models').click();
    await page.getByText('B is slower than A').waitFor();
    await page.goto(`/race?run=${fast}&against=gone`);
    await page.getByRole('link', { name: 'Stop comparing with it' }).click();
    await page.waitForURL(`/race?run=${fast}`);
  });
});
