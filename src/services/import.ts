import { randomBytes } from 'node:crypto';
import { canonical } from '../core/canonical.ts';
import { messageOf, PitwallError, systemCode } from '../core/errors.ts';
import { type ImportReport, STOPPED } from '../core/import-report.ts';
import type { Registry } from '../core/registry/registry.ts';
import { NAMED_FIELDS } from '../core/registry/resolve.ts';
import { whyLeftOut } from '../ingest/excluded.ts';
import { type Hints, hintsOf } from '../ingest/hints.ts';
import { digestOf } from '../ingest/identity.ts';
import type { Found, Input, SourceOptions } from '../ingest/input.ts';
import { keepFile } from '../ingest/keep-file.ts';
import { withoutSecrets } from '../ingest/sources/addresses.ts';
import { findInputs } from '../ingest/sources/index.ts';
import { Tally } from '../ingest/tally.ts';
import { analyseAfter } from '../store/analyse.ts';
import { listImports } from '../store/imports/imports.ts';
import { Journal } from '../store/imports/journal.ts';
import { addMark, hasMark, isDeleted } from '../store/imports/marks.ts';
import { kindOf, requireWritable } from '../store/kind.ts';
import { withScratchStore } from '../store/open.ts';
import { patiently } from '../store/outage.ts';
import { loadRegistry } from '../store/registry.ts';
import type { ImportsTable, Store } from '../store/schema.ts';
import { settle } from '../store/summary/settle.ts';
import { configKindOf } from './bench-race/files.ts';
import { unknownNames } from './propose/unknown.ts';

/** Rows that readers may have to count for themselves. Summarising after each of many small files would cost more. */
const MOST_UNSETTLED = 500;

export { withoutSecrets };

/** A file that was read on the machine that sent an upload, and found to be broken or in no known format. */
export interface Unread {
  type: 'unread';
  file: string;
  reason: string;
  isStranger: boolean;
}

export type Finding = Found | Unread;

export interface ImportOrder
  extends Pick<SourceOptions, 'repo' | 'since' | 'workflow' | 'branch' | 'signal' | 'onProgress'> {
  sources: string[];
  /** An upload's files. The sources are then only named in the record, and nothing is opened or fetched. */
  finds?: AsyncIterable<Finding>;
  /** What stands in for what neither a row nor its file's name says. */
  flags: Hints;
  dryRun: boolean;
  /** Told how many rows have been read so far. */
  onCount?(rows: number): void;
}

/** A run that was fetched under other flags is fetched again, since these may fill in its results. */
export function markUnder(flags: Hints, mark: string): string {
  const given = Object.entries(flags).filter(([, value]) => value != null);
  return given.length === 0 ? mark : `${mark} ${digestOf(canonical(Object.fromEntries(given)), 8)}`;
}

/** Through a restart of the database's server. A file whose transaction was broken off is read again. */
function surely<T>(work: () => Promise<T>, order: Pick<ImportOrder, 'signal' | 'onProgress'>): Promise<T> {
  return patiently(work, { signal: order.signal, onWait: () => order.onProgress('Waiting for the database') });
}

export function sourceOptions(store: Store | null, order: Omit<ImportOrder, 'sources' | 'dryRun'>): SourceOptions {
  const { repo, since, workflow, branch, flags, signal, onProgress } = order;
  return {
    ...{ repo, since, workflow, branch, signal, onProgress },
    model: flags.model_raw ?? undefined,
    isFetched: async (mark: string): Promise<boolean> =>
      store !== null && surely(() => hasMark(store, markUnder(flags, mark)), order),
    isDeleted: async (run: string): Promise<boolean> => store !== null && surely(() => isDeleted(store, run), order),
    registry: store ? (): Promise<Registry> => surely(() => loadRegistry(store), order) : undefined,
  };
}

/** A fault of the file's own, and not of the store or of Pitwall. */
export function reasonOf(error: unknown): string {
  if (error instanceof PitwallError && error.code !== 'store') return error.message;
  if (!(error instanceof PitwallError) && /^E[A-Z]+$/.test(systemCode(error) ?? ''))
    return `It cannot be read (${messageOf(error)}).`;
  throw error;
}

const unsettledBy = (error: unknown): string =>
  `The results are stored, but charts are slower until the next import or run, as their summary could not be written: ${messageOf(error)}`;

function withWhatIsKept(error: unknown, store: Store): unknown {
  if (!(error instanceof PitwallError) || error.code !== 'store' || kindOf(store) === 'sqlite') return error;
  const kept = 'Files before this one are stored, and importing them again adds nothing twice.';
  return new PitwallError('store', `${error.message} ${kept}`, { cause: error });
}

function reportOf(tally: Tally, registry: Registry): Omit<ImportReport, 'import_id' | 'dry_run' | 'files'> {
  const unknown = unknownNames(tally.names.values(), registry);
  const namesOf = (wanted: string): string[] => [
    ...new Set(unknown.filter(({ field }) => field === wanted).map(({ name }) => name)),
  ];
  return {
    ...tally.counts,
    runs: [...tally.runs],
    rejected: tally.rejected,
    rejected_count: tally.rejectedCount,
    skipped: [...new Map(tally.skipped.map((one) => [`${one.file}\n${one.reason}`, one])).values()],
    unregistered: Object.fromEntries(
      NAMED_FIELDS.map((field) => [field, namesOf(field)]),
    ) as ImportReport['unregistered'],
    commands: [...new Set(unknown.flatMap(({ command }) => command ?? []))],
    unknown_metrics: [...tally.unknownMetrics].sort(),
    missing: tally.missing,
    notes: [...tally.notes],
    ...(Object.values(tally.setup).some((list) => list.length > 0) && { setup: tally.setup }),
  };
}

