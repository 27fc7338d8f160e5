// Tells a file's format from its content, and reads it.
import { PitwallError } from '../core/errors.ts';
import { isObject } from '../core/json.ts';
import { listSome, oneLine } from '../core/text.ts';
import { decoded, headOf } from '../machine/decode.ts';
import { type Item, itemsOf, type JsonFormat, type RowReader } from './format.ts';
import { INFERENCEX_BY_PLACE, INFERENCEX_JSON, INFERENCEX_TEXT } from './formats/inferencex/index.ts';
import { PITWALL_JSON, PITWALL_OPENING } from './formats/pitwall.ts';
import { TOOLS_JSON, TOOLS_TEXT } from './formats/tools/index.ts';
import type { Input } from './input.ts';
import { jsonRows } from './text/json-rows.ts';
import { HEAD_LENGTH } from './text/table.ts';

/** The first that knows a row, or a file, reads it. */
const JSON_FORMATS = [...PITWALL_JSON, ...TOOLS_JSON, ...INFERENCEX_JSON];
const TEXT_FORMATS = [...TOOLS_TEXT, ...INFERENCEX_TEXT];

/** Rows that no format knows, after which a file with no other is given up. */
const PATIENCE = 1000;
const SEE = 'docs/importing.md lists the formats.';

export interface Batch {
  format: string;
  items: Item[];
}

/** Among the files of a folder there are always some that were never meant as results. */
function notKnown(input: Input, reason: string, isBroken = false): Batch {
  if (input.isNamed || isBroken) throw new PitwallError('bad_file', reason);
  return { format: '', items: [{ type: 'skipped', reason, isStranger: true }] };
}

function describe(row: unknown): string {
  if (!isObject(row)) return `is ${oneLine(JSON.stringify(row), 40)} and not an object`;
  return `is in no format that Pitwall reads (its keys: ${oneLine(listSome(Object.keys(row), 6), 120) || 'none'})`;
}

/** No format writes its keys with capitals throughout, so such a file has been through something that did. */
function isShouted(row: unknown): boolean {
  if (!isObject(row)) return false;
  for (const key in row) if (key === key.toLowerCase()) return false;
  return true;
}

function lowerCased(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(lowerCased);
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key.toLowerCase(), lowerCased(inner)]));
}

async function* readJson(input: Input): AsyncGenerator<Batch> {
  const readers = new Map<JsonFormat, RowReader>();
  let strangers: Item[] = [];
  let first: unknown;
  let number = 0;
  for await (const rows of jsonRows(decoded(input.open()), { opening: PITWALL_OPENING })) {
    let batch: Batch = { format: '', items: [] };
    for (const written of rows) {
      const row = isShouted(written) ? lowerCased(written) : written;
      if (++number === 1) first = row;
      const format = isObject(row) ? JSON_FORMATS.find((one) => one.detect(row)) : undefined;
      if (!format || !isObject(row)) {
        strangers.push({ type: 'rejected', row: number, reason: `It ${describe(row)}.` });
        continue;
      }
      if (format.name !== batch.format) {
        yield batch;
        batch = { format: format.name, items: [] };
      }
      const read = readers.get(format) ?? (await format.reader(input));
      readers.set(format, read);
      for (const item of itemsOf(number, () => read(row, number))) batch.items.push(item);
    }
    if (readers.size === 0 && strangers.length > PATIENCE) break;
    if (readers.size === 0) continue;
    yield { ...batch, items: batch.items.concat(strangers) };
    strangers = [];
  }
  if (number === 0) yield { format: '', items: [{ type: 'skipped', reason: 'It holds no rows.' }] };
  else if (readers.size === 0) yield notKnown(input, `Its first row ${describe(first)}. ${SEE}`);
}

/** Throws a `PitwallError` for a file that is broken, perhaps after some of its rows. */
export async function* readInput(input: Input): AsyncGenerator<Batch> {
  const head = await headOf(input.open(), HEAD_LENGTH);
  const name = input.path.at(-1) ?? '';
  const claimsJson = /\.(json|jsonl|ndjson)$/i.test(name);
  // A log may open with a bracket too.
  const looksLikeJson = /^\s*(\{\s*["}]|\[\s*[{\]])/.test(head) && !/\.log$/i.test(name);
  const format = [...INFERENCEX_BY_PLACE, ...(looksLikeJson ? [] : TEXT_FORMATS)].find((one) =>
    one.detect(head, input),
  );
  if (format) for await (const items of format.read(input)) yield { format: format.name, items };
  else if (/^\s*[[{]/.test(head) && (looksLikeJson || claimsJson || input.isNamed)) yield* readJson(input);
  else if (head.trim() === '') yield notKnown(input, 'It is empty.', claimsJson);
  else if (claimsJson) yield notKnown(input, `It is not JSON: it starts "${oneLine(head, 40)}".`, true);
  else yield notKnown(input, `It is in no format that Pitwall reads. ${SEE}`);
}
