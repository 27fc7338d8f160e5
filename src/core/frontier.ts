// The points that no other beats on both x and y, where more of each is better.

export interface Point {
  x: number;
  y: number;
}

/** By rising x, and so by falling y. Equal points share a step. */
export type Frontier = (Point & { ids: string[] })[];

export function consider(frontier: Frontier, { x, y }: Point, id: string): void {
  let [at, end] = [0, frontier.length];
  while (at < end) {
    const middle = (at + end) >> 1;
    if ((frontier[middle] as Point).x < x) at = middle + 1;
    else end = middle;
  }
  // Of the steps that are at least as far along x, this is the highest.
  const next = frontier[at];
  if (next && next.y >= y) {
    if (next.x === x && next.y === y) next.ids.push(id);
    return;
  }
  let from = at;
  while (from > 0 && (frontier[from - 1] as Point).y <= y) from--;
  frontier.splice(from, at - from + Number(next?.x === x), { x, y, ids: [id] });
}
