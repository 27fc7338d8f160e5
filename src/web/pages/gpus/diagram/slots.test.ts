import fc from 'fast-check';
import { expect, test } from 'vitest';
import { isOnRail, rowOf } from './slots.ts';

test('any number of things fits a row, which shows the first and the last', () => {
  const counts = fc.oneof(fc.integer({ min: 1, max: 80 }), fc.maxSafeNat().filter(Boolean));
  fc.assert(
    fc.property(counts, fc.integer({ min: 320, max: 1200 }), (count, width) => {
      const { slots, pitch } = rowOf(count, 0, width, 20, 72);
      expect(pitch).toBeGreaterThanOrEqual(20);
      expect(slots.every(({ x }) => x - pitch / 2 > 0 && x + pitch / 2 < width)).toBe(true);
      expect([slots[0]?.index, slots.at(-1)?.index]).toEqual([0, count - 1]);
      expect(slots.filter(({ index }) => index === null)).toHaveLength(slots.length < count ? 1 : 0);
    }),
  );
});

test('every GPU has a rail, and every rail a GPU', () => {
  const few = fc.integer({ min: 1, max: 20 });
  const upTo = (length: number) => Array.from({ length }, (_, index) => index);
  fc.assert(
    fc.property(few, few, (gpus, rails) => {
      expect(upTo(gpus).every((gpu) => upTo(rails).some((rail) => isOnRail(gpu, rail, gpus, rails)))).toBe(true);
      expect(upTo(rails).every((rail) => upTo(gpus).some((gpu) => isOnRail(gpu, rail, gpus, rails)))).toBe(true);
    }),
  );
});
