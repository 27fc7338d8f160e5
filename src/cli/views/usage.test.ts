import { text } from 'node:stream/consumers';
import { expect, it } from 'vitest';
import { aResult, resolved } from '../../../test/support/records.ts';
import { resultsCsv } from '../../core/csv.ts';
import { usageReport } from './usage.ts';

const metered = resolved(
  aResult({
    concurrency: 64,
    metered: { energy: 'gpu', memory: 'vram', gpus: [0] },
    metrics: { measured_j_per_token: 0.004_321, mean_power_w: 312, peak_memory_bytes: 20 * 2 ** 30 },
  }),
);

it('says what was metered beside each figure, however small', async () => {
  expect(usageReport([metered], ['A'])[1]).toMatch(/^64 users +0\.00432 J \(GPU\) +312 W +20\.0 GiB \(VRAM\)$/);
  expect(await text(resultsCsv(() => [metered]))).toMatch(/,metered_energy,metered_memory\b.*\n.*,gpu,vram\b/);
});

it("shows an owner's cost but not a price set's, and nothing where nothing is known", () => {
  const priced = (prices: string) => ({
    ...resolved(aResult({ metrics: { usd_per_mtok_total: 0.25 } })),
    pricing: { prices, tier: '', per: 'machine' as const, usd_per_hour: 1, kw: null },
  });
  expect(usageReport([priced('own')], ['A'])[1]).toContain('$0.25');
  expect(usageReport([priced('2026-01')], ['A'])).toEqual([]);
});
