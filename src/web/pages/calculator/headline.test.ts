import { expect, test } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200 } from '../../../../test/support/curves-by-hand.ts';
import type { Member } from '../../dashboard/cast.ts';
import type { Field } from '../../dashboard/field.ts';
import type { View } from '../../dashboard/view.ts';
import { askedOf } from './asked.ts';
import { headlineOf } from './headline.ts';
import { reckon } from './reckoning.ts';

function answer(view: View, ownSpeed: number): string {
  const { names, terms } = aQuestion();
  const curves = {
    series: [H200, BOX],
    points: [aPoint(20, 200), aPoint(50, 100), anOwnPoint(ownSpeed, 40)],
    runs: [],
  };
  const field = { names, terms, curves, choice: { slice: H200 } } as unknown as Field;
  const cast = curves.series.map((series) => ({ series, label: series.key }) as Member);
  return headlineOf(reckon(field, cast, askedOf(view, field)));
}

test('opens at a speed that the user’s machine reaches, beside faster hardware', () => {
  // $1.22 an hour for 1,000 tok/s, and $0.374 for 200.
  expect(answer({}, 24)).toBe(
    'At 20 tok/s per user, a million tokens cost $0.339 on H200 and $0.519 on box (50% busy, at 24.0 tok/s).',
  );
  expect(answer({}, 80)).toMatch(/^At 50 tok\/s per user/);
});

test('says so when the user’s machine misses the target', () => {
  expect(answer({ target: '50' }, 24)).toBe(
    'At 50 tok/s per user, a million tokens cost $0.678 on H200. Yours is too slow: box reached 24.0 tok/s.',
  );
});
