import { expect, test } from 'vitest';
import { aResult } from '../../../test/support/records.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { resolveResult } from '../registry/resolve.ts';
import type { Change, ComparedPoint } from './comparison.ts';
import { deltasOf } from './deltas.ts';

const registry = await shippedRegistry();
const raced = (median_e2el_ms: number, mean_output_tokens: number) =>
  resolveResult(aResult({ kind: 'race', metrics: { median_e2el_ms, mean_output_tokens } }), registry);
const pointWith = (changes: Record<string, number>) =>
  ({
    changes: Object.entries(changes).map(([metric, change_pct]) => ({ metric, change_pct }) as Change),
  }) as ComparedPoint;

test('half the time for a token is twice the speed', () => {
  const point = pointWith({ median_ttft_ms: 10, median_tpot_ms: -50 });
  expect(deltasOf(point, raced(2000, 128), raced(1500, 128))).toEqual([
    { label: 'TTFT', change_pct: 10 },
    { label: 'tok/s', change_pct: 100 },
    { label: 'total time', change_pct: -25 },
  ]);
});

test('replies of different lengths have no change in total time', () => {
  const deltas = deltasOf(pointWith({ median_tpot_ms: 0 }), raced(2000, 128), raced(1000, 64));
  expect(deltas).toEqual([{ label: 'tok/s', change_pct: 0 }]);
});

test('results that could not be compared have none', () => {
  expect(deltasOf(pointWith({}), raced(2000, 128), raced(1000, 128))).toEqual([]);
});
