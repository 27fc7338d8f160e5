import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Night, nights } from '../../../../test/support/trends.ts';
import type { Curves } from '../curves.ts';
import { type Measure, measureOf, Y_MEASURES } from '../measures.ts';
import { type TrendQuestion, trendOf } from './build.ts';

const measure = (key: string) => measureOf(key, Y_MEASURES) as Measure;
const NO_INTERVALS = { compare: () => null, intervalsOf: () => ({}) };
const trend = (curves: Curves, asked: Partial<TrendQuestion> = {}) =>
  trendOf(
    curves,
    { kind: 'sweep', by: 'date', measure: measure('tput_total'), threshold: 5, target: 50, ...asked },
    NO_INTERVALS,
  );
const verdicts = (...all: Night[]) => trend(nights(all)).drops.map(({ verdict }) => verdict);

const USUAL: Night = { 4: [75, 100], 64: [25, 900] };
const scaled = (night: Night, speed: number, throughput = speed): Night =>
  Object.fromEntries(Object.entries(night).map(([users, [x, y]]) => [users, [x * speed, y * throughput]]));

test('each run is read at the target, and one that does not span it is a gap', () => {
  const { steps, undated, drops } = trend(
    nights([USUAL, { 4: [75, 100] }, { 64: [25, 900] }, USUAL], [{}, {}, {}, { date: null }]),
  );
  expect(steps.map(({ gap, figures }) => gap ?? figures.tput_total)).toEqual([500, 'faster', 'too_slow']);
  expect([undated, drops]).toEqual([2, []]);
});

test('the same configurations, slower, are a regression against the last run that had a value', () => {
  const { drops, steps } = trend(nights([USUAL, { 4: [75, 100] }, scaled(USUAL, 1, 0.8)]));
  expect(drops).toMatchObject([
    { from: steps[0]?.id, to: steps[2]?.id, verdict: 'regression', change: expect.closeTo(-0.2) },
  ]);
  expect(verdicts(USUAL, scaled(USUAL, 1, 0.96), scaled(USUAL, 1.2))).toEqual([]);
});

test('a cost that rises is the regression, whatever the price', () => {
  const { drops } = trend(nights([USUAL, scaled(USUAL, 1, 0.8), USUAL]), { measure: measure('cost_total') });
  expect(drops).toMatchObject([{ verdict: 'regression', change: expect.closeTo(0.25) }]);
});

test('a point that was added or left out is no regression', () => {
  expect(verdicts(USUAL, { ...USUAL, 16: [50, 300] })).toEqual(['coverage']);
  expect(verdicts({ ...USUAL, 16: [50, 800] }, USUAL)).toEqual(['coverage']);
  expect(verdicts(USUAL, { 8: [60, 100], 32: [30, 200] })).toEqual(['coverage']);
  const [drop] = trend(nights([{ ...USUAL, 16: [50, 800] }, scaled(USUAL, 1, 0.8)])).drops;
  expect(drop).toMatchObject({
    verdict: 'regression',
    reason: expect.stringContaining('they share, the change is −20.0%'),
  });
});

test('a steep frontier that magnifies a small change is no regression', () => {
  const steep: Night = { 4: [52, 100], 64: [48, 900] };
  expect(verdicts(steep, scaled(steep, 0.98))).toEqual(['interpolation']);
});

test('losing the target is a regression, told once, if the point that had reached it slowed', () => {
  const { drops } = trend(nights([USUAL, scaled(USUAL, 0.5), scaled(USUAL, 0.5), USUAL]));
  expect(drops).toMatchObject([{ verdict: 'regression', change: null, reason: expect.stringContaining('50.0% less') }]);
});

test('by version, each has its newest run that reaches the target, in the order of releases', () => {
  const versions = ['s:v0.10', 's:v0.9', 's:v0.10', 's:v0.10', null].map((version) => ({ version }));
  const curves = nights([USUAL, USUAL, scaled(USUAL, 1, 0.5), { 4: [75, 100] }, USUAL], versions);
  const { steps, slots, drops, unversioned } = trend(curves, { by: 'version' });
  expect(steps.map(({ slot, date }) => `${slots[slot ?? -1]?.label} ${date}`)).toEqual([
    '0.9 2026-03-02',
    '0.10 2026-03-03',
  ]);
  expect([drops.length, unversioned]).toEqual([1, 2]);
});

test('runs of one day keep their order and their day', () => {
  const { steps } = trend(nights([USUAL, USUAL], [{}, { date: '2026-03-01' }]));
  expect(steps.map(({ time }) => new Date(time).toISOString().slice(0, 13))).toEqual([
    '2026-03-01T00',
    '2026-03-01T12',
  ]);
});

test('with no target, it takes one that the runs reach', () => {
  expect(trend(nights([USUAL]), { target: undefined }).target).toBe(50);
  expect(trend(nights([{ 1: [9, 9], 2: [7, 12] }]), { target: undefined }).target).toBe(7.94);
});

const figure = fc.double({ min: 1, max: 200, noNaN: true });
const night = fc.dictionary(fc.constantFrom('1', '4', '16', '64'), fc.tuple(figure, figure), { minKeys: 1 });

test('a value is always within what its own run measured', () => {
  fc.assert(
    fc.property(fc.array(night, { minLength: 1, maxLength: 6 }), (all) => {
      const { steps } = trend(nights(all));
      expect(new Set(steps.map(({ id }) => id)).size).toBe(all.length);
      for (const [at, { gap, figures }] of steps.entries()) {
        const measured = Object.values(all[at] ?? {}).map(([, y]) => y);
        if (gap) expect(figures).toEqual({});
        else
          expect(figures.tput_total).toSatisfy((y: number) => y >= Math.min(...measured) && y <= Math.max(...measured));
      }
    }),
  );
});

test('leaving points out of an unchanged curve is never a regression', () => {
  fc.assert(
    fc.property(night, fc.subarray(['1', '4', '16', '64']), (whole, dropped) => {
      const part = Object.fromEntries(Object.entries(whole).filter(([users]) => !dropped.includes(users)));
      expect(verdicts(whole, part, whole)).not.toContain('regression');
    }),
  );
});
