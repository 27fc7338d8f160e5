import { PitwallError } from '../core/errors.ts';

export interface Page<T> {
  items: T[];
  next: string | null;
}

/** Lists are paged by the last row's sort key, so that rows added meanwhile never shift a page. */
export function pageOf<T>(rows: T[], limit: number, keyOf: (row: T) => [string, string]): Page<T> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, next: last ? Buffer.from(keyOf(last).join('|')).toString('base64url') : null };
}

export function readCursor(cursor: string): [string, string] {
  const [, first, second] =
    Buffer.from(cursor, 'base64url')
      .toString()
      .match(/^([\w:.-]*)\|([\w-]+)$/) ?? [];
  if (first === undefined || second === undefined) {
    throw new PitwallError('usage', 'That is not a cursor. Pass the `next` of the page before.');
  }
  return [first, second];
}
