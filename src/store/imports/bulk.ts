import { CompiledQuery, sql } from 'kysely';
import { chunksOf } from '../../core/lists.ts';
import { kindOf } from '../kind.ts';
import type { Store, Tables } from '../schema.ts';

/** Within both databases' limits. */
const MOST_PARAMETERS = 32_000;
const MOST_KEPT = 32;

/** Building a statement costs several times what running it does, so each shape is built once. */
const statements = new Map<string, string>();

function sqliteRows(alike: string[], own: string[], rows: number): string {
  const row = `(${own.map(() => '?')})`;
  return `select ${[...alike.map(() => '?'), '*']} from (values ${Array(rows).fill(row)})`;
}

/** Straight into the table, whose columns then give the parameters their types. */
function postgresRows(alike: string[], own: string[], rows: number): string {
  const shared = alike.map((_, at) => `$${at + 1}`);
  let last = alike.length;
  return `values ${Array.from({ length: rows }, () => `(${[...shared, ...own.map(() => `$${++last}`)]})`)}`;
}

function statementFor(store: Store, table: string, alike: string[], own: string[], rows: number): string {
  const kind = kindOf(store);
  const shape = `${kind} ${table} ${rows} ${alike} / ${own}`;
  let statement = statements.get(shape);
  if (statement === undefined) {
    const columns = sql.join([...alike, ...own].map((name) => sql.ref(name)));
    const { sql: opening } = sql`insert into ${sql.table(table)} (${columns})`.compile(store);
    statement = `${opening} ${(kind === 'sqlite' ? sqliteRows : postgresRows)(alike, own, rows)}`;
    if (statements.size === MOST_KEPT) statements.clear();
    statements.set(shape, statement);
  }
  return statement;
}

/** Inserts rows that all have the same keys. A value that they share is sent once, since sending is half the cost. */
export async function insertMany<T extends keyof Tables>(store: Store, table: T, rows: Tables[T][]): Promise<void> {
  type Column = keyof Tables[T] & string;
  const [first] = rows;
  if (!first) return;
  const columns = Object.keys(first) as Column[];
  const own = columns.filter((name, at) => at === 0 || rows.some((row) => row[name] !== first[name]));
  const alike = columns.filter((name) => !own.includes(name));
  for (const some of chunksOf(rows, Math.floor(MOST_PARAMETERS / own.length))) {
    const values: unknown[] = alike.map((name) => first[name]);
    for (const row of some) for (const name of own) values.push(row[name]);
    await store.executeQuery(CompiledQuery.raw(statementFor(store, table, alike, own, some.length), values));
  }
}
