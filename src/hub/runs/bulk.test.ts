import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Bulk, bulkOf } from './bulk.ts';

function countedIn(value: unknown): Bulk {
  if (typeof value !== 'object' || value === null) return { parts: 0, commas: 0 };
  const inner = Object.values(value).map(countedIn);
  const own = { parts: 1 + (Array.isArray(value) ? 0 : inner.length), commas: Math.max(0, inner.length - 1) };
  return inner.reduce((sum, one) => ({ parts: sum.parts + one.parts, commas: sum.commas + one.commas }), own);
}

test('counts what parsing would build, whatever its texts hold', () => {
  const text = fc.string({ unit: fc.constantFrom(...'"\\,:[]{}a\n') });
  fc.assert(
    fc.property(fc.jsonValue(), fc.dictionary(text, fc.array(text)), (...value) => {
      expect(bulkOf(JSON.stringify(value))).toEqual(countedIn(value));
    }),
  );
});