/** Writes to `store`, and treats what `base` holds as stored too. */
async function importInto(store: Store, base: Store | null, order: ImportOrder): Promise<ImportReport> {
  requireWritable(store);
  const { sources, flags, signal, onProgress, repo, dryRun } = order;
  const named = JSON.stringify([...sources.map(withoutSecrets), ...(repo && sources.length === 0 ? [repo] : [])]);
  const record: ImportsTable = {
    id: randomBytes(4).toString('hex'),
    started_at: new Date().toISOString(),
    named,
    added: 0,
    changed: 0,
    attachments: 0,
  };
  const registry = await loadRegistry(base ?? store);
  const tally = new Tally();
  let [files, passedOver, rows, settledRows, isWhole] = [0, 0, 0, 0, true];

  function fail(file: string, reason: string): void {
    isWhole = false;
    tally.reject({ file, row: null, reason });
  }

  function countUnread({ file, reason, isStranger }: Unread): void {
    files++;
    if (isStranger) {
      tally.skipped.push({ file, reason });
      tally.strangers++;
    } else fail(file, reason);
  }

  /** Null for what is passed over in silence. */
  async function keep(input: Input): Promise<Tally | null> {
    // What a nightly run left behind has no say in which machines a hub dials.
    const kind = !input.run && !input.isCatchUp ? await configKindOf(input, sources.length === 1) : null;
    if (kind === null) return keepRows(input);
    if (kind === 'example' || (kind === 'state' && !input.isNamed)) return null;
    const { importConfig } = await import('./bench-race/import.ts');
    return importConfig(kind, input, registry, (work) =>
      store.transaction().execute((transaction) => work(new Journal(transaction, base, record))),
    );
  }

  function keepSurely(input: Input): Promise<Tally | null> {
    const before = rows;
    return surely(() => {
      rows = before;
      return keep(input);
    }, order);
  }

  function keepRows(input: Input): Promise<Tally> {
    const onRows = (count: number): void => {
      rows += count;
      order.onCount?.(rows);
      onProgress(`${rows.toLocaleString('en-US')} rows; reading ${input.name}`);
    };
    return store.transaction().execute(async (transaction) => {
      const leftOut = async (run: string): Promise<string | null> =>
        input.isCatchUp ? whyLeftOut(run, await isDeleted(base ?? transaction, run)) : null;
      const options = { named: hintsOf(input.path, registry), flags, signal, leftOut, onRows };
      const kept = await keepFile(new Journal(transaction, base, record), input, options);
      if (!dryRun && rows - settledRows >= MOST_UNSETTLED) {
        await settle(transaction);
        settledRows = rows;
      }
      return kept;
    });
  }

  try {
    for await (const found of order.finds ?? findInputs(sources, sourceOptions(base ?? store, order))) {
      signal.throwIfAborted();
      if (found.type === 'input') {
        const kept = await keepSurely(found.input).catch((error) => fail(found.input.name, reasonOf(error)));
        if (kept === null) passedOver++;
        else files++;
        if (kept) tally.add(kept);
      } else if (found.type === 'unread') countUnread(found);
      else if (found.type === 'failed') fail(found.file, found.reason);
      else if (found.type === 'fetched') {
        if (isWhole) await surely(() => addMark(store, markUnder(flags, found.mark), found.run, record.id), order);
        isWhole = true;
      } else if (found.type === 'skipped') tally.skipped.push({ file: found.file, reason: found.reason });
      else tally.note(found.message);
    }
  } catch (error) {
    if (!signal.aborted) throw withWhatIsKept(error, store);
    fail(JSON.parse(named).join(' '), STOPPED);
  }
  if (files > 0 && tally.strangers === files && tally.rejectedCount === 0 && repo === undefined) {
    fail(JSON.parse(named).join(' '), 'None of its files is in a format that Pitwall reads. See docs/importing.md.');
  }
  if (files === 0 && passedOver > 0 && tally.rejectedCount === 0) {
    fail(
      JSON.parse(named).join(' '),
      "It holds bench-race's examples, but no configuration or run of yours. Name the folder that its central ran from, or one file.",
    );
  }
  const correction = { added: -tally.settle(), changed: 0, attachments: 0 };
  await surely(() => new Journal(store, base, record).count(correction), order);
  // Every file is stored by now, and readers are right without this, so its failure must not cost the report.
  if (!dryRun) await surely(() => settle(store), order).catch((error) => tally.note(unsettledBy(error)));
  await analyseAfter(store, tally.counts.new);
  const isRecorded = !dryRun && (await surely(() => listImports(store), order)).some(({ id }) => id === record.id);
  return { import_id: isRecorded ? record.id : null, dry_run: dryRun, files, ...reportOf(tally, registry) };
}

/** Each file is stored whole or not at all. For a dry run, `store` is null where there is none yet. */
export function runImport(store: Store | null, order: ImportOrder): Promise<ImportReport> {
  if (store && !order.dryRun) return importInto(store, null, order);
  return withScratchStore((scratch) => importInto(scratch, store, order));
}
