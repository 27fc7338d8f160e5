// What changed before a run. Each entry is an attachment of its own.
import { isObject } from '../../../core/json.ts';
import { type Item, itemsOf, type Json, type JsonFormat, RowError, type RowReader } from '../../format.ts';
import { digestOf } from '../../identity.ts';
import type { Input } from '../../input.ts';
import { booleanOf, nameOf } from '../../values.ts';
import { lowered } from './keys.ts';
import { harnessCredit, type Place, timeOfRow } from './origin.ts';

const MARKS = ['evals_only', 'all_evals', 'append_only'];

function linesOf(value: unknown, field: string): string[] {
  const lines = [value ?? []].flat();
  if (lines.some((line) => typeof line === 'object')) throw new RowError(`${field} must be text, or a list of texts.`);
  return lines.map(String);
}

/** The artifact's keys have hyphens, and the database's have underscores. */
export function changeOf(written: Json, place: Place): Item {
  const entry = Object.fromEntries(Object.entries(written).map(([key, value]) => [key.replaceAll('-', '_'), value]));
  const config_keys = linesOf(entry.config_keys, 'config-keys');
  const description = linesOf(entry.description, 'description').join('\n');
  const [base_ref, head_ref] = [nameOf(entry.base_ref, 'base_ref'), nameOf(entry.head_ref, 'head_ref')];
  const marks = MARKS.filter((mark) => booleanOf(entry[mark], mark)).map((mark) => [mark, true]);
  const pr_link = nameOf(entry.pr_link, 'pr-link') ?? /\bPR:\s*(https?:\S+)/.exec(description)?.[1] ?? null;
  const data = { base_ref, head_ref, config_keys, description, pr_link, ...Object.fromEntries(marks) };
  const name = `${config_keys[0] ?? 'change'} ${digestOf(JSON.stringify([config_keys, description]), 8)}`;
  const date = timeOfRow(entry)?.slice(0, 10) ?? null;
  return { type: 'attachment', attachment: { kind: 'changelog', name, date, data }, ...place };
}

/** For each of a list's objects, with its keys in lower case. One that cannot be read is rejected alone. */
export function eachOf(list: unknown, field: string, read: (row: Json, number: number) => Item): Item[] {
  if (!Array.isArray(list ?? [])) throw new RowError(`${field} must be a list.`);
  return ((list ?? []) as unknown[]).flatMap((row, at) =>
    itemsOf(at + 1, () => {
      if (!isObject(row)) throw new RowError(`It is among the ${field}, and is not an object.`);
      return [read(lowered(row), at + 1)];
    }),
  );
}

export const CHANGELOG: JsonFormat = {
  name: 'inferencex-changelog',
  detect: (row: Json): boolean =>
    'config-keys' in row || ('entries' in row && ('base_ref' in row || 'head_ref' in row)),
  reader(input: Input): RowReader {
    const credit = harnessCredit(input);
    return (row: Json, number: number): Item[] => {
      if ('config-keys' in row) return [changeOf(row, { row: number, credit })];
      const { base_ref, head_ref } = row;
      return eachOf(row.entries, 'entries', (entry, at) =>
        changeOf({ ...entry, base_ref, head_ref }, { row: at, credit }),
      );
    };
  },
};
