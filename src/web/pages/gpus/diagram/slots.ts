// Places in a diagram for any number of things.

export interface Slot {
  /** Counted from 0. Null stands for all those that there is no room for. */
  index: number | null;
  x: number;
  y: number;
}

/** All of them, or where there are more than `most`, the first few, a null and the last. */
export function indicesOf(count: number, most: number): (number | null)[] {
  const first = (length: number): number[] => Array.from({ length }, (_, index) => index);
  return count <= most ? first(count) : [...first(most - 2), null, count - 1];
}

const MARGIN = 16;

/** In a row across the middle, each with at least `least` pixels and at most `widest`. */
export function rowOf(
  count: number,
  y: number,
  width: number,
  least: number,
  widest: number,
): { slots: Slot[]; pitch: number } {
  const room = width - 2 * MARGIN;
  const indices = indicesOf(count, Math.max(3, Math.floor(room / least)));
  const pitch = Math.min(widest, room / indices.length);
  return {
    slots: indices.map((index, at) => ({ index, x: width / 2 + (at - (indices.length - 1) / 2) * pitch, y })),
    pitch,
  };
}

/** The GPUs of a server take the rails in turn, and where there are more rails, the rails take the GPUs. */
export const isOnRail = (gpu: number, rail: number, gpus: number, rails: number): boolean =>
  rails <= gpus ? gpu % rails === rail : rail % gpus === gpu;
