// One file's way into the store.

import type { Source } from '../core/result.ts';
import type { Journal } from '../store/imports/journal.ts';
import { addPicture } from '../store/imports/pictures.ts';
import { RequestLedger } from '../store/imports/requests.ts';
import { type Kept, pack, ResultLedger } from '../store/imports/results.ts';
import { TelemetryLedger } from '../store/imports/telemetry.ts';
import { prunedAt } from '../store/retention.ts';
import { complete } from './complete.ts';
import { isExcluded } from './excluded.ts';
import type { Item } from './format.ts';
import type { Hints } from './hints.ts';
import { digestOf, identityOf } from './identity.ts';
import type { Input, RunRef } from './input.ts';
import { type AttachmentArrival, keepAttachments } from './keep-attachments.ts';
import { type Arrival, keepResults } from './keep-results.ts';
import { FAR_LENGTHS, hasFarLengths } from './lengths.ts';
import { readInput } from './read.ts';
import { Runs, runOfRow } from './runs.ts';
import { MOST_LISTED, Tally } from './tally.ts';

const PRUNED =
  'Records and telemetry that the retention rule removed are not added again. To have them, delete their run and import it anew.';

/** A file's own run is known by this many of its first rows, so the number can never change. */
const BATCH = 1000;

type Placed = Extract<Item, { type: 'result' | 'attachment' }>;

export interface FileOptions {
  /** From the file's names. */
  named: Hints;
  flags: Hints;
  signal: AbortSignal;
  /** Whether the rows of a run stay out, as the reason. */
  leftOut(run: string): Promise<string | null>;
  onRows(count: number): void;
}

/** Aggregates are `results_…`, `eval_results_all` and the run's stats. */
const isJobs = (artifact: string): boolean => !/^(results_|eval_results_|run[-_]stats)/i.test(artifact);

class FileImport {
  readonly tally = new Tally();
  readonly #journal: Journal;
  readonly #ledger: ResultLedger;
  readonly #requests: RequestLedger;
  readonly #telemetry: TelemetryLedger;
  readonly #input: Input;
  readonly #options: FileOptions;
  readonly #hints: Hints;
  readonly #runs: Runs;
  /** The run that is being read has lost its records here, and takes no more. */
  #isPruned = false;
  readonly #leftOut = new Set<string>();
  readonly #sources = new Map<string, [Source, string]>();
  #results: Arrival[] = [];
  #attachments: AttachmentArrival[] = [];
  #fileDigest: string | undefined;
  #storing = Promise.resolve();
  /** Where the records and pictures of another Pitwall's result go, if not under its own id. Null for nowhere. */
  readonly #moved = new Map<string, string | null>();

