// Takes values out of one of bench-race's files. A bad entry is rejected alone, and a key that does nothing is named.
import type { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import type { Rejection, UnusedKey } from '../../core/import-report.ts';
import { oneLine } from '../../core/text.ts';
import { TRUTHS } from '../plan/options.ts';
import { nearest } from '../plan/problems.ts';
import type { Pair, Written } from '../plan/yaml.ts';

/** For each key, null when it is used, or else why it has no effect. */
export type Keys<K extends string> = Record<K, string | null>;

export function refuse({ line }: { line: number }, message: string): never {
  throw new PitwallError('bad_file', `Line ${line}: ${message}`);
}

/** As it was typed, since a machine may be called 007. Undefined when it is absent or blank. */
export function textOf(pair: Pick<Pair, 'key' | 'value'> | undefined): string | undefined {
  if (pair === undefined || pair.value.kind === 'nothing') return undefined;
  if (pair.value.kind === 'scalar') return pair.value.text.trim() || undefined;
  return refuse(pair.value, `${pair.key} must be one value. Put it in quotes if it holds ": ".`);
}

export function checked<T>(
  pair: Pair | undefined,
  schema: z.ZodType<T>,
  convert: (text: string) => unknown = String,
): T | undefined {
  const text = textOf(pair);
  if (pair === undefined || text === undefined) return undefined;
  const { data, error } = schema.safeParse(convert(text));
  return error ? refuse(pair, `${pair.key} ${error.issues[0]?.message}.`) : data;
}

export function truthOf(pair: Pair | undefined): boolean | undefined {
  const text = textOf(pair)?.toLowerCase();
  if (pair === undefined || text === undefined) return undefined;
  if (text === '0' || text === '1') return text === '1';
  return Object.hasOwn(TRUTHS, text) ? TRUTHS[text] : refuse(pair, `${pair.key} must be true or false.`);
}

/** One value stands for a list of it. */
export function itemsOf(pair: Pair | undefined): Written[] {
  if (pair === undefined) return [];
  return pair.value.kind === 'list' ? pair.value.items : [pair.value];
}

export class Reading {
  readonly file: string;
  readonly unused: UnusedKey[] = [];
  readonly rejected: Rejection[] = [];

  constructor(file: string) {
    this.file = file;
  }

  noteUnused(key: string, reason: string): void {
    const isNamed = this.unused.some((one) => one.key === key && one.reason === reason);
    if (!isNamed) this.unused.push({ file: this.file, key, reason });
  }

  /** The keys of a mapping, each with its whole path. One with no value counts as absent. */
  section<K extends string>(parent: Pick<Pair, 'key' | 'value'> | undefined, keys: Keys<K>): Partial<Record<K, Pair>> {
    const fields: Partial<Record<K, Pair>> = {};
    if (parent === undefined || parent.value.kind === 'nothing') return fields;
    if (parent.value.kind !== 'map') {
      return refuse(
        parent.value,
        `${parent.key || 'It'} must hold \`key: value\` lines, with a space after each colon.`,
      );
    }
    for (const pair of parent.value.pairs) {
      const name = pair.key.trim().toLowerCase();
      // Only its first word, since a missing space after a colon makes a value, which may be a secret, part of the key.
      const key = [parent.key, oneLine(name.split(/[\s:=]/)[0] ?? '', 60)].filter(Boolean).join('.');
      if (!Object.hasOwn(keys, name)) {
        const meant = nearest(name.slice(0, 60), Object.keys(keys));
        this.noteUnused(key, `It is not a key of bench-race's.${meant ? ` Did you mean ${meant}?` : ''}`);
        continue;
      }
      const reason = keys[name as K];
      if (reason !== null) this.noteUnused(key, reason);
      else if (pair.value.kind !== 'nothing') fields[name as K] = { ...pair, key };
    }
    return fields;
  }

  /** Those of a list's entries that can be read, each with its number. */
  each<T>(items: readonly Written[], read: (item: Written) => T): (T & { row: number })[] {
    return items.flatMap((item, index) => {
      try {
        return item.kind === 'nothing' ? [] : [{ ...read(item), row: index + 1 }];
      } catch (error) {
        this.reject(index + 1, error);
        return [];
      }
    });
  }

  /** Throws again what is no fault of the entry's. */
  reject(row: number, error: unknown): void {
    if (!(error instanceof PitwallError) || error.code === 'store') throw error;
    this.rejected.push({ file: this.file, row, reason: error.message });
  }
}
