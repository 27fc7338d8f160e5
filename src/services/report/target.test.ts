import { expect, it } from 'vitest';
import { anOwnPoint, aPoint, aQuestion, BOX, H200 } from '../../../test/support/curves-by-hand.ts';
import { atTarget } from '../../core/dashboard/along.ts';
import type { Point, Series } from '../../core/dashboard/curves.ts';
import type { DrawnCurve } from './panels.ts';
import { type Standing, targetVerdicts } from './target.ts';

const standing = (label: string, series: Series, point: Point): Standing => ({
  curve: { label, series, points: [point] } as DrawnCurve,
  found: atTarget([point], 50, 'median_intvty'),
});

it("gives the user's own cost once, wherever it ranks", () => {
  const published = [standing('A', H200, aPoint(50, 400)), standing('B', H200, aPoint(50, 200))];
  const withOwn = (output: number): string[] =>
    targetVerdicts([...published, standing('Box', BOX, anOwnPoint(50, output))], 50, 'median_intvty', aQuestion());
  // $0.374 an hour, for 200 tok/s and for 400.
  expect(withOwn(40)).toEqual([expect.stringContaining('Next is B'), 'Box costs $0.519 per million tokens.']);
  expect(withOwn(80)).toEqual([expect.stringContaining('Next is Box, at $0.260.')]);
});
