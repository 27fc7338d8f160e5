/** In pixels. Their count shares no factor with the six shades of a zone, so that a pair of the two seldom comes again. */
const DASHES = [
  ...[[], [8, 4], [2, 3], [10, 3, 2, 3], [4, 6]],
  ...[
    [20, 4],
    [8, 3, 2, 3, 2, 3],
    [4, 2],
    [2, 2, 2, 2, 2, 7],
    [14, 3, 5, 3],
    [7, 2, 7, 7],
  ],
];

export const DASH_COUNT = DASHES.length;

export function dashesOf(lane: number): number[] {
  return DASHES[lane % DASHES.length] as number[];
}

/** Past a few lanes, shades of one hue are too close to go by, so the curves and the legend carry numbers. */
export function isCrowded(lanes: readonly unknown[]): boolean {
  return lanes.length > 3;
}
