// The responses of the dashboard that are not lists of benchmarks, evals or run stats.
import { isObject } from '../../../core/json.ts';
import { type Item, type Json, type JsonFormat, RowError, type RowReader } from '../../format.ts';
import type { Input, RunRef } from '../../input.ts';
import { nameOf } from '../../values.ts';
import { benchmarkOf } from './benchmarks.ts';
import { changeOf, eachOf } from './changelogs.ts';
import { evalOf } from './evals.ts';
import { Telemetry } from './gpu-metrics.ts';
import { lowered } from './keys.ts';
import { publishedCredit, runOfRecord } from './origin.ts';
import { Log } from './server-logs.ts';

function response(
  name: string,
  detect: JsonFormat['detect'],
  read: (body: Json, credit: string) => Item[],
): JsonFormat {
  return {
    name,
    detect,
    reader:
      (input: Input): RowReader =>
      (body: Json): Item[] =>
        read(body, publishedCredit(input)),
  };
}

/** Says once for a file why its rows are not stored. */
export function skipping(name: string, detect: JsonFormat['detect'], reason: string): JsonFormat {
  return {
    name,
    detect,
    reader(): RowReader {
      const items: Item[] = [{ type: 'skipped', reason }];
      return (): Item[] => items.splice(0);
    },
  };
}

const objectsIn = (list: unknown): Json[] => (Array.isArray(list) ? list.filter(isObject).map(lowered) : []);

function readWorkflows(body: Json, credit: string): Item[] {
  const runs = new Map(objectsIn(body.runs).map((run) => [String(run.github_run_id), runOfRecord(run)]));
  return eachOf(body.changelogs, 'changelogs', (entry, row) => {
    const { workflow_run_id: id, date } = entry;
    return changeOf(entry, { row, credit, run: runs.get(String(id)) ?? runOfRecord({ github_run_id: id, date }) });
  });
}

function runOfInfo(body: Json): RunRef | undefined {
  const infos = objectsIn([body.runinfo ?? body.runinfos].flat());
  if (infos.length !== 1) return undefined;
  const [{ id, name, url, createdat, conclusion, sha, branch }] = infos as [Json];
  return runOfRecord({
    github_run_id: id,
    name,
    html_url: url,
    created_at: createdat,
    conclusion,
    head_sha: sha,
    head_branch: branch,
  });
}

function readUnofficial(body: Json, credit: string): Item[] {
  const run = runOfInfo(body);
  return [
    ...eachOf(body.benchmarks, 'benchmarks', (one, row) => benchmarkOf(one, { row, credit, run })),
    ...eachOf(body.evaluations, 'evaluations', (one, row) => evalOf(one, { row, credit, run })),
  ];
}

/** The dashboard writes 0 for a reading that it lacks, and a GPU that is on has none of these at 0. */
const NEVER_ZERO = ['power', 'temperature', 'smclock', 'memclock'];

function readTelemetry(body: Json, credit: string): Item[] {
  const run = runOfInfo(body);
  return eachOf(body.artifacts, 'artifacts', ({ name, data }, row) => {
    const telemetry = new Telemetry();
    for (const sample of objectsIn(data)) {
      telemetry.add({ ...sample, ...Object.fromEntries(NEVER_ZERO.map((key) => [key, sample[key] || null])) });
    }
    const job = (nameOf(name, 'name') ?? '').replace(/^gpu_metrics_/, '');
    return telemetry.item(`${job}/gpu_metrics.csv`, { row, credit, run }, run !== undefined);
  });
}

function readLog({ id, serverlog }: Json, credit: string): Item[] {
  if (typeof serverlog !== 'string') throw new RowError('serverLog must be text.');
  return [new Log().add(serverlog).item(`benchmark ${nameOf(id, 'id')}`, { row: 1, credit })];
}

const hasRun = (body: Json): boolean => 'runinfo' in body || 'runinfos' in body;

export const API_FORMATS: JsonFormat[] = [
  response('inferencex-api-workflows', (body) => 'runs' in body && 'changelogs' in body, readWorkflows),
  response(
    'inferencex-unofficial-run',
    (body) => hasRun(body) && ('benchmarks' in body || 'evaluations' in body),
    readUnofficial,
  ),
  response('inferencex-api-gpu-metrics', (body) => hasRun(body) && 'artifacts' in body, readTelemetry),
  response('inferencex-api-server-log', (body) => 'serverlog' in body, readLog),
  skipping(
    'inferencex-api-availability',
    (row) =>
      ['model', 'hardware', 'spec_method', 'isl', 'date'].every((key) => key in row) &&
      !('conc' in row || 'metrics' in row),
    'It lists the days on which InferenceX has results, and holds none itself.',
  ),
  skipping(
    'inferencex-api-submissions',
    (body) => Array.isArray(body.summary) && Array.isArray(body.volume),
    "It counts InferenceX's results, and holds none itself.",
  ),
];
