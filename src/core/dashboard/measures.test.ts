import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200 } from '../../../test/support/curves-by-hand.ts';
import { imported } from '../../../test/support/inferencex.ts';
import { findPart } from '../../../test/support/parts.ts';
import { aResult } from '../../../test/support/records.ts';
import { namesOf } from '../../services/dashboard/catalog.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { withChanges } from '../registry/change.ts';
import { Registry } from '../registry/registry.ts';
import { resolveResult } from '../registry/resolve.ts';
import { TIERS } from '../registry/tiers.ts';
import type { Result } from '../result.ts';
import { collect } from './collect.ts';
import type { Point, Series } from './curves.ts';
import { formatMeasure, type Measure, measured, measureOf, unitOf, X_MEASURES, Y_MEASURES } from './measures.ts';
import { rateOf, type Terms } from './rates.ts';

const data = findPart('data');
const measureCalled = (key: string) => measureOf(key, [...X_MEASURES, ...Y_MEASURES]) as Measure;

function figure(key: string, series: Series, point: Point, terms: Partial<Terms> = {}, names = aQuestion().names) {
  return measured(measureCalled(key), point, rateOf(series, point.figures, aQuestion({}, terms).terms, names), series);
}

function charted(key: string, result: Result, registry: Registry, terms: Partial<Terms>) {
  const { series, points } = collect([result], registry);
  return figure(key, series[0] as Series, points[0] as Point, terms, namesOf(registry));
}

const PRINTED = {
  cost_total: 'usd_per_mtok_total',
  cost_input: 'usd_per_mtok_input',
  cost_output: 'usd_per_mtok_output',
  per_mw_total: 'tok_s_per_mw',
  energy_total: 'j_per_token',
};

it('charts the costs that `pitwall results` prints, and none where that prints none', () => {
  const changed = withChanges(shippedRegistry(), [
    { kind: 'gpu', key: 'box', entry: { prices: { '2026-08': { hyperscaler: 0.36, kw: 0.5 } } } },
    { kind: 'gpu', key: 'rtx5090', entry: { prices: { '2026-08': { rental: 0.7 }, '2026-04': { kw: 0.8 } } } },
  ]);
  const some = (max: number) => fc.integer({ min: 1, max });
  const cases = fc.record({
    hardware_raw: fc.constantFrom('h200', 'gb200', 'rtx5090', 'box', 'mystery', 'constructor', null),
    gpus: fc.constantFrom(null, 0, 1, 8),
    flag: fc.constantFrom(null, null, null, 'mixed_hardware', 'cpu_fallback'),
    input: some(1e5),
    output: some(1e4),
    metered: fc.option(some(900)),
    paid: fc.option(
      fc.record({
        ...{ price_usd: fc.constantFrom(0, 3999), lifetime_years: some(5), utilization: fc.constantFrom(0.2, 1) },
        ...{ usd_per_kwh: fc.constantFrom(0, 0.15), power_w: fc.option(some(900), { freq: 2 }) },
      }),
      { freq: 2 },
    ),
    choice: fc.record({ prices: fc.constantFrom('2026-04', '2026-08'), tier: fc.constantFrom(...TIERS) }),
  });
  const seen = new Set<string>();
  fc.assert(
    fc.property(cases, ({ hardware_raw, gpus, flag, input, output, metered, paid, choice }) => {
      const registry = new Registry(changed.shipped, changed.own, new Map(paid ? [['machine-1', paid]] : []));
      const metrics = {
        ...{ total_token_throughput: input + output, output_throughput: output },
        ...(metered && { mean_power_w: metered }),
        ...(gpus && { tput_per_gpu: (input + output) / gpus }),
        ...(gpus && { input_tput_per_gpu: input / gpus, output_tput_per_gpu: output / gpus }),
      };
      const raw = aResult({ hardware_raw, gpus, metrics, flags: flag ? [{ code: flag, message: '' }] : [] });
      const result = resolveResult(raw, registry, undefined, choice);
      seen.add(`${result.pricing?.prices === 'own' ? 'owned' : result.pricing && 'listed'} ${result.pricing?.per}`);
      for (const [key, name] of Object.entries(PRINTED)) {
        const [ours, printed] = [charted(key, result, registry, choice), result.metrics[name]];
        expect(ours && ours / Number(printed)).toEqual(printed && expect.closeTo(1, 12));
      }
    }),
    { numRuns: 600 },
  );
  expect([...seen].sort()).toEqual(['listed gpu', 'listed machine', 'owned machine', 'undefined undefined']);
});

