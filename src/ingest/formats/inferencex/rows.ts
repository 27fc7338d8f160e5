// The files whose rows are benchmarks or evals that need no other file.
import type { Item, Json, JsonFormat, RowReader } from '../../format.ts';
import { identityOf } from '../../identity.ts';
import type { Input } from '../../input.ts';
import { benchmarkOf } from './benchmarks.ts';
import { evalOf } from './evals.ts';
import { harnessCredit, type Place, publishedCredit } from './origin.ts';

function rowsOf(read: (row: Json, place: Place) => Item, creditOf: (input: Input) => string): JsonFormat['reader'] {
  return (input: Input): RowReader => {
    const credit = creditOf(input);
    return (row: Json, number: number): Item[] => [read(row, { row: number, credit })];
  };
}

/** To be served again. With no run to go by, a detail that had changed would make the row another result. */
function keepSiteIds({ id, config_id }: Json, details: Json): void {
  for (const [name, value] of Object.entries({ site_id: Number(id), site_config_id: Number(config_id) })) {
    if (Number.isSafeInteger(value) && value > 0) details[name] = value;
  }
}

/**
 * The API gives no lengths, so two of its evals may differ in nothing but their ids. They are numbered, since an id
 * would change when the site reads a run again.
 */
function apiEvals(input: Input): RowReader {
  const credit = publishedCredit(input);
  const idsOf = new Map<string, string[]>();
  return (row: Json, number: number): Item[] => {
    const item = evalOf(row, { row: number, credit });
    if (item.type !== 'result' || row.id === undefined) return [item];
    const alike = `${item.run?.id} ${identityOf(item.result, null)} ${item.result.metrics.em_flexible}`;
    const ids = idsOf.get(alike) ?? [];
    idsOf.set(alike, ids);
    const id = JSON.stringify(row.id);
    item.result.setup.occurrence = ids.indexOf(id) + 1 || ids.push(id);
    if (item.run) keepSiteIds(row, item.result.details);
    return [item];
  };
}

const isRaw = (row: Json): boolean =>
  'tput_per_gpu' in row || 'infmax_model_prefix' in row || ('hw' in row && ('conc' in row || 'users' in row));

const isFromApi = (row: Json): boolean => 'hardware' in row && 'metrics' in row && 'conc' in row;

export const ROW_FORMATS: JsonFormat[] = [
  {
    name: 'inferencex-api',
    detect: (row: Json): boolean => isFromApi(row) && !('task' in row),
    reader: rowsOf(benchmarkOf, publishedCredit),
  },
  {
    name: 'inferencex-row',
    detect: (row: Json): boolean => isRaw(row) && !('task' in row),
    reader: rowsOf(benchmarkOf, harnessCredit),
  },
  { name: 'inferencex-api-eval', detect: isFromApi, reader: apiEvals },
  {
    name: 'inferencex-eval',
    detect: (row: Json): boolean => 'task' in row && (isRaw(row) || 'em_strict' in row),
    reader: rowsOf(evalOf, harnessCredit),
  },
];
