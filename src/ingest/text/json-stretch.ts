// Most of a long file is whole rows one after another, which one `JSON.parse` reads faster than they can be scanned.
import { isObject } from '../../core/json.ts';

const BETWEEN_ROWS = /\s*[,\n]\s*\{/y;
/** Closing braces to look at, from the end, for one that seems to end a row. */
const TRIES = 8;

function nestsWithin(value: object, depth: number): boolean {
  for (const key in value) {
    const inner: unknown = value[key as keyof object];
    if (typeof inner === 'object' && inner !== null && (depth === 1 || !nestsWithin(inner, depth - 1))) return false;
  }
  return true;
}

function countOf(bracket: string, text: string): number {
  let count = 0;
  for (let at = text.indexOf(bracket); at >= 0; at = text.indexOf(bracket, at + 1)) count++;
  return count;
}

function guessEnd(text: string, start: number): number | null {
  for (let tries = 0, end = text.length; tries < TRIES; tries++) {
    end = text.lastIndexOf('}', end - 1);
    if (end <= start) break;
    BETWEEN_ROWS.lastIndex = end + 1;
    if (BETWEEN_ROWS.test(text)) return end + 1;
  }
  return null;
}

/**
 * The rows from `start`, where one begins, up to a guess at where a late one ends. A wrong guess cannot
 * parse. That, and anything else that is amiss, gives null and is left for the scanner to explain.
 */
export function stretchOfRows(text: string, start: number, depth: number): { rows: unknown[]; end: number } | null {
  const end = guessEnd(text, start);
  if (end === null) return null;
  const stretch = text.slice(start, end);
  try {
    const rows: unknown[] = JSON.parse(`[${text[end] === '\n' ? stretch.replaceAll('}\n{', '},{') : stretch}]`);
    const isFlat = !stretch.includes('[') && countOf('{', stretch) === rows.length && rows.every(isObject);
    return isFlat || nestsWithin(rows, depth + 1) ? { rows, end } : null;
  } catch {
    return null;
  }
}
