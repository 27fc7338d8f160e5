import { expect, test } from 'vitest';
import { countFault } from '../../core/compute/counts.ts';
import type { RawResult, Result } from '../../core/result.ts';
import { rankTimed } from '../../core/verdicts/timed-standings.ts';
import { timedFigures } from '../../measure/timed.ts';
import { recounted } from './counts.ts';

/** The first is the fastest. */
function race(n: number, ...counts: number[]) {
  return counts.map((primes, lane) => {
    const figures = timedFigures([100 * (lane + 1)], { primes_per_s: primes });
    const known = { kind: 'compute', status: 'ok', error: null, machine: 'abc'[lane], setup: { n }, details: {} };
    return { ...known, lane, ...figures, metrics: { ...figures.metrics, primes } } as unknown as Result;
  });
}

const outcomes = (results: RawResult[]) => results.map(({ lane, status, details }) => [lane, status, details.checked]);

test('a count is held to the known one, and to its own earlier repeats', () => {
  expect(countFault(100, 25, 25)).toBeNull();
  expect(countFault(100, 24)).toContain('counted 24 primes up to 100, and there are 25');
  expect(countFault(101, 26, 27)).toContain('after 27 the time before');
});

test('machines that agree confirm each other, once, and one alone confirms nothing', () => {
  const confirmed = recounted(race(101, 26, 26));
  expect(outcomes(confirmed)).toEqual([
    [0, 'ok', 'machines'],
    [1, 'ok', 'machines'],
  ]);
  expect(recounted(confirmed)).toEqual([]);
  expect(recounted(race(101, 26))).toEqual([]);
});

test('one that is outvoted fails and loses its figures, and leads no ranking meanwhile', () => {
  const results = race(101, 27, 26, 26);
  expect(recounted(results)[0]).toMatchObject({ status: 'failed', error: expect.stringContaining('b counted 26') });
  expect(recounted(results)[0]?.metrics).toEqual({ completed: 0, failed: 1 });
  const { standings, verdict } = rankTimed(results, ['a', 'b', 'c']);
  expect(standings.map(({ name, rank }) => [name, rank])).toEqual([
    ['b', 1],
    ['c', 2],
    ['a', null],
  ]);
  expect(verdict[0]).toMatch(/^b was 1.50 times as fast as c/);
});

test('a tie fails both, and they keep their say over a late result', () => {
  const results = race(101, 27, 26, 28);
  const failed = recounted(results.slice(0, 2));
  expect(outcomes(failed)).toEqual([
    [0, 'failed', null],
    [1, 'failed', null],
  ]);
  expect(outcomes(recounted([...failed, ...results.slice(2)]))).toEqual([[2, 'failed', null]]);
});

test('a known count outweighs any majority', () => {
  expect(outcomes(recounted(race(100, 24, 24, 25)))).toEqual([
    [0, 'failed', null],
    [1, 'failed', null],
    [2, 'ok', 'known'],
  ]);
});
