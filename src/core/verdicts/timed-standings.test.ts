import fc from 'fast-check';
import { expect, test } from 'vitest';
import { timedFigures } from '../../measure/timed.ts';
import type { Result } from '../result.ts';
import { formatElapsed, rankTimed } from './timed-standings.ts';

function laneOf(lane: number, times: number[], ...codes: string[]) {
  const flags = codes.map((code) => ({ code, message: '' }));
  const known = { kind: 'image', status: 'ok', lane, setup: {}, details: {}, flags };
  return { ...timedFigures(times, { images_per_min: 60 }), ...known } as unknown as Result;
}

const verdictOf = (...results: Result[]) => rankTimed(results, ['a', 'b']).verdict.join();

test('a rate is the work over the median time, and its interval holds it', () => {
  const property = fc.property(fc.array(fc.integer({ min: 1, max: 1e6 }), { minLength: 2 }), (times) => {
    const { metrics, intervals } = timedFigures(times, { rate: 25 });
    const { rate = 0, elapsed_ms = 0 } = metrics;
    expect(2 * times.filter((ms) => ms < elapsed_ms).length).toBeLessThanOrEqual(times.length);
    expect(2 * times.filter((ms) => ms > elapsed_ms).length).toBeLessThanOrEqual(times.length);
    expect((rate * elapsed_ms) / 1000).toBeCloseTo(25);
    expect(intervals.rate?.low).toBeLessThanOrEqual(rate);
    expect(intervals.rate?.high).toBeGreaterThanOrEqual(rate);
    expect(((intervals.rate?.low ?? 0) * (intervals.elapsed_ms?.high ?? 0)) / 1000).toBeCloseTo(25);
  });
  fc.assert(property, { seed: 8 });
});

test.each([2, 3, 5, 10])('over %i noisy repeats, an interval holds the true median about 95 times in 100', (count) => {
  const draws = fc.sample(fc.noBias(fc.integer({ min: 1, max: 999_999 })), { seed: 8, numRuns: 2000 * count });
  // Log-logistic about a median of 1,000 ms, so that a stall reaches further than good luck does.
  const times = draws.map((draw) => 1000 * (draw / (1e6 - draw)) ** 0.2);
  const covered = Array.from({ length: 2000 }, (_, run) => {
    const { low = 0, high = 0 } =
      timedFigures(times.slice(run * count, (run + 1) * count), { rate: 1 }).intervals.rate ?? {};
    return low <= 1 && high >= 1;
  });
  expect(covered.filter(Boolean).length / 2000).toBeGreaterThan(0.935);
});

test('a wide interval is written by its ends, and does not hide a far wider lead', () => {
  const stalled = laneOf(0, [20_000, 21_000, 45_000]);
  expect(verdictOf(stalled)).toMatch(/^a: 2\.86 \(0\.\d\d–1\d\.\d\d\) images\/min/);
  expect(verdictOf(stalled, laneOf(1, [209, 210, 211]))).toMatch(/^b is 100 \(2\d–4\d\d\) times as fast as a/);
});

test('a verdict claims no more than the repeats show', () => {
  const [slow, fast] = [
    [1990, 2000, 2010],
    [995, 1000, 1005],
  ] as [number[], number[]];
  expect(verdictOf(laneOf(0, slow), laneOf(1, fast))).toMatch(
    /^b is 2.00 ± 0.0\d times as fast as a \(95% interval\).$/,
  );
  expect(verdictOf(laneOf(0, slow), laneOf(1, [1985, 1995, 2005]))).toMatch(/^Too close to call/);
  expect(verdictOf(laneOf(0, [2000]), { ...laneOf(1, fast), status: 'failed' })).toBe(
    'a: 30.0 images/min (one repeat, so the uncertainty is unknown).',
  );
});

test('a verdict says what may alone explain a lead', () => {
  expect(verdictOf(laneOf(0, [100]), laneOf(1, [8000], 'cpu_fallback'))).toMatch(/, but b fell back to its CPU.$/);
  const cached = laneOf(0, [100, 101], 'cache_hit');
  expect(verdictOf(cached, laneOf(1, [8000]))).toMatch(/, but a was answered from its cache.$/);
  expect(verdictOf(cached, laneOf(1, [100, 102]))).toMatch(/^Too close.*, but a was answered from its cache.$/);
  expect(verdictOf(cached)).toMatch(/, but it was answered from its cache.$/);
  expect(verdictOf(laneOf(0, [8000], 'cpu_fallback'))).toMatch(/, but it fell back to its CPU.$/);
});

test('a time and its margin share a unit', () => {
  expect(formatElapsed({ value: 2310, margin: 31 })).toBe('2.31 ± 0.04 s');
  expect(formatElapsed({ value: 312, margin: null })).toBe('312 ms');
});
