// A series' frontier, and what it gives between its points.
import { consider, type Frontier } from '../frontier.ts';
import type { Figures, Point } from './curves.ts';
import type { Measure } from './measures.ts';

interface Placed {
  x: number;
  y: number;
}

type Better = Measure['better'];

/** The items that no other beats on both axes, by rising x. Equal ones all stay. */
export function frontierOf<T extends Placed>(items: readonly T[], xBetter: Better, yBetter: Better): T[] {
  const [xSign, ySign] = [xBetter === 'higher' ? 1 : -1, yBetter === 'higher' ? 1 : -1];
  const steps: Frontier = [];
  for (const [at, { x, y }] of items.entries()) consider(steps, { x: xSign * x, y: ySign * y }, `${at}`);
  const kept = steps.flatMap(({ ids }) => ids.map((at) => items[Number(at)] as T));
  return xSign > 0 ? kept : kept.reverse();
}

/** Steffen (1990), A simple method for monotonic interpolation in one dimension: the slope at one knot. */
function slopeAt(knots: readonly Placed[], at: number): number {
  const stretch = (from: number): [number, number] => {
    const [a, b] = [knots[from] as Placed, knots[from + 1] as Placed];
    return [b.x - a.x, (b.y - a.y) / (b.x - a.x)];
  };
  if (knots.length === 2) return stretch(0)[1];
  if (at === 0 || at === knots.length - 1) {
    const [[h, s], [hFar, sFar]] = at === 0 ? [stretch(0), stretch(1)] : [stretch(at - 1), stretch(at - 2)];
    const parabola = s + ((s - sFar) * h) / (h + hFar);
    return parabola * s <= 0 ? 0 : Math.sign(s) * Math.min(Math.abs(parabola), 2 * Math.abs(s));
  }
  const [[h0, s0], [h1, s1]] = [stretch(at - 1), stretch(at)];
  const parabola = (s0 * h1 + s1 * h0) / (h0 + h1);
  return (Math.sign(s0) + Math.sign(s1)) * Math.min(Math.abs(s0), Math.abs(s1), Math.abs(parabola) / 2);
}

/** A cubic through knots of strictly rising x that never leaves the range of two neighbours. Undefined beyond them. */
export function interpolate(knots: readonly Placed[], x: number): number | undefined {
  const after = knots.findIndex((knot) => knot.x >= x);
  const [a, b] = [knots[after - 1], knots[after]];
  if (b?.x === x) return b.y;
  if (!a || !b) return undefined;
  const [h, t] = [b.x - a.x, (x - a.x) / (b.x - a.x)];
  const bend = h * t * (1 - t) * ((1 - t) * slopeAt(knots, after - 1) - t * slopeAt(knots, after));
  const y = a.y + (b.y - a.y) * t * t * (3 - 2 * t) + bend;
  // Rounding alone can carry it past a neighbour.
  return Math.min(Math.max(y, Math.min(a.y, b.y)), Math.max(a.y, b.y));
}

/**
 * With points of published frontiers left out in turn, nine readings in ten overstated them by under 21% across a gap of
 * this many times in throughput. Past tenfold, one in ten was three times too high.
 */
export const ROUGH = 4;

/** Whether a figure between points of these throughputs says little more than that it is between them. */
export function isWideGap([slower, faster]: readonly (number | null | undefined)[]): boolean {
  return Boolean(slower && faster && slower > ROUGH * faster);
}

export type AtTarget =
  /** `between` is one point twice where the target is on it. `gpus` is null where the two differ in that. */
  | { status: 'within'; figures: Figures; gpus: number | null; between: [Point, Point] }
  /** `too_slow`: no point is as interactive as the target. `faster`: every point of the frontier is more so. */
  | { status: 'too_slow' | 'faster'; nearest: Point }
  | { status: 'unplaced' };

/**
 * One series at an interactivity, along its frontier of that and total throughput. Costs follow from the figures that
 * this gives, so the two always agree. A figure is there only where both neighbours have it.
 */
export function atTarget(points: readonly Point[], target: number, across = 'median_intvty'): AtTarget {
  const placed = points.flatMap((point) => {
    const [x, y] = [point.figures[across], point.figures.tput_total];
    return x && y ? [{ x, y, point }] : [];
  });
  const knots = frontierOf(placed, 'higher', 'higher').filter(({ x }, at, all) => x !== all[at - 1]?.x);
  const [first, last] = [knots[0], knots.at(-1)];
  if (!first || !last) return { status: 'unplaced' };
  if (target > last.x) return { status: 'too_slow', nearest: last.point };
  if (!(target >= first.x)) return { status: 'faster', nearest: first.point };
  const high = (knots.find(({ x }) => x >= target) ?? last).point;
  const low = (knots.findLast(({ x }) => x <= target) ?? first).point;
  const figures: Figures = {};
  for (const name of Object.keys(low.figures).filter((one) => one in high.figures)) {
    const known = knots.flatMap(({ x, point }) =>
      name in point.figures ? [{ x, y: point.figures[name] as number }] : [],
    );
    figures[name] = interpolate(known, target) as number;
  }
  return { status: 'within', figures, gpus: low.gpus === high.gpus ? low.gpus : null, between: [low, high] };
}
