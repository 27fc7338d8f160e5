// An entry as the text in a form's fields, and back.
import { toNumber, toTokens } from '../../../../core/numbers.ts';
import type { Entry, Kind } from '../../../../core/registry/entries.ts';
import { type EntryField, fieldsOf } from './fields.ts';

type Tree = Record<string, unknown>;

/** By each field's path. A flag is `true`, `false` or empty. */
export type Draft = Record<string, string>;

export const valueIn = (entry: object | null, path: string): unknown =>
  path.split('.').reduce<unknown>((part, name) => (part as Tree | null | undefined)?.[name], entry);

export function textOf(value: unknown): string {
  if (Array.isArray(value)) return value.join('\n');
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  return Object.entries(value)
    .map(([key, figure]) => `${key}: ${figure}`)
    .join('\n');
}

/** What ships in a list cannot be taken out, so the list's field holds only the rest. */
export function draftOf(kind: Kind, entry: Entry, shipped: Entry | null): Draft {
  const texts = fieldsOf(kind).map(({ path }) => {
    const [value, fixed] = [valueIn(entry, path), valueIn(shipped, path)];
    return [
      path,
      textOf(Array.isArray(value) && Array.isArray(fixed) ? value.filter((one) => !fixed.includes(one)) : value),
    ];
  });
  return Object.fromEntries(texts);
}

/** Text that is no number goes as it is, for the hub to refuse in its own words. */
export function figureOf(text: string, read = toNumber): number | string {
  const number = read(text);
  return Number.isFinite(number) ? number : text;
}

function readField({ path, control }: EntryField, text: string): unknown {
  const lines = text.split('\n').flatMap((line) => line.trim() || []);
  if (control === 'list') return path.endsWith('_gb') ? lines.map((line) => figureOf(line)) : lines;
  if (control === 'variants') {
    const pairs = lines.map((line) => line.split(':'));
    return Object.fromEntries(pairs.map(([key = '', ...rest]) => [key.trim(), figureOf(rest.join(':'))]));
  }
  if (control === 'flag') return text === 'true';
  return control === 'number' || control === 'tokens'
    ? figureOf(text, control === 'tokens' ? toTokens : toNumber)
    : text;
}

/** What `base` has and the form does not, such as a GPU's prices, is kept. */
export function entryOfDraft(kind: Kind, draft: Draft, base: Entry): Tree {
  const entry: Tree = structuredClone(base);
  for (const field of fieldsOf(kind)) {
    const text = draft[field.path]?.trim() ?? '';
    const [outer = '', inner] = field.path.split('.');
    const holder = inner === undefined ? entry : { ...(entry[outer] as Tree) };
    if (text === '') delete holder[inner ?? outer];
    else holder[inner ?? outer] = readField(field, text);
    if (inner === undefined) continue;
    if (Object.keys(holder).length > 0) entry[outer] = holder;
    else delete entry[outer];
  }
  return entry;
}
