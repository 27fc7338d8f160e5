// The dashboard's database dump: a JSON file for each table, whose rows point to those of others.
import { PitwallError } from '../../../core/errors.ts';
import { isObject } from '../../../core/json.ts';
import { oneLine } from '../../../core/text.ts';
import { decoded } from '../../../machine/decode.ts';
import { type Item, type Json, type JsonFormat, RowError, type RowReader, type TextFormat } from '../../format.ts';
import type { Input, RunRef } from '../../input.ts';
import { jsonRows } from '../../text/json-rows.ts';
import { skipping } from './api.ts';
import { benchmarkOf } from './benchmarks.ts';
import { changeOf } from './changelogs.ts';
import { evalOf } from './evals.ts';
import { lowered } from './keys.ts';
import { type Place, publishedCredit, runOfRecord } from './origin.ts';
import { statsItem, statsOf } from './run-stats.ts';
import { Log } from './server-logs.ts';

const NAME = 'inferencex-dump';

async function* rowsOf(input: Input, table: string): AsyncGenerator<Json> {
  const file = input.sibling(`${table}.json`);
  if (!file) {
    throw new PitwallError(
      'bad_file',
      `It is a table of a database dump, and needs ${table}.json beside it. Import the whole dump.`,
    );
  }
  try {
    for await (const rows of jsonRows(decoded(file.open()))) yield* rows.filter(isObject).map(lowered);
  } catch (error) {
    if (!(error instanceof PitwallError)) throw error;
    throw new PitwallError('bad_file', `It needs ${table}.json, which is broken. ${error.message}`);
  }
}

/** Ids are numbers in some columns and text in others. */
async function lookup(input: Input, table: string): Promise<(id: unknown, field: string) => Json> {
  const rows = new Map<string, Json>();
  for await (const row of rowsOf(input, table)) rows.set(String(row.id), row);
  return (id: unknown, field: string): Json => {
    const row = rows.get(String(id));
    if (!row)
      throw new RowError(`${field} is ${oneLine(JSON.stringify(id) ?? 'absent', 60)}, which is not in ${table}.json.`);
    return row;
  };
}

async function placesOf(input: Input): Promise<(id: unknown, row: number) => Place> {
  const recordOf = await lookup(input, 'workflow_runs');
  const runs = new Map<unknown, RunRef | undefined>();
  const credit = publishedCredit(input);
  return (id: unknown, row: number): Place => {
    if (!runs.has(id)) runs.set(id, runOfRecord(recordOf(id, 'workflow_run_id')));
    return { row, credit, run: runs.get(id) };
  };
}

const logName = (id: unknown): string => `log ${oneLine(String(id), 40)}`;

async function results(input: Input): Promise<RowReader> {
  const [configOf, placeOf] = [await lookup(input, 'configs'), await placesOf(input)];
  return (row: Json, number: number): Item[] => {
    const joined = { ...configOf(row.config_id, 'config_id'), ...row };
    const item = ('task' in row ? evalOf : benchmarkOf)(joined, placeOf(row.workflow_run_id, number));
    if (item.type === 'result' && row.server_log_id) item.result.details.server_log = logName(row.server_log_id);
    return [item];
  };
}

async function attachments(input: Input): Promise<RowReader> {
  const placeOf = await placesOf(input);
  return (row: Json, number: number): Item[] => {
    const place = placeOf(row.workflow_run_id, number);
    if ('config_keys' in row) return [changeOf(row, place)];
    const stats = statsOf(row);
    return [statsItem(stats, stats.hardware, null, place)];
  };
}

/** A log knows nothing of its run. The results that point to it do. */
async function logs(input: Input): Promise<RowReader> {
  const runIds = new Map<string, unknown>();
  const placeOf = input.sibling('benchmark_results.json') ? await placesOf(input) : null;
  if (placeOf) {
    for await (const { server_log_id, workflow_run_id } of rowsOf(input, 'benchmark_results')) {
      if (server_log_id) runIds.set(String(server_log_id), workflow_run_id);
    }
  }
  return ({ id, server_log }: Json, row: number): Item[] => {
    if (typeof server_log !== 'string') throw new RowError('server_log must be text.');
    const runId = runIds.get(String(id));
    const place = placeOf && runId !== undefined ? placeOf(runId, row) : { row, credit: publishedCredit(input) };
    return [new Log().add(server_log).item(logName(id), place)];
  };
}

const isLookup = (row: Json): boolean =>
  'id' in row && ('github_run_id' in row || ('hardware' in row && 'spec_method' in row && !('metrics' in row)));

export const DUMP_FORMATS: JsonFormat[] = [
  { name: NAME, detect: (row: Json): boolean => 'config_id' in row && 'workflow_run_id' in row, reader: results },
  {
    name: NAME,
    detect: (row: Json): boolean => 'workflow_run_id' in row && ('config_keys' in row || 'n_success' in row),
    reader: attachments,
  },
  { name: NAME, detect: (row: Json): boolean => 'id' in row && 'server_log' in row, reader: logs },
  skipping(NAME, isLookup, 'It is a lookup table of a database dump, and is read with the tables that point to it.'),
];

/** Zstandard's first bytes, of which two are not text. */
const ZSTD = '(\ufffd/\ufffd';

export const PG_DUMP: TextFormat = {
  name: 'pg_dump',
  detect: (head: string, { path }: Input): boolean =>
    head.startsWith('PGDMP') || (head.startsWith(ZSTD) && /dump/i.test(path.at(-1) ?? '')),
  read(): never {
    const remedy = 'Restore it with pg_restore, write each table as a JSON array, and import that folder';
    throw new PitwallError(
      'bad_file',
      `It is a pg_dump archive, which only PostgreSQL reads. ${remedy} (docs/formats-inferencex.md).`,
    );
  },
};