it.skipIf(!data)("gives the costs that were worked out for InferenceX's rows, over all their GPUs", async () => {
  const read = (file: string) => JSON.parse(readFileSync(join(`${data}`, 'inferencex', file), 'utf8'));
  const rows = read('expected.json').cost;
  expect(rows).toHaveLength(3);
  for (const row of rows) {
    const [result] = await (await imported({ 'rows.json': [read(row.file)[row.index]] })).results();
    const of = (key: string) => charted(key, result as Result, shippedRegistry(), { prices: '2026-04' });
    expect(of('cost_total')).toBeCloseTo(row.usd_per_m_total, 10);
    expect(of('cost_output')).toBeCloseTo(row.usd_per_m_output_all_gpus, 10);
    expect(of('per_mw_total')).toBeCloseTo(row.tok_s_per_mw, 5);
    expect(of('energy_total')).toBeCloseTo(row.j_per_total_token, 10);
    expect(of('tput_deployment')).toBeCloseTo(row.tput_per_gpu * row.true_gpus, 5);
  }
});

it("takes the user's price and power first, each apart from the other, and says where a price is from", () => {
  const rate = (series: Series, { figures }: Point, terms: Partial<Terms>) => {
    const question = aQuestion({}, terms);
    return rateOf(series, figures, question.terms, question.names);
  };
  const [point, own] = [aPoint(50, 100), anOwnPoint(50, 100)];
  const usd = new Map(Object.entries({ h200: 3, box: 1 }));
  expect(rate(H200, point, { tier: 'rental' })).toEqual({ usd_per_hour: 2.05, kw: 1.37, basis: 'rental' });
  expect(rate(H200, point, { usd })).toEqual({ usd_per_hour: 3, kw: 1.37, basis: 'entered' });
  expect(rate(H200, point, { kw: usd })).toEqual({ usd_per_hour: 1.22, kw: 3, basis: 'hyperscaler' });
  expect(rate(H200, point, { prices: 'constructor' })).toEqual({ basis: null });
  expect(rate(BOX, own, { tier: 'rental' })).toMatchObject({ kw: 0.5, basis: 'owned' });
  expect(rate(BOX, own, { usd })).toEqual({ usd_per_hour: 1, kw: 0.5, basis: 'entered' });
});

it('has no value for what is missing, on any axis', () => {
  const bare = { ...aPoint(50, 100), figures: {} };
  for (const { key } of [...X_MEASURES, ...Y_MEASURES]) expect(figure(key, H200, bare)).toBeUndefined();
  expect(figure('cost_total', H200, aPoint(50, 0))).toBeUndefined();
  expect(figure('tput_deployment', H200, aPoint(50, 100, { gpus: null }))).toBeUndefined();
  expect(figure('cache_hit', H200, aPoint(50, 100, { figures: { server_gpu_cache_hit_rate: 0 } }))).toBe(0);
});

it('gives latencies in seconds, units by what series count, and three significant figures', () => {
  expect(figure('median_ttft', H200, aPoint(50, 100))).toBe(0.5);
  expect([[H200], [BOX], [H200, BOX]].map((series) => unitOf(measureCalled('tput_total'), series))).toEqual([
    'tok/s per GPU',
    'tok/s per machine',
    'tok/s per GPU or machine',
  ]);
  expect([0.000_412_34, 2, 99.96, 14_951.9].map(formatMeasure)).toEqual(['0.000412', '2.00', '100', '14,952']);
});