  constructor(journal: Journal, input: Input, options: FileOptions) {
    this.#journal = journal;
    this.#ledger = new ResultLedger(journal);
    this.#requests = new RequestLedger(journal);
    this.#telemetry = new TelemetryLedger(journal);
    this.#input = input;
    this.#options = options;
    this.#hints = {
      ...options.flags,
      ...Object.fromEntries(Object.entries(options.named).filter(([, value]) => value != null)),
    };
    this.#runs = new Runs(journal);
  }

  #sourceOf(item: Placed, format: string, run: RunRef | undefined): [Source, string] {
    const { name, artifact, credit } = this.#input;
    const key = item.source ? JSON.stringify(item.source) : `${format} ${run?.url} ${run?.attempt} ${item.credit}`;
    let known = this.#sources.get(key);
    if (!known) {
      const source = item.source ?? {
        format,
        file: name,
        url: run?.url ?? null,
        credit: item.credit ?? credit ?? null,
        attempt: run?.attempt ?? null,
        artifact: artifact?.name ?? null,
        artifact_id: artifact?.id ?? null,
        is_job: artifact !== undefined && isJobs(artifact.name),
      };
      known = [source, this.#journal.sourceId(source) as string];
      this.#sources.set(key, known);
    }
    return known;
  }

  /** Stores a run that this file has not named yet, unless it stays out. */
  async #enter(run: RunRef, method: string): Promise<void> {
    const reason = await this.#options.leftOut(run.id);
    if (reason !== null) {
      this.#leftOut.add(run.id);
      return void this.tally.skipped.push({ file: `run ${run.id}`, reason });
    }
    if (isExcluded(run.id))
      this.tally.note(
        `InferenceX excludes run ${run.id} from its own results. \`pitwall runs delete ${run.id}\` removes it.`,
      );
    await this.#runs.save(run, method);
    this.tally.runs.add(run.id);
  }

  #place(item: Placed, format: string, run: RunRef | undefined): void {
    const [source, sourceId] = this.#sourceOf(item, format, run);
    const runDate = run && this.#runs.saved(run.id)?.started_at?.slice(0, 10);
    if (item.type === 'attachment') {
      const usualDate = item.source ? this.#options.flags.date : (runDate ?? this.#hints.date);
      const attachment = { ...item.attachment, date: item.attachment.date ?? usualDate ?? null };
      return void this.#attachments.push({ attachment, runId: run?.id ?? null, source, sourceId });
    }
    const { result: said, row, unknownMetrics } = item;
    const { named, flags } = this.#options;
    const lanes = run && this.#runs.saved(run.id)?.spec?.lanes;
    if (lanes && said.lane >= lanes.length) {
      if (said.id !== undefined) this.#moved.set(said.id, null);
      return void this.tally.reject({ file: this.#input.name, row, reason: `Run ${run.id} has no lane ${said.lane}.` });
    }
    const hasOwnId = said.id !== undefined;
    const id =
      said.id ??
      identityOf(
        said,
        run ? { id: run.id, isl: said.isl ?? named.isl ?? null, osl: said.osl ?? named.osl ?? null } : null,
      );
    const hasRunDate = said.id === undefined && runDate !== undefined;
    if (hasRunDate) said.date = runDate;
    // Another Pitwall's results are whole already, and their export's name says nothing of them.
    if (!hasOwnId) complete(said, this.#hints);
    else if (Object.values(flags).some((value) => value != null)) complete(said, flags);
    if (!hasOwnId && hasFarLengths(said)) this.tally.note(FAR_LENGTHS);
    for (const name of unknownMetrics ?? [])
      if (this.tally.unknownMetrics.size < MOST_LISTED) this.tally.unknownMetrics.add(name);
    const result = Object.assign(said, { id, run_id: run?.id ?? '', source });
    const arrival = { result, sourceId, packed: '', row, isOfNamedRun: run !== undefined, hasRunDate, hasOwnId };
    pack(arrival);
    this.#results.push(arrival);
  }

  /** Rows that name no run are of the file's own: one for each day that they give, stored once a row of it is new. */
  async #giveRuns(added: Kept[]): Promise<void> {
    const ids = new Map<string | null, string>();
    for (const { result } of added) {
      if (result.run_id !== '') continue;
      const id = ids.get(result.date) ?? digestOf(`${this.#fileDigest} ${result.date}`, 16);
      ids.set(result.date, id);
      if (!this.#runs.saved(id))
        await this.#runs.save({ id, label: this.#input.path.at(-1), started_at: result.date }, result.method);
      result.run_id = id;
    }
  }

  /** Starts to store what has been read, once the batch before it is in. */
  async #flush(): Promise<void> {
    this.#options.signal.throwIfAborted();
    const [results, attachments] = [this.#results, this.#attachments];
    [this.#results, this.#attachments] = [[], []];
    await this.#storing;
    this.#storing = this.#store(results, attachments);
    // Its failure is met at the next wait.
    this.#storing.catch(() => {});
  }

  async #store(results: Arrival[], attachments: AttachmentArrival[]): Promise<void> {
    if (results.length > 0) {
      this.#fileDigest ??= digestOf(
        results
          .map(({ result }) => result.id)
          .sort()
          .join(),
      );
      const moved = await keepResults(this.#ledger, results, this.tally, (added) => this.#giveRuns(added));
      for (const [id, to] of moved) this.#moved.set(id, to);
    }
    if (attachments.length > 0) await keepAttachments(this.#journal, attachments, this.tally);
    this.#options.onRows(results.length);
  }

  /** To its result, which is stored first. */
  async #attach(item: Extract<Item, { type: 'requests' | 'picture' }>): Promise<void> {
    await this.#flush();
    await this.#storing;
    const moved = this.#moved.get(item.result_id);
    if (moved === null) return;
    const id = moved ?? item.result_id;
    await (item.type === 'requests'
      ? this.#requests.add(id, item.records)
      : addPicture(this.#journal, id, item.picture));
  }

  async #read(): Promise<void> {
    const { name: file } = this.#input;
    for await (const { format, items } of readInput(this.#input)) {
      for (const item of items) {
        if (item.type === 'rejected') this.tally.reject({ file, row: item.row, reason: item.reason });
        else if (item.type === 'skipped') {
          this.tally.skipped.push({ file, reason: item.reason });
          if (item.isStranger) this.tally.strangers++;
        } else if (item.type === 'note') this.tally.note(item.message);
        else if (item.type === 'run') {
          if (!this.#runs.saved(item.run.id) && !this.#leftOut.has(item.run.id)) await this.#enter(item.run, '');
          this.#isPruned = (await prunedAt(this.#journal.base ?? this.#journal.store, item.run.id)) !== null;
        } else if (this.#isPruned && (item.type === 'requests' || item.type === 'telemetry')) {
          this.tally.note(PRUNED);
        } else if (item.type === 'requests' || item.type === 'picture') {
          await this.#attach(item);
        } else if (item.type === 'telemetry') {
          await this.#storing;
          const status = this.#runs.saved(item.run_id)?.status;
          if (status && status !== 'running') await this.#telemetry.add(item.run_id, item.telemetry);
        } else {
          const run = runOfRow(item.run, this.#input.run);
          if (run && !this.#runs.saved(run.id) && !this.#leftOut.has(run.id))
            await this.#enter(run, item.type === 'result' ? item.result.method : '');
          if (!run || !this.#leftOut.has(run.id)) this.#place(item, format, run);
          // A dump's logs may be a megabyte each.
          const isLog = item.type === 'attachment' && item.attachment.kind === 'server_log';
          if (isLog || this.#results.length === BATCH || this.#attachments.length === BATCH) await this.#flush();
        }
      }
    }
    await this.#flush();
  }

  async run(): Promise<void> {
    // Nothing may still be writing when a broken file is rolled back.
    await this.#read().finally(() => this.#storing);
    const { new: added, filled, superseded, attachments } = this.tally.counts;
    await this.#journal.count({ added, changed: filled + superseded, attachments: attachments.new });
  }
}

/** Throws for a file that is broken, so call it inside a transaction. */
export async function keepFile(journal: Journal, input: Input, options: FileOptions): Promise<Tally> {
  const file = new FileImport(journal, input, options);
  await file.run();
  return file.tally;
}
