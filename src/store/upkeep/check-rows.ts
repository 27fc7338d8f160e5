// What the rows themselves must be, on either database.
import { hash } from 'node:crypto';
import { formatCount } from '../../core/format.ts';
import type { Store, Tables } from '../schema.ts';
import { batchesOf } from './batches.ts';
import { ask, labelOf, namesOf, quoted, type Reference, type Row, type Table } from './tables.ts';
import { step, type Watch } from './watch.ts';

const EXAMPLES = 3;

/** Rows of one table that are wrong in one way. */
export interface BadRows {
  code: 'reference' | 'json' | 'picture';
  what: string;
  count: number;
  /** The keys of the first few. */
  examples: string[];
}

/** Its type asks for a line for each table, so a new one does not compile without it. */
const JSON_COLUMNS: { [Name in keyof Tables]: (keyof Tables[Name])[] } = {
  assignments: ['lanes'],
  attachments: ['name', 'data'],
  baselines: [],
  changes: ['previous'],
  configs: [],
  good_runs: [],
  imports: ['named'],
  machines: ['overrides', 'ownership'],
  marks: [],
  members: ['settings', 'seen'],
  pictures: [],
  pitwall_days: [],
  pitwall_tallies: [],
  pitwall_unsettled: [],
  plans: [],
  pruned: [],
  registry: ['entry'],
  requests: ['record'],
  results: ['workload', 'engine', 'flags', 'metrics', 'intervals', 'setup', 'details', 'metered'],
  revision: [],
  runs: ['spec', 'machine', 'machines', 'fits', 'origin', 'owner'],
  settings: ['value'],
  sources: ['source'],
  telemetry: ['data'],
  tokens: [],
};

/** Results and attachments have this too, though the database does not hold them to it. */
const TO_SOURCE: Reference = { columns: ['source_id'], table: 'sources', to: ['id'] };

export async function orphansIn(store: Store, table: Table): Promise<BadRows[]> {
  const hasSource = table.columns.some(({ name }) => name === 'source_id');
  const found: BadRows[] = [];
  for (const { columns, table: parent, to } of [...table.references, ...(hasSource ? [TO_SOURCE] : [])]) {
    const own = columns.map((name) => `child.${quoted(name)}`);
    const match = own.map((name, at) => `parent.${quoted(to[at] as string)} = ${name}`).join(' and ');
    const orphans = `from ${quoted(table.name)} child where ${own.map((name) => `${name} is not null`).join(' and ')}
      and not exists (select 1 from ${quoted(parent)} parent where ${match})`;
    const count = Number((await ask(store, `select count(*) as count ${orphans}`))[0]?.count);
    if (count === 0) continue;
    const rows = await ask(store, `select ${namesOf(table.key)} ${orphans} limit ${EXAMPLES}`);
    const what = `${columns.join(', ')} is not in ${parent}`;
    found.push({ code: 'reference', what, count, examples: rows.map((row) => labelOf(table, row)) });
  }
  return found;
}

function isJson(value: unknown): boolean {
  try {
    JSON.parse(value as string);
    return true;
  } catch {
    return false;
  }
}

const isWholePicture = ({ data, sha256 }: Row): boolean =>
  data instanceof Uint8Array && hash('sha256', data) === sha256;

/** Reads every value of every row, which is also what makes PostgreSQL meet a damaged page. */
export async function readThrough(store: Store, table: Table, watch: Watch): Promise<{ rows: number; bad: BadRows[] }> {
  const listed: string[] = JSON_COLUMNS[table.name as keyof Tables] ?? [];
  const json = table.columns.filter(({ name }) => listed.includes(name));
  const bad = new Map<string, BadRows>();
  function add(code: BadRows['code'], what: string, row: Row): void {
    const kind = bad.get(what) ?? { code, what, count: 0, examples: [] };
    if (kind.count++ < EXAMPLES) kind.examples.push(labelOf(table, row));
    bad.set(what, kind);
  }
  let rows = 0;
  for await (const batch of batchesOf(store, table, 'stored')) {
    await step(watch, `Checking ${table.name}: ${formatCount(rows)} rows…`);
    for (const row of batch) {
      for (const { name } of json) if (!isJson(row[name])) add('json', `${name} is not JSON`, row);
      if (table.name === 'pictures' && !isWholePicture(row)) add('picture', 'the picture does not match its hash', row);
    }
    rows += batch.length;
  }
  return { rows, bad: [...bad.values()] };
}
