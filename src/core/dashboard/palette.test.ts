import { differenceEuclidean, wcagContrast } from 'culori';
import { expect, test } from 'vitest';
import { NAMES } from '../../../test/support/trends.ts';
import { shadeOf } from '../colors.ts';
import { hardwareColor, shapeOf } from './palette.ts';

const PUBLISHED = 'vr200 gb300 gb200 b300 b200 h200 h100 rtx6000pro mi355x mi325x mi300x'.split(' ');

test.each([
  ['light', '#ffffff'],
  ['dark', '#15161a'],
] as const)(
  "when %s, each published GPU shows on the panel, in a colour that is no other's and no machine's",
  (theme, panel) => {
    const colors = PUBLISHED.map((gpu) => hardwareColor(gpu, NAMES, theme));
    const machines = [148, 20].flatMap((hue) => [0, 1, 2].map((step) => shadeOf(hue, step, theme)));
    const nearest = (color: string, others: string[]) =>
      Math.min(...others.map((other) => differenceEuclidean('oklab')(color, other)));
    for (const [at, color] of colors.entries()) {
      expect(wcagContrast(color, panel), color).toBeGreaterThan(3);
      expect(nearest(color, colors.slice(0, at)), color).toBeGreaterThan(0.06);
      expect(nearest(color, machines), color).toBeGreaterThan(0.025);
    }
  },
);

test("an unknown precision has one marker in the picker and on the chart, and it is not FP4's", () => {
  expect(shapeOf(null, NAMES)).toBe(shapeOf('unknown', NAMES));
  expect(shapeOf(null, NAMES)).not.toBe(shapeOf('fp4', NAMES));
});
