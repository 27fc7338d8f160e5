// The page's imports. They belong to the hub, so leaving the page does not stop them.
import { randomBytes } from 'node:crypto';
import type { FetchOrder, ImportJob } from '../../core/data/imports.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { type ImportReport, STOPPED } from '../../core/import-report.ts';
import type { Scratch, Spooled } from '../../ingest/sources/scratch.ts';
import { readDrop } from '../../services/upload/drop.ts';
import { checkFetch, nameOfSource } from '../../services/upload/fetch-order.ts';
import type { Importer } from './importer.ts';
import type { ImportWork } from './work.ts';

const MOST_RUNNING = 8;
const MOST_ENDED = 5;
/** Of each list in a report, which is sent with every poll. */
const MOST_LISTED = 100;

/** With short lists, and without calling a stop a rejection: the job's status says that. */
function abridged(whole: ImportReport): ImportReport {
  const rejected = whole.rejected.filter(({ reason }) => reason !== STOPPED);
  const rejected_count = whole.rejected_count - (whole.rejected.length - rejected.length);
  const report = { ...whole, rejected, rejected_count };
  const lists = Object.entries(report).filter(([, value]) => Array.isArray(value)) as [string, unknown[]][];
  return { ...report, ...Object.fromEntries(lists.map(([name, list]) => [name, list.slice(0, MOST_LISTED)])) };
}

export class ImportJobs {
  readonly #importer: Importer;
  readonly #jobs = new Map<string, { job: ImportJob; stop: AbortController }>();

  constructor(importer: Importer, closing: AbortSignal) {
    this.#importer = importer;
    closing.addEventListener('abort', () => {
      for (const { stop } of this.#jobs.values()) stop.abort();
    });
  }

  /** Newest first. */
  list(): ImportJob[] {
    return [...this.#jobs.values()].map(({ job }) => job).reverse();
  }

  startFetch(order: FetchOrder): ImportJob {
    checkFetch(order);
    return this.#start([nameOfSource(order.source)], { task: 'fetch', order });
  }

  /** The scratch folder is the job's from here on. */
  async startDrop(spooled: Spooled, scratch: Scratch): Promise<ImportJob> {
    try {
      const drop = await readDrop(spooled);
      return this.#start(drop.sources, { task: 'drop', drop }, scratch.remove);
    } catch (error) {
      scratch.remove();
      throw error;
    }
  }

  cancel(id: string): void {
    const found = this.#jobs.get(id);
    if (!found)
      throw new PitwallError('not_found', 'There is no such import under way. A hub forgets them when it stops.');
    found.stop.abort();
  }

  /** Forgets its report. One that is running stays. */
  dismiss(id: string): void {
    if (this.#jobs.get(id)?.job.status !== 'running') this.#jobs.delete(id);
  }

  /** A report of what is no longer there would mislead. */
  forgetImport(importId: string): void {
    for (const { id, report } of this.list()) if (report?.import_id === importId) this.dismiss(id);
  }

  #start(sources: string[], work: ImportWork, tidy?: () => void): ImportJob {
    const ended = this.list().filter(({ status }) => status !== 'running');
    if (this.#jobs.size - ended.length >= MOST_RUNNING) {
      throw new PitwallError('busy', `${MOST_RUNNING} imports are waiting already. Cancel one, or let one end.`);
    }
    for (const { id } of ended.slice(MOST_ENDED - 1)) this.#jobs.delete(id);
    const id = randomBytes(8).toString('hex');
    const job: ImportJob = { id, sources, status: 'running', progress: '', report: null, error: null };
    const stop = new AbortController();
    this.#jobs.set(id, { job, stop });
    const { signal } = stop;
    const update = (change: Partial<ImportJob>): void => void Object.assign(job, change);
    this.#importer
      .run(work, { signal, onProgress: (progress): void => update({ progress }) })
      .finally(tidy)
      .then(
        (report) => update({ status: signal.aborted ? 'cancelled' : 'done', report: abridged(report) }),
        (error: unknown) =>
          update(signal.aborted ? { status: 'cancelled' } : { status: 'failed', error: messageOf(error) }),
      );
    return job;
  }
}
