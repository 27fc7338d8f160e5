// Runs anyone's SQL on the views' database. There is nothing else in it to read, and SQLite refuses all but reading.
import { constants, DatabaseSync, type StatementSyncInstance } from '@photostructure/sqlite';
import { messageOf } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { firstRows, MOST_BYTES, MOST_ROWS } from './limits.ts';
import { VIEWS } from './schema.ts';

export interface Query {
  path: string;
  sql: string;
  seconds: number;
}

export interface Rows {
  rows: Record<string, unknown>[];
  truncated: boolean;
}

export type Answer = Rows | { error: string };

const { SQLITE_SELECT, SQLITE_READ, SQLITE_FUNCTION, SQLITE_RECURSIVE, SQLITE_OK, SQLITE_DENY } = constants;
const ALLOWED = [SQLITE_SELECT, SQLITE_READ, SQLITE_FUNCTION, SQLITE_RECURSIVE];

const ONLY_SELECT = 'Only one SELECT can be run: nothing can be written, attached or set.';

/** Strings, quoted names and comments, in which a semicolon ends nothing. */
const INERT = /'[^']*'|"[^"]*"|`[^`]*`|\[[^\]]*\]|--[^\n]*|\/\*.*?(?:\*\/|$)/gs;

/** No guard, as SQLite would run only the first. But its rows would pass for the answer to them all. */
function isSeveral(sql: string): boolean {
  const bare = sql.replace(INERT, (part) => (/^[-/]/.test(part) ? ' ' : '_'));
  return bare.split(';').filter((statement) => statement.trim() !== '').length !== 1;
}

const REMEDIES: [RegExp, string][] = [
  [/not authorized|authorization denied|prohibited|cannot modify|may not be|readonly/, ONLY_SELECT],
  [/no such table/, `There are only ${Object.keys(VIEWS).join(', ')}.`],
  [
    /no such column/,
    "get_overview lists the columns. A metric is read as metrics->>'median_ttft', and text goes in single quotes.",
  ],
  [
    /unrecognized token: ":"|near ":|no such function|ilike/i,
    "This is SQLite. It has no :: casts, and metrics->>'median_ttft' is a number already.",
  ],
  [/ambiguous column/, "Put its view's name or alias before it: the names are in configs and in the results alike."],
  [/too big/, `One value may take ${MOST_BYTES / 2 ** 20} MiB.`],
];

function plain(value: unknown, isJson: boolean): unknown {
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (value instanceof Uint8Array) return Buffer.from(value).toString('hex');
  if (!isJson || typeof value !== 'string') return value;
  try {
    return JSON.parse(value);
  } catch {
    // A union has put something else in that column.
    return value;
  }
}

function* rowsOf(statement: StatementSyncInstance): Generator<Record<string, unknown>> {
  const taken = new Set<string>();
  const columns = statement.columns().map(({ name, column }) => {
    let key = name;
    // A join may give two columns one name.
    for (let number = 2; taken.has(key); number++) key = `${name}_${number}`;
    taken.add(key);
    return { key, isJson: column === 'metrics' || column === 'flags' };
  });
  statement.setReadBigInts(true);
  statement.setReturnArrays(true);
  for (const values of statement.iterate()) {
    yield Object.fromEntries(columns.map(({ key, isJson }, at) => [key, plain(values[at], isJson)]));
  }
}

export function answerTo({ path, sql }: Pick<Query, 'path' | 'sql'>): Answer {
  if (isSeveral(sql) || sql.includes('\0')) return { error: ONLY_SELECT };
  const limits = { attach: 0, length: MOST_BYTES };
  const database = new DatabaseSync(path, { readOnly: true, allowExtension: false, defensive: true, limits });
  try {
    // A sort then makes no file, and counts against the limit on memory.
    database.exec('pragma temp_store = memory');
    database.setAuthorizer((action) => (ALLOWED.includes(action) ? SQLITE_OK : SQLITE_DENY));
    const statement = database.prepare(sql);
    return statement.columns().length > 0 ? firstRows(rowsOf(statement), MOST_ROWS) : { error: ONLY_SELECT };
  } catch (error) {
    const said = oneLine(messageOf(error), 300).replace(/^Failed to \w+ \w+: /, '');
    return { error: `SQL error: ${said}. ${REMEDIES.find(([pattern]) => pattern.test(said))?.[1] ?? ''}`.trim() };
  } finally {
    database.close();
  }
}
