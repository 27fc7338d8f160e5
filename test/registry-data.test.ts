// Costs and frontiers of real results, against answers that were worked out apart from Pitwall.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { unknownNames } from '../src/services/propose/unknown.ts';
import { loadRegistry, storedNames } from '../src/store/registry.ts';
import { frontiersOf } from '../src/store/results.ts';
import { importer } from './support/importing.ts';
import { findPart } from './support/parts.ts';

const data = findPart('data');
const folder = join(data ?? '', 'inferencex');
const expected = () => JSON.parse(readFileSync(join(folder, 'expected.json'), 'utf8'));
const near = (value: number) => expect.toSatisfy((read: number) => Math.abs(read / value - 1) < 1e-9, `near ${value}`);

describe.skipIf(!data)("InferenceX's results", () => {
  it('have no name that the shipped registry lacks', async () => {
    const { store, run } = await importer();
    expect((await run(folder)).new).toBeGreaterThan(3000);
    const unknown = unknownNames(await storedNames(store), await loadRegistry(store));
    expect(unknown.map(({ name }) => name)).toEqual([]);
  });

  it('have the expected frontiers', async () => {
    for (const { file, filter, frontier } of expected().pareto) {
      const { store, run, results } = await importer();
      await run(join(folder, file));
      const { hw, hardware = hw, framework, precision, spec_method, isl, osl } = filter;
      const ids = (await frontiersOf(store, {})).ids();
      const found = (await results({ hardware, framework, precision }))
        .filter(
          (one) => ids.has(one.id) && (!isl || (one.spec_method === spec_method && one.isl === isl && one.osl === osl)),
        )
        .map(
          ({ concurrency, metrics }) => [metrics.median_intvty as number, metrics.tput_per_gpu, concurrency] as const,
        )
        .sort(([a], [b]) => a - b);
      const points: { median_intvty: number; tput_per_gpu: number; conc: number }[] = frontier;
      expect(found, file).toEqual(points.map((one) => [near(one.median_intvty), near(one.tput_per_gpu), one.conc]));
    }
  });

  it('have the expected costs, over all GPUs', async () => {
    const { run, results } = await importer();
    await run(join(folder, 'api-2026-06-14/benchmarks.json'));
    const all = await results({ prices: '2026-04' });
    for (const row of expected().cost) {
      expect(all.find(({ metrics }) => metrics.tput_per_gpu === row.tput_per_gpu)).toMatchObject({
        gpus: row.true_gpus,
        pricing: { usd_per_hour: row.usd_per_gpu_hour, kw: row.kw_per_gpu },
        metrics: {
          usd_per_mtok_total: near(row.usd_per_m_total),
          usd_per_mtok_output: near(row.usd_per_m_output_all_gpus),
          tok_s_per_mw: near(row.tok_s_per_mw),
          j_per_token: near(row.j_per_total_token),
        },
      });
    }
  });
});
