/** In pixels. There are five to the six shades of a zone, so that a pair of the two comes again only after thirty lanes. */
const DASHES = [[], [8, 4], [2, 3], [10, 3, 2, 3], [4, 6]];

export function dashesOf(lane: number): number[] {
  return DASHES[lane % DASHES.length] as number[];
}

/** Past a few lanes, shades of one hue are too close to go by, so the curves and the legend carry numbers. */
export function isCrowded(lanes: readonly unknown[]): boolean {
  return lanes.length > 3;
}
