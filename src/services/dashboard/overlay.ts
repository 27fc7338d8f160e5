// An overlay is imported into a scratch store and read back from it, so it is drawn exactly as it would be if stored.
import { collect } from '../../core/dashboard/collect.ts';
import type { Point } from '../../core/dashboard/curves.ts';
import { narrowed } from '../../core/dashboard/editions.ts';
import type { Overlay } from '../../core/data/overlay.ts';
import { PitwallError } from '../../core/errors.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { groupBy } from '../../core/lists.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import type { Found } from '../../ingest/input.ts';
import { runsOf } from '../../store/dashboard/curves.ts';
import { withScratchStore } from '../../store/open.ts';
import { saveEntries } from '../../store/registry.ts';
import { streamResults } from '../../store/results.ts';
import type { Store } from '../../store/schema.ts';
import { runImport } from '../import.ts';
import { readEvals } from './evals.ts';

/** Of a run's artifacts as they are zipped, and again of all files as they are read. */
export const MOST_OVERLAY_BYTES = 128 * 2 ** 20;
const MOST_ROWS = 20_000;
const MOST_REJECTED = 20;

const tooLarge = (limit: string): PitwallError =>
  new PitwallError('usage', `An overlay holds at most ${limit}. Give less, or import it on the Data page.`);

async function* bounded(finds: AsyncIterable<Found>): AsyncGenerator<Found> {
  let bytes = 0;
  for await (const found of finds) {
    // By reading it, since a `.gz` does not say how large it is.
    if (found.type === 'input') {
      try {
        for await (const piece of found.input.open()) {
          bytes += piece.length;
          if (bytes > MOST_OVERLAY_BYTES) break;
        }
      } catch {
        // The import meets the same fault, and reports it with its file.
      }
    }
    if (bytes > MOST_OVERLAY_BYTES) throw tooLarge(`${MOST_OVERLAY_BYTES / 2 ** 20} MiB, unpacked`);
    yield found;
  }
}

/** By day and not by run, since each of a run's loose files counts as a run. */
function ofNewestDays(points: Point[]): Point[] {
  return [...groupBy(points, ({ series }) => series).values()].flatMap((own) => {
    const newest = own.reduce((day, { date }) => (date !== null && date > day ? date : day), '');
    return own.filter(({ date }) => (date ?? '') === newest);
  });
}

function whyEmpty({ rejected: [first] }: ImportReport): PitwallError {
  const problem = first
    ? `${first.file}: ${first.reason}`
    : 'It holds no benchmark or eval result. Check that it is the right run or file.';
  return new PitwallError('bad_file', problem);
}

async function overlayIn(scratch: Store, registry: Registry, report: ImportReport): Promise<Overlay> {
  const all: Result[] = [];
  for await (const result of streamResults(scratch, {})) if (!isTimedKind(result.kind)) all.push(result);
  if (all.length === 0) {
    const remedy = 'Import it on the Data page, and list them with `pitwall results`.';
    throw new PitwallError('bad_file', `It holds only compute or image results, which no chart draws. ${remedy}`);
  }
  const results = all.filter(({ kind }) => kind !== 'eval');
  const { series, points } = collect(results, registry, true);
  const kept = ofNewestDays(points);
  return {
    curves: narrowed({ series, runs: await runsOf(scratch, results) }, kept),
    evals: await readEvals(scratch),
    left_out: { failed: all.filter(({ status }) => status !== 'ok').length, older: points.length - kept.length },
    rejected: report.rejected.slice(0, MOST_REJECTED),
    rejected_count: report.rejected_count,
  };
}

interface Order {
  sources: string[];
  finds: AsyncIterable<Found>;
  signal: AbortSignal;
}

/** It is given the hub's registry, and never its store. */
export function readOverlay(registry: Registry, { sources, finds, signal }: Order): Promise<Overlay> {
  return withScratchStore(async (scratch) => {
    await saveEntries(scratch, registry.own);
    const full = new AbortController();
    const report = await runImport(scratch, {
      ...{ sources, finds: bounded(finds), flags: {}, dryRun: false, signal: AbortSignal.any([signal, full.signal]) },
      onProgress(): void {},
      onCount(rows: number): void {
        if (rows > MOST_ROWS) full.abort();
      },
    });
    signal.throwIfAborted();
    if (full.signal.aborted) throw tooLarge(`${MOST_ROWS.toLocaleString('en-US')} rows`);
    if (report.new === 0) throw whyEmpty(report);
    return overlayIn(scratch, registry, report);
  });
}
