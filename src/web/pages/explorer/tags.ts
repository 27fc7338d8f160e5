// Finds each curve's name a place beside it, clear of the other names and, where it can, of the curves.

type Pixel = readonly [number, number];

export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

interface Tagged {
  path: readonly Pixel[];
  width: number;
}

const HEIGHT = 15;
const GAP = 8;
/** Of each curve, so that a long one costs no more than a short one. */
const MOST_ANCHORS = 8;

export const overlaps = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

const holds = (outer: Box, { x, y, width, height }: Box): boolean =>
  x >= outer.x && y >= outer.y && x + width <= outer.x + outer.width && y + height <= outer.y + outer.height;

function isCrossed({ x, y, width, height }: Box, [ax, ay]: Pixel, [bx, by]: Pixel): boolean {
  const [left, top, right, bottom] = [x - 4, y - 3, x + width + 4, y + height + 3];
  if (Math.max(ax, bx) < left || Math.min(ax, bx) > right) return false;
  if (Math.max(ay, by) < top || Math.min(ay, by) > bottom) return false;
  const side = (cx: number, cy: number): number => Math.sign((bx - ax) * (cy - ay) - (by - ay) * (cx - ax));
  return Math.abs(side(left, top) + side(right, top) + side(left, bottom) + side(right, bottom)) < 4;
}

const clearance = ([x, y]: Pixel, others: readonly Pixel[]): number =>
  others.reduce((least, other) => Math.min(least, Math.hypot(other[0] - x, other[1] - y)), Number.MAX_VALUE);

function boxesAround([x, y]: Pixel, width: number): Box[] {
  const [middle, above, below] = [y - HEIGHT / 2, y - GAP - HEIGHT, y + GAP];
  const corners = [
    [x + GAP + 1, middle],
    [x - width / 2, above],
    [x + GAP / 2, above + 3],
    [x - GAP - 1 - width, middle],
    [x - width / 2, below],
    [x - GAP / 2 - width, below - 3],
    [x + GAP / 2, below - 3],
    [x - GAP / 2 - width, above + 3],
  ] as const;
  return corners.map(([left, top]) => ({ x: left, y: top, width, height: HEIGHT }));
}

/** A box for each, or null where there is no room. Earlier ones choose first. */
export function placeTags(curves: readonly Tagged[], area: Box, occupied: readonly Box[] = []): (Box | null)[] {
  const taken = [...occupied];
  const crossings = (box: Box): number =>
    curves.filter(({ path }) => path.some((to, at) => isCrossed(box, path[at - 1] ?? to, to))).length;
  return curves.map(({ path, width }) => {
    const seen = path.filter(([x, y]) => holds(area, { x, y, width: 0, height: 0 }));
    const stride = Math.ceil(seen.length / MOST_ANCHORS);
    const others = curves.flatMap((curve) => (curve.path === path ? [] : curve.path));
    // A name is read as belonging to the nearest point, so the lonelier end is tried first.
    const ends = [...seen.slice(0, 1), ...seen.slice(-1)].sort((a, b) => clearance(b, others) - clearance(a, others));
    const anchors = new Set([...ends, ...seen.filter((_, at) => at % stride === 0)]);
    let [best, least]: [Box | null, number] = [null, 3];
    for (const box of [...anchors].flatMap((anchor) => boxesAround(anchor, width))) {
      if (!holds(area, box) || taken.some((other) => overlaps({ ...box, x: box.x - 4, width: width + 8 }, other))) {
        continue;
      }
      const count = crossings(box);
      if (count < least) [best, least] = [box, count];
      if (least === 0) break;
    }
    if (best) taken.push(best);
    return best;
  });
}
