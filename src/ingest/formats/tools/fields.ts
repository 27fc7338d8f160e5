// Picks values out of a tool's file by name. Its embedded configuration may hold keys, so nothing is copied whole.
import { isObject } from '../../../core/json.ts';
import { type Item, type Json, type ParsedResult, RowError } from '../../format.ts';
import { tryNumber } from '../../values.ts';

const LONGEST_SETTING = 200;

/** The first of the dotted paths that holds a value. */
export function at(root: unknown, ...paths: string[]): unknown {
  for (const path of paths) {
    let value = root;
    for (const key of path.split('.')) {
      value = typeof value === 'object' && value !== null ? (value as Json)[key] : undefined;
    }
    if (value !== null && value !== undefined) return value;
  }
  return undefined;
}

export const objectOf = (value: unknown): Json => (isObject(value) ? value : {});

export const objectsOf = (value: unknown): Json[] => (Array.isArray(value) ? value.filter(isObject) : []);

/** A setting reads the same whether it was written as a number, a boolean or their text. */
export function settingOf(value: unknown): string | number | boolean | null {
  if (typeof value === 'boolean') return value;
  // As a split mode or a list of devices, `none` is a choice.
  const number = value === 'none' ? undefined : tryNumber(value);
  if (number !== undefined) return number;
  if (typeof value !== 'string') return null;
  const text = value.trim();
  return /^(true|false)$/i.test(text) ? /^t/i.test(text) : text.slice(0, LONGEST_SETTING);
}

/** For matching and for messages: whatever is not plain text, a number or a boolean is empty. */
export const textOf = (value: unknown): string => `${settingOf(value) ?? ''}`;

/** For `setup` and `details`: only what the file states. */
export function stated(facts: Json): Json {
  return Object.fromEntries(Object.entries(facts).filter(([, value]) => value !== null && value !== undefined));
}

/** The settings under the names that they are kept by. */
export function settings(facts: Json): Json {
  return stated(Object.fromEntries(Object.entries(facts).map(([name, value]) => [name, settingOf(value)])));
}

/** A dataset's name or path. An address or a piece of configuration may hold a password, and is only `custom`. */
export function datasetOf(value: unknown): string | null {
  if (value === null || value === undefined || value === '') return null;
  return typeof value === 'string' && /^[\w./\\ -]{1,200}$/.test(value) ? value : 'custom';
}

/** One of several results in a row, whose rejection leaves the others standing. */
export function partOf(row: number, name: string, read: () => ParsedResult): Item {
  try {
    return { type: 'result', row, result: read() };
  } catch (error) {
    if (!(error instanceof RowError)) throw error;
    return { type: 'rejected', row, reason: `${name}: ${error.message}` };
  }
}
