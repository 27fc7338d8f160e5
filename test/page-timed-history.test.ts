import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { openStore } from '../src/store/open.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';
import { aCompute, anImage, benchRaceCompute, storeTimed } from './support/timed-runs.ts';

test.skipIf(!chromiumPath)('compute and image races each have a baseline, on the page and for compare', async () => {
  const home = tempFolder();
  const store = await openStore(home);
  const counted = await storeTimed(store, aCompute());
  const slower = await storeTimed(store, aCompute(), { ms: 2000 });
  const drawn = await storeTimed(store, anImage(), { ms: 2000 });
  const faster = await storeTimed(store, anImage(), { details: { torch: '2.10.0' }, metrics: { image_ms: 980 } });
  await store.destroy();
  const hub = await startHub(['--public'], { home });
  const page = await openPage(hub.signInUrl);
  const rows = page.getByRole('list', { name: 'Runs' }).getByRole('listitem');

  await hub.api(`/api/runs/${counted.id}/baseline`, 'PUT');
  await page.goto('/history?kind=image');
  await rows.last().getByRole('button', { name: 'Actions for the image race' }).click();
  await page.getByRole('menuitem', { name: 'Pin as baseline' }).click();
  await textOf(rows.first()).toMatch(/baseline: faster · images\/min \+100\.0%.* 60\.0 ± .* images\/min/s);
  // The median image, as on the run's page, and not the median repeat's share.
  await textOf(rows.first()).toMatch(/980 ms per image/);
  await page.getByRole('navigation', { name: 'Kind of run' }).getByRole('link', { name: 'Compute' }).click();
  await textOf(rows.first()).toMatch(/baseline: slower · primes\/s -50\.0%.* 25\.4 ± .* million\sprimes\/s/s);
  await expectUsable(page);
  await page.goto(`/image?run=${faster.id}`);
  await textOf(page.getByRole('main')).toMatch(/B is faster than A.*torch 2\.9\.0\+cu130 → 2\.10\.0/s);

  const saved = join(home, 'saved.json');
  writeFileSync(saved, JSON.stringify(benchRaceCompute('20260301-120000_0a1b2c', 41_500)));
  expect((await pitwall(['import', saved], { home })).status).toBe(0);
  await page.goto('/history?kind=imported');
  await rows.getByText('bench-race compute').click();
  await textOf(page.getByRole('row').last()).toMatch(/box.*sieve to 10⁹.*50,847,534.*1,225,242.*41\.5\ss/s);
  await expectUsable(page);

  // A visitor, with no token.
  const pinned = await (await fetch(`${hub.url}/api/baselines`)).json();
  expect(pinned).toEqual({ race: null, sweep: null, compute: counted.id, image: drawn.id });
  const file = join(home, 'slower.json');
  writeFileSync(file, await (await fetch(`${hub.url}/api/runs/${slower.id}/export`)).text());
  const compared = await pitwall(['compare', 'baseline', file, '--markdown'], { home });
  expect([compared.status, compared.stdout]).toEqual([3, expect.stringContaining('time to count +100.0%')]);
});
