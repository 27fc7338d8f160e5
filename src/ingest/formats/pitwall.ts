// What another Pitwall wrote: `export`, `runs show --json`, `race --json`, `sweep --json` and `results --json`.
import { attachmentSchema } from '../../core/attachment.ts';
import { PitwallError } from '../../core/errors.ts';
import { isObject } from '../../core/json.ts';
import { DERIVED_METRICS } from '../../core/registry/cost.ts';
import type { RawResult, RequestRecord } from '../../core/result.ts';
import type { AnyRun, ImportedRun } from '../../core/run.ts';
import { runTelemetrySchema } from '../../core/telemetry/timeline.ts';
import { oneLine } from '../../core/text.ts';
import {
  firstProblem,
  type Problem,
  RUN_FORMAT,
  readWrittenRun,
  timedProblem,
  writtenRecordSchema,
  writtenResultSchema,
} from '../../core/written-run.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import type { Item, Json, JsonFormat, RowReader } from '../format.ts';
import type { Input, RunRef } from '../input.ts';
import { writtenPictureSchema } from '../written-picture.ts';

/** How these documents open. Their lists can be read a part at a time, since the run comes before them. */
export const PITWALL_OPENING =
  /^\{\s*("format":\s*"pitwall-run\/|"run":\s*\{\s*"id":|"results":\s*\[\s*\{\s*"id":\s*"[^"]*",\s*"run_id":)/;

const UNFINISHED = 'This run had not ended when it was exported. Its finished points are kept.';

const said = ([field, problem]: Problem): string => oneLine(`${field}: ${problem}`, 200);
const idOf = (value: unknown): string => oneLine(String(isObject(value) ? JSON.stringify(value.id) : 'with no id'), 60);

function listOf(document: Json, key: string): unknown[] {
  const list = document[key] ?? [];
  if (Array.isArray(list)) return list;
  throw new PitwallError('bad_file', `Its ${key} are not a list. Export it again.`);
}

function refOf(run: AnyRun, input: Input): RunRef {
  // Nothing here is running it, and nothing would ever end it.
  const measured: AnyRun = run.status === 'running' ? { ...run, status: 'failed', error: UNFINISHED } : run;
  const origin = run.spec === null ? run.origin : { url: input.run?.url };
  return { id: run.id, label: run.label, started_at: run.started_at, ...origin, measured };
}

/** For results that came without their run, until it comes too. */
function standIn({ run_id: id, date, method, source }: RawResult, pitwall_version: string): RunRef {
  const origin = { url: source?.url ?? null, attempt: null, conclusion: null, commit: null, branch: null };
  const blank = { error: null, label: null, ended_at: null, spec: null, machine: null };
  const measured: ImportedRun = {
    id,
    kind: 'imported',
    status: 'ok',
    started_at: date,
    method,
    pitwall_version,
    origin,
    ...blank,
  };
  return { id, measured };
}

class Reader {
  readonly #input: Input;
  readonly #version = pitwallVersion();
  /** Results and attachments so far, which are this format's rows. */
  #rows = 0;
  #run: RunRef | undefined;
  #refusedRun: string | undefined;
  /** For each result of the present run, how many of its records have come. */
  readonly #records = new Map<string, number>();

  constructor(input: Input) {
    this.#input = input;
  }

  #result(written: unknown): Item {
    const row = ++this.#rows;
    const rejected = (problem: Problem): Item => ({
      type: 'rejected',
      row,
      reason: `Result ${idOf(written)} cannot be read (${said(problem)}).`,
    });
    const { data: result, error } = writtenResultSchema.safeParse(written);
    if (!result) return rejected(firstProblem(error));
    if (this.#run && result.run_id !== this.#run.id) return rejected(['run_id', `it must be ${this.#run.id}`]);
    const problem = this.#run?.measured && timedProblem(this.#run.measured, result);
    if (problem) return rejected(problem);
    for (const name of DERIVED_METRICS) if (name in result.metrics) delete result.metrics[name];
    if (this.#run?.measured?.spec) this.#records.set(result.id, 0);
    const run = this.#run ?? standIn(result, this.#version);
    return { type: 'result', row, result, run, source: result.source ?? undefined };
  }

  #attachment(written: unknown): Item {
    const row = ++this.#rows;
    const { data, error } = attachmentSchema.safeParse(written);
    if (!data) {
      const reason = `Attachment ${idOf(written)} cannot be read (${said(firstProblem(error))}).`;
      return { type: 'rejected', row, reason };
    }
    const attachment = { kind: data.kind, name: data.name, date: data.date, data: data.data ?? null };
    return { type: 'attachment', row, attachment, run: this.#run, source: data.source };
  }

  /** A point with only some of its records would be drawn wrongly, so a bad one fails the file. */
  #requests(list: unknown[]): Item[] {
    const found = new Map<string, [number, RequestRecord][]>();
    for (const written of list) {
      const id = isObject(written) ? String(written.result_id) : '';
      const position = this.#records.get(id);
      if (position === undefined) continue;
      const { data, error } = writtenRecordSchema.safeParse(written);
      if (!data) {
        const problem = `Request ${position + 1} of result ${id} cannot be read (${said(firstProblem(error))}).`;
        throw new PitwallError('bad_file', `${problem} Export it again, or with --no-requests.`);
      }
      this.#records.set(id, position + 1);
      if (!found.has(id)) found.set(id, []);
      found.get(id)?.push([position, data]);
    }
    return [...found].map(([result_id, records]) => ({ type: 'requests', result_id, records }));
  }

  /** No figure rests on one, so a damaged one is left out alone. Importing a sound copy adds it. */
  #pictures(list: unknown[]): Item[] {
    const spec = this.#run?.measured?.spec;
    if (spec?.kind !== 'image' || list.length === 0) return [];
    const schema = writtenPictureSchema(spec);
    return list.flatMap((written): Item[] => {
      const result_id = isObject(written) ? String(written.result_id) : '';
      if (!this.#records.has(result_id)) return [];
      const { data: picture, error } = schema.safeParse(written);
      if (picture) return [{ type: 'picture', result_id, picture }];
      const problem = `An image of result ${result_id} cannot be read (${said(firstProblem(error))}), and is left out.`;
      return [{ type: 'note', message: `${problem} Export it again.` }];
    });
  }

  /** No figure rests on it, so the run's results are kept without it when it cannot be read. */
  #telemetry({ spans = [], samples = [] }: Json): Item[] {
    if (!this.#run?.measured?.spec) return [];
    const { id } = this.#run;
    const { data, error } = runTelemetrySchema.safeParse({ spans, samples });
    if (data)
      return data.spans.length + data.samples.length > 0 ? [{ type: 'telemetry', run_id: id, telemetry: data }] : [];
    return [
      {
        type: 'note',
        message: `Telemetry of run ${id} cannot be read (${said(firstProblem(error))}), and is left out.`,
      },
    ];
  }

  read(document: Json): Item[] {
    if (document.format !== undefined && document.format !== RUN_FORMAT) {
      const problem = `Its format is ${oneLine(JSON.stringify(document.format), 40)}, and this Pitwall reads ${RUN_FORMAT}.`;
      throw new PitwallError('bad_file', `${problem} A newer Pitwall wrote it: update this one.`);
    }
    const results = listOf(document, 'results');
    const run = document.run == null ? undefined : readWrittenRun(document.run);
    if (Array.isArray(run)) {
      const [id, row] = [idOf(document.run), this.#rows + 1];
      const reason = `Run ${id} cannot be read (${said(run)}), so none of it is imported.`;
      const isTold = id === this.#refusedRun;
      this.#refusedRun = id;
      this.#rows += results.length;
      return isTold ? [] : [{ type: 'rejected', row, reason }];
    }
    if (run?.id !== this.#run?.id) this.#records.clear();
    this.#run = run && refOf(run, this.#input);
    return [
      // A run that failed at its start has no results, and is a record all the same.
      ...(this.#run?.measured?.spec ? [{ type: 'run' as const, run: this.#run }] : []),
      ...results.map((one) => this.#result(one)),
      ...this.#requests(listOf(document, 'requests')),
      ...this.#pictures(listOf(document, 'pictures')),
      ...listOf(document, 'attachments').map((one) => this.#attachment(one)),
      ...this.#telemetry(document),
    ];
  }
}

function detect({ format, run, results }: Json): boolean {
  if (typeof format === 'string' && format.startsWith('pitwall-run/')) return true;
  if (isObject(run) && 'pitwall_version' in run) return true;
  return Array.isArray(results) && results.some((one) => isObject(one) && 'run_id' in one && 'model_raw' in one);
}

function reader(input: Input): RowReader {
  const one = new Reader(input);
  return (document) => one.read(document);
}

/** `results --json` when nothing matched. */
const isEmptyList = (row: Json): boolean =>
  Array.isArray(row.results) &&
  row.results.length === 0 &&
  Object.keys(row).every((key) => key === 'results' || key === 'next');

export const PITWALL_JSON: JsonFormat[] = [
  { name: 'pitwall', detect: (row: Json): boolean => detect(row) || isEmptyList(row), reader },
];
