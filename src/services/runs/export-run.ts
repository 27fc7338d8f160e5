// Runs as JSON and CSV, in pieces, since a run's results or records may not fit in memory.

import { resultsCsv } from '../../core/csv.ts';
import type { Result } from '../../core/result.ts';
import type { AnyRun } from '../../core/run.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import type { RunTelemetry } from '../../core/telemetry/timeline.ts';
import { safeJson } from '../../core/text.ts';
import { timedHeader, timedLines } from '../../core/timed-csv.ts';
import { RUN_FORMAT } from '../../core/written-run.ts';
import { listAttachments, withData } from '../../store/attachments.ts';
import { streamPictures } from '../../store/pictures.ts';
import { listResults, type ResultFilter, resultsOfRuns, streamResults } from '../../store/results.ts';
import { everyRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { keptRequests, keptTelemetry, withPruned } from '../retention/kept.ts';

export interface Selection extends Pick<ResultFilter, 'model' | 'hardware'> {
  /** By default every run, and the attachments that name none. */
  runs?: readonly AnyRun[];
  /** And without pictures, which are an image run's replies. */
  withoutRequests?: boolean;
}

export type Exported = Record<'runs' | 'results' | 'requests' | 'attachments', number> & {
  pictures?: number;
  /** Runs whose records and telemetry the retention rule had removed. */
  pruned?: number;
};

export const nothingExported = (): Exported => ({ runs: 0, results: 0, requests: 0, attachments: 0 });

const PIECE_LENGTH = 2 ** 16;

const isFiltered = ({ model, hardware }: Selection): boolean => Boolean(model || hardware);

/** A whole measured run in the order of its spec, and any other by date and id. */
async function* resultsOfRun(store: Store, run: AnyRun, selection: Selection = {}): AsyncGenerator<Result> {
  const { model, hardware } = selection;
  if (run.spec && !isFiltered(selection)) yield* await resultsOfRuns(store, [run.id]);
  else yield* streamResults(store, { model, hardware, runId: run.id });
}

type Values = AsyncIterable<unknown> | Iterable<unknown>;

/** One list of an export's document. */
export async function* member(
  name: keyof Exported | keyof RunTelemetry,
  values: Values,
  counts?: Partial<Record<string, number>>,
): AsyncGenerator<string> {
  let [text, separator] = [`,"${name}":[`, '\n'];
  for await (const value of values) {
    text += separator + safeJson(value);
    separator = ',\n';
    if (counts) counts[name] = (counts[name] ?? 0) + 1;
    if (text.length < PIECE_LENGTH) continue;
    yield text;
    text = '';
  }
  yield `${text}\n]`;
}

async function* picturesOf(store: Store, results: readonly { id: string }[]): AsyncGenerator<object> {
  for await (const { result_id, position, media_type, bytes } of streamPictures(store, results)) {
    yield { result_id, position, media_type, data: bytes.toString('base64') };
  }
}

/** The run comes first and records follow their results, so that an import can stream it. */
async function* documentOf(
  store: Store,
  stored: AnyRun | null,
  selection: Selection,
  counts: Exported,
): AsyncGenerator<string> {
  const run = stored && (await withPruned(store, stored));
  if (run?.pruned_at) counts.pruned = (counts.pruned ?? 0) + 1;
  const recorded: { id: string }[] = [];
  async function* results(): AsyncGenerator<Result> {
    for await (const result of run ? resultsOfRun(store, run, selection) : []) {
      if (run?.spec && !selection.withoutRequests) recorded.push({ id: result.id });
      // An export is made to be passed on, and what a machine cost is for its owner alone.
      yield result.pricing?.own ? { ...result, pricing: { ...result.pricing, own: undefined } } : result;
    }
  }
  yield safeJson({ format: RUN_FORMAT, run }).slice(0, -1);
  yield* member('results', results(), counts);
  yield* member('requests', run ? keptRequests(store, run, recorded) : [], counts);
  if (run?.spec?.kind === 'image') yield* member('pictures', picturesOf(store, recorded), counts);
  // An attachment is of a whole run, and may tell of the models that a filter leaves out.
  const attachments = isFiltered(selection) ? [] : await listAttachments(store, run?.id ?? null);
  yield* member('attachments', withData(store, attachments), counts);
  // So is telemetry.
  const telemetry = run?.spec && !isFiltered(selection) ? await keptTelemetry(store, run.id) : null;
  for (const name of ['spans', 'samples'] as const) if (telemetry?.[name].length) yield* member(name, telemetry[name]);
  yield '}';
}

/** As `runExportSchema` has it. */
export async function* exportRun(store: Store, run: AnyRun): AsyncGenerator<string> {
  yield* documentOf(store, run, {}, nothingExported());
  yield '\n';
}

/** A list of them, newest first. `counts` grows as it goes. */
export async function* exportRuns(store: Store, selection: Selection, counts: Exported): AsyncGenerator<string> {
  const { runs, model, hardware } = selection;
  yield '[';
  for await (const run of runs ?? everyRun(store)) {
    if (isFiltered(selection) && (await listResults(store, { model, hardware, runId: run.id }, 1)).items.length === 0)
      continue;
    yield counts.runs++ === 0 ? '\n' : ',\n';
    yield* documentOf(store, run, selection, counts);
  }
  if (!runs && !isFiltered(selection) && (await listAttachments(store, null)).length > 0) {
    yield counts.runs === 0 ? '\n' : ',\n';
    yield* documentOf(store, null, selection, counts);
  }
  yield '\n]\n';
}

/** Compute runs have columns of their own, as image runs do. Any mix of kinds has a row for each result. */
export async function* runCsv(store: Store, ...runs: AnyRun[]): AsyncGenerator<string> {
  async function* results(): AsyncGenerator<Result> {
    for (const run of runs) yield* resultsOfRun(store, run);
  }
  const kind = runs[0]?.kind ?? '';
  if (isTimedKind(kind) && runs.every((run) => run.kind === kind)) {
    yield timedHeader(kind);
    for await (const result of results()) yield timedLines(kind, result);
    return;
  }
  yield* resultsCsv(results);
}
