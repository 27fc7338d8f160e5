import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { sum } from '../../stats.ts';
import { countedOnce, type Stats } from './once.ts';
import { daysOf, extentOf, isWithin, rateOf, stepsOf } from './periods.ts';

const DAY = '2026-03-04';
const stats = (successes: number, total: number, fields: Partial<Stats> = {}): Stats => ({
  ...{ key: 'b200', name: 'b200', date: DAY, run_id: '1', format: 'artifact', from: 'run', successes, total },
  ...fields,
});
const api = (successes: number, total: number) => stats(successes, total, { from: 'api', format: 'api', run_id: null });
const counted = (...all: Stats[]) =>
  countedOnce(all)
    .counts.map(({ successes, total }) => `${successes}/${total}`)
    .join();

describe('counting each job once', () => {
  test("adds a run's clusters, a day's runs and the API's equal rows", () => {
    expect(counted(stats(1, 2, { name: 'b200-dgxc' }), stats(3, 4, { name: 'b200-nv' }))).toBe('4/6');
    expect(counted(stats(1, 2), stats(1, 2, { run_id: '2' }))).toBe('2/4');
    expect(counted(api(1, 2), api(1, 2))).toBe('2/4');
  });

  test("takes the API's day or the runs', whichever has more jobs", () => {
    expect(counted(api(5, 10), api(1, 2), stats(3, 10))).toBe('6/12');
    expect(counted(api(0, 0), stats(3, 10))).toBe('3/10');
  });

  test('takes one account of a run', () => {
    expect(
      counted(stats(4, 6, { format: 'dump' }), stats(1, 2, { name: 'b200-dgxc' }), stats(3, 4, { name: 'b200-nv' })),
    ).toBe('4/6');
    expect(counted(stats(1, 2), stats(3, 4))).toBe('3/4');
    expect(counted(stats(1, 2), stats(1, 2, { run_id: null, date: null }))).toBe('1/2');
  });

  test("leaves out an undated run that the API may hold, but never another repository's", () => {
    expect(countedOnce([api(5, 10), stats(3, 7, { date: null })])).toMatchObject({
      counts: [{ total: 10 }],
      repeated: 7,
    });
    expect(counted(stats(3, 7, { date: null }))).toBe('3/7');
    expect(counted(api(5, 10), stats(5, 10, { from: 'elsewhere' }))).toBe('10/20');
  });

  test("the API's rows of the same runs change nothing", () => {
    const run = fc.record({ successes: fc.nat(50), failures: fc.nat(50), date: fc.constantFrom(DAY, '2026-03-05') });
    fc.assert(
      fc.property(fc.array(run), (runs) => {
        const own = runs.map(({ successes, failures, date }, id) =>
          stats(successes, successes + failures, { date, run_id: `${id}` }),
        );
        const both = countedOnce([
          ...own,
          ...own.map(({ successes, total, date }) => ({ ...api(successes, total), date })),
        ]);
        expect(both.counts).toEqual(countedOnce(own).counts);
        expect(both.repeated).toBe(sum(own.map(({ total }) => total)));
      }),
    );
  });
});

describe('periods', () => {
  const extent = { from: '2025-01-10', to: DAY };

  test('count back from the last day that had a job, which is one of theirs', () => {
    expect(extentOf([stats(1, 1), stats(0, 0, { date: '2026-04-01' }), stats(1, 1, { date: null })])).toEqual({
      from: DAY,
      to: DAY,
    });
    expect(daysOf(extent, '3d')).toEqual({ from: '2026-03-02', to: DAY });
    expect(daysOf(extent, '7d', '2030-01-01')).toEqual({ from: '2026-02-26', to: DAY });
    expect(daysOf(extent, 'all', '1999-01-01')).toEqual({ from: '2025-01-10', to: '2025-01-10' });
  });

  test('0 of 0 is no rate', () => {
    expect([stats(0, 0), stats(0, 4)].map(rateOf)).toEqual([undefined, 0]);
  });

  test('every day is in exactly one of a few steps', () => {
    const day = fc.nat(4000).map((number) => new Date(Date.UTC(2020, 0, number)).toISOString().slice(0, 10));
    fc.assert(
      fc.property(day, day, day, (...three) => {
        const [from, date, to] = three.sort();
        const steps = stepsOf({ from, to });
        expect(steps.length).toBeLessThanOrEqual(92);
        expect([steps[0]?.from, steps.at(-1)?.to]).toEqual([from, to]);
        expect(steps.filter((step) => isWithin(stats(1, 1, { date }), step))).toHaveLength(1);
      }),
    );
  });
});
