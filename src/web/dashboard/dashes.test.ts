import fc from 'fast-check';
import { expect, it } from 'vitest';
import { DASH_COUNT, dashesOf } from '../../core/strokes.ts';
import type { Member } from './cast.ts';
import { withOwnDashes } from './dashes.ts';

it('gives any few of many series a dash each', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(60), { maxLength: DASH_COUNT }), (places) => {
      const members = places.map((at) => ({ look: { dashes: dashesOf(at) } }) as Member);
      expect(new Set(withOwnDashes(members).map(({ look }) => look.dashes.join())).size).toBe(places.length);
    }),
  );
});
