// An image result's records, and what they say of its times.
import type { Result } from '../result.ts';
import type { ImageRecord } from './picture.ts';

/** `details` is open-ended, and may have come from another Pitwall's file. */
export function recordsOf({ details: { images } }: Result): ImageRecord[] {
  return Array.isArray(images) ? images.filter((one) => Number.isInteger(one?.position)) : [];
}

/** Its stage times are a prompt's, and so of several images at once. */
export const isBatched = (result: Result): boolean => recordsOf(result).some(({ batch = 1 }) => batch > 1);
