import fc from 'fast-check';
import { expect, test } from 'vitest';
import { traceOf } from './trace.ts';

const ALL = { from: 0, to: 10_000 };
const readings = (pairs: [number, number | null][]) => pairs.map(([at, value]) => ({ at, value }));
const spreadOf = (pairs: [number, number | null][], window = ALL) =>
  traceOf(readings(pairs), window, 100)?.summary?.spread;
const watts = fc.array(fc.integer({ min: 0, max: 1400 }), { minLength: 3, maxLength: 120, size: 'max' });

test('the mean and the energy are over real time, and percentiles are of the samples', () => {
  expect(
    spreadOf([
      [0, 100],
      [1, 100],
      [2, 100],
      [5, 300],
    ]),
  ).toMatchObject({ integral: 800, seconds: 5, mean: 160, median: 100, min: 100 });
});

test('a missing reading is neither zero nor bridged', () => {
  expect(
    spreadOf([
      [0, 100],
      [1, 100],
      [2, null],
      [3, 300],
      [4, 300],
    ]),
  ).toMatchObject({ integral: 400, seconds: 2, min: 100 });
  expect(traceOf(readings([[0, null]]), ALL, 100)).toBeUndefined();
});

test('one sample has no energy, and a window between samples has no figures', () => {
  expect(spreadOf([[3, 250]])).toMatchObject({ integral: null, mean: 250 });
  expect(
    traceOf(
      readings([
        [0, 1],
        [1, 1],
      ]),
      { from: 0.2, to: 0.8 },
      100,
    ),
  ).toMatchObject({ lines: [], summary: null });
});

test('a pause adds no energy, however long it is', () => {
  fc.assert(
    fc.property(watts, fc.integer({ min: 4, max: 5000 }), (values, pause) => {
      const first = values.map((value, at): [number, number] => [at, value]);
      const both = [...first, ...first.map(([at, value]): [number, number] => [at + values.length + pause, value])];
      expect(spreadOf(both)?.integral).toBe(2 * (spreadOf(first)?.integral as number));
      expect(traceOf(readings(both), ALL, 100)?.lines).toHaveLength(2);
    }),
  );
});

test('two windows that meet at a sample add up to the whole', () => {
  fc.assert(
    fc.property(watts, fc.nat(), (values, seed) => {
      const pairs = values.map((value, at): [number, number] => [at, value]);
      const cut = 1 + (seed % (values.length - 2));
      const [a, b] = [
        { from: 0, to: cut },
        { from: cut, to: ALL.to },
      ].map((window) => spreadOf(pairs, window)?.integral);
      expect((a as number) + (b as number)).toBe(spreadOf(pairs)?.integral);
    }),
  );
});

test('thinning keeps the highest and the lowest, invents nothing and changes no figure', () => {
  fc.assert(
    fc.property(watts, (values) => {
      const [all, window] = [values.map((value, at) => ({ at, value })), { from: 0, to: values.length - 1 }];
      const thin = traceOf(all, window, 20);
      const points = thin?.lines.flat() ?? [];
      expect(points.length).toBeLessThanOrEqual(24);
      expect(points.map(([, value]) => value)).toEqual(
        expect.arrayContaining([Math.min(...values), Math.max(...values)]),
      );
      expect(points.every(([at, value]) => values[at] === value)).toBe(true);
      expect(thin?.summary).toEqual(traceOf(all, window, 1000)?.summary);
    }),
  );
});

test('samples that are the peaks of several give only a peak, and their longer steps are no gaps', () => {
  const all = [
    ...[0, 8, 16].map((at) => ({ at, value: 400, merged: 8 })),
    ...[24, 25, 26, 27].map((at) => ({ at, value: 100 })),
  ];
  expect(traceOf(all, ALL, 100)).toMatchObject({ lines: [{ length: 7 }], summary: { peak: 400, spread: null } });
  expect(traceOf(all, { from: 24, to: 27 }, 100)?.summary?.spread?.integral).toBe(300);
});
