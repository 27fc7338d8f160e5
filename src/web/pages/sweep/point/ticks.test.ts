import fc from 'fast-check';
import { expect, it } from 'vitest';
import { logTicks } from '../../../../core/ticks.ts';
import { formatTick } from './ticks.ts';

it('labels any range with two to eight ticks that read differently', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e8 }), fc.integer({ min: -16, max: 4 }), (microseconds, spread) => {
      const from = microseconds / 1000;
      const to = from * 2 ** (2 ** spread);
      const labels = logTicks(from, to).map((tick) => formatTick(tick, to));
      expect(labels.length).toBeGreaterThanOrEqual(2);
      expect(labels.length).toBeLessThanOrEqual(8);
      expect(new Set(labels).size).toBe(labels.length);
    }),
  );
});

it('picks round values', () => {
  expect(logTicks(100.1, 100.9).map((tick) => formatTick(tick, 100.9))).toEqual(
    ['100.2', '100.4', '100.6', '100.8'].map((value) => `${value} ms`),
  );
  expect(logTicks(0.5, 4000).map((tick) => formatTick(tick, 4000))).toEqual(['1 ms', '10 ms', '0.1 s', '1 s']);
});
