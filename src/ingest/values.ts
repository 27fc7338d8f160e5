import { oneLine } from '../core/text.ts';
import { RowError } from './format.ts';

const ABSENT = /^(|null|none|n\/?a|[-–]|[-+]?(nan|inf|infinity))$/i;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
/** Within a 32-bit column. */
const MOST = 2 ** 31 - 1;
const LONGEST_NAME = 500;

function refusal(field: string, value: unknown, wanted: string): RowError {
  return new RowError(`${field} is ${oneLine(JSON.stringify(value), 60)}, and must be ${wanted}.`);
}

/** Null for NaN and the infinities too, and undefined for what is no number at all. */
export function tryNumber(value: unknown): number | null | undefined {
  if (typeof value === 'number') return Number.isFinite(value) ? value : null;
  if (value === null || value === undefined) return null;
  if (typeof value !== 'string') return undefined;
  const text = value.trim().replace(/^\u2212/, '-');
  if (DECIMAL.test(text)) return tryNumber(Number(text));
  return ABSENT.test(text) ? null : undefined;
}

export function numberOf(value: unknown, field: string): number | null {
  const number = tryNumber(value);
  if (number === undefined) throw refusal(field, value, 'a number, with a point for decimals');
  return number;
}

/** A time, a speed or an amount, none of which can be negative. */
export function figureOf(value: unknown, field: string): number | null {
  const number = numberOf(value, field);
  if (number !== null && number < 0) throw refusal(field, value, '0 or more');
  return number;
}

export function countOf(value: unknown, field: string): number | null {
  const number = numberOf(value, field);
  if (number === null || (Number.isInteger(number) && number >= 0 && number <= MOST)) return number;
  throw refusal(field, value, 'a whole number from 0 to 2,147,483,647');
}

export function booleanOf(value: unknown, field: string): boolean | null {
  if (typeof value === 'boolean') return value;
  const text = typeof value === 'object' && value !== null ? '?' : String(value ?? '').trim();
  if (/^(true|yes|on|1)$/i.test(text)) return true;
  if (/^(false|no|off|0)$/i.test(text)) return false;
  if (ABSENT.test(text)) return null;
  throw refusal(field, value, 'true or false');
}

/** A name, as it was written but for the space around it. */
export function nameOf(value: unknown, field: string): string | null {
  if (value === null || value === undefined) return null;
  const text = typeof value === 'string' || typeof value === 'number' ? String(value).trim() : '\0';
  if (text.length <= LONGEST_NAME && !text.includes('\0')) return text || null;
  throw refusal(field, value, `text of at most ${LONGEST_NAME} characters`);
}

/** Only the figures that are known. */
export function known(figures: Record<string, number | null | undefined>): Record<string, number> {
  const kept: Record<string, number> = {};
  for (const name in figures) if (Number.isFinite(figures[name])) kept[name] = figures[name] as number;
  return kept;
}
