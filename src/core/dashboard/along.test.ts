import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { aPoint } from '../../../test/support/curves-by-hand.ts';
import { atTarget, frontierOf, interpolate } from './along.ts';

const between = (min: number, max: number) => fc.double({ min, max, noNaN: true });
const share = fc.integer({ min: 0, max: 1000 }).map((step) => step / 1000);
const xs = fc.uniqueArray(fc.integer({ min: 1, max: 300 }), { minLength: 2, maxLength: 9 });
const knots = xs
  .chain((all) => fc.tuple(...all.map((x) => fc.record({ x: fc.constant(x), y: between(1, 1e4) }))))
  .map((all) => all.toSorted((a, b) => a.x - b.x));
const pairsOf = <T>(all: T[]) => all.slice(1).map((b, at) => [all[at] as T, b] as const);

it('keeps on a frontier what a pairwise check keeps, whichever way is better', () => {
  // Few values, so that ties are common.
  const item = fc.record({ x: fc.nat(6), y: fc.nat(6) });
  const better = fc.constantFrom('higher', 'lower');
  fc.assert(
    fc.property(fc.array(item, { maxLength: 25 }), better, better, (items, xBetter, yBetter) => {
      const gain = (way: string, a: number, b: number) => (way === 'higher' ? a - b : b - a);
      const isBeaten = (one: { x: number; y: number }) =>
        items.some((other) => {
          const gains = [gain(xBetter, other.x, one.x), gain(yBetter, other.y, one.y)];
          return Math.min(...gains) >= 0 && Math.max(...gains) > 0;
        });
      const kept = items.filter((one) => !isBeaten(one)).sort((a, b) => a.x - b.x);
      expect(frontierOf(items, xBetter, yBetter)).toEqual(kept);
    }),
  );
});

describe("Steffen's interpolation", () => {
  it('passes through each knot, and gives nothing beyond them', () => {
    fc.assert(
      fc.property(knots, between(1e-9, 100), (all, beyond) => {
        for (const { x, y } of all) expect(interpolate(all, x)).toBe(y);
        const outside = [Number(all[0]?.x) - beyond, Number(all.at(-1)?.x) + beyond, Number.NaN];
        for (const x of outside) expect(interpolate(all, x)).toBeUndefined();
      }),
    );
    expect(interpolate([], 1)).toBeUndefined();
  });

  it('is monotone between each two knots, and meets them without a kink', () => {
    fc.assert(
      fc.property(knots, share, share, (all, one, other) => {
        const at = (x: number) => interpolate(all, x) as number;
        for (const [a, b] of pairsOf(all)) {
          const inside = [one, other].sort().map((t) => at(a.x + t * (b.x - a.x)));
          for (const [y0, y1] of pairsOf([a.y, ...inside, b.y])) {
            expect((y1 - y0) * (b.y < a.y ? -1 : 1)).toBeGreaterThanOrEqual(-1e-9);
          }
        }
        // A cubic that overshot, and was cut off at its knot, would fail this.
        for (const { x, y } of all.slice(1, -1)) {
          expect(Math.abs(at(x + 1e-6) - y - (y - at(x - 1e-6))) / 1e-6).toBeLessThan(0.1);
        }
      }),
    );
  });

  it('is exact for a line, and for a parabola that is nowhere near its turn', () => {
    fc.assert(
      fc.property(xs, share, between(-5, 5), (all, t, slope) => {
        const sorted = all.toSorted((a, b) => a - b);
        const bend = sorted.length > 2 ? slope / 2000 : 0;
        const curve = (x: number) => 7 + slope * x + bend * x * x;
        const x = Math.min(...all) + t * (Math.max(...all) - Math.min(...all));
        const through = sorted.map((one) => ({ x: one, y: curve(one) }));
        expect(interpolate(through, x)).toBeCloseTo(curve(x), 7);
      }),
    );
  });

  // From gsl_interp_steffen in GSL 2.7.1. Its end slopes are the paper's simpler choice, so the end stretches differ.
  it.each([
    [14, 5953.571428571428],
    [19.5, 3048.270089285714],
    [22, 2965.5026455026455],
    [30, 2534.016],
    [41, 1503.184],
    [55, 1200],
    [70, 757.2901717987618],
    [88, 946.5968264381485],
    [96, 608.48],
  ])('agrees with GSL at %d', (x, y) => {
    const heights = [9000, 7000, 3000, 2950, 1200, 1200, 700, 950, 400, 90];
    const all = [5, 12, 20, 23, 48, 60, 61, 90, 100, 160].map((one, at) => ({ x: one, y: heights[at] as number }));
    expect(interpolate(all, x)).toBeCloseTo(y, 8);
  });
});

describe('a series at a target', () => {
  const [slow, beaten, middle, fast] = [aPoint(20, 100), aPoint(40, 10), aPoint(60, 60, { gpus: 4 }), aPoint(100, 20)];
  const points = [fast, beaten, slow, middle];

  it('lies on the frontier, between the points that it names', () => {
    expect(atTarget(points, 40)).toMatchObject({
      ...{ status: 'within', between: [slow, middle], gpus: null },
      figures: { median_intvty: 40, tput_total: 400, tput_output: 80 },
    });
    expect(atTarget(points, 60)).toMatchObject({ between: [middle, middle], gpus: 4, figures: middle.figures });
    expect(atTarget([fast], 100)).toMatchObject({ status: 'within', figures: fast.figures });
  });

  it('names the nearest point of a series that misses it, and on which side', () => {
    expect(atTarget(points, 100.001)).toEqual({ status: 'too_slow', nearest: fast });
    expect(atTarget([...points, aPoint(5, 50)], 10)).toEqual({ status: 'faster', nearest: slow });
    expect(atTarget(points, 50, 'p90_intvty')).toEqual({ status: 'unplaced' });
  });

  it('has no figure that one of its neighbours lacks', () => {
    const metered = (speed: number, output: number) => aPoint(speed, output, { figures: { measured_w: 500 } });
    const some = [metered(20, 100), metered(40, 80), middle, metered(100, 20)];
    expect(atTarget(some, 30)).toHaveProperty('figures.measured_w', 500);
    expect(atTarget(some, 50)).not.toHaveProperty('figures.measured_w');
  });

  it('is never below a measured point that is fast enough, nor above the best that was measured', () => {
    const aPair = fc.tuple(fc.integer({ min: 1, max: 40 }), fc.integer({ min: 1, max: 40 }));
    fc.assert(
      fc.property(fc.array(aPair, { minLength: 1 }), between(1, 41), (pairs, target) => {
        const at = atTarget(
          pairs.map((pair) => aPoint(...pair)),
          target,
        );
        const enough = pairs.filter(([speed]) => speed >= target).map(([, output]) => output);
        expect(at.status === 'too_slow').toBe(enough.length === 0);
        if (at.status !== 'within') return;
        expect(at.figures.tput_output).toBeGreaterThanOrEqual(Math.max(...enough));
        expect(at.figures.tput_output).toBeLessThanOrEqual(Math.max(...pairs.map(([, output]) => output)));
      }),
    );
  });
});
