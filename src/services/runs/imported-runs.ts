// Runs that something else measured. They have no bound on their size, so nothing here reads all their results.
import type { ImportedRunDetail, ImportedRunsPage } from '../../core/api.ts';
import type { Attachment } from '../../core/attachment.ts';
import { PitwallError } from '../../core/errors.ts';
import type { AnyRun, ImportedRun } from '../../core/run.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { listAttachments, withData } from '../../store/attachments.ts';
import { countsOfRuns, namesOfRuns, type RunNames, seriesOfRun, sourcesOfRun } from '../../store/run-contents.ts';
import { listAnyRuns, type RunFilter } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';

export type RunSummary = Omit<ImportedRunDetail, 'results' | 'next'>;

/** `dsr1 on b200 and h200`. Empty where a run names neither, as a count of primes does. */
export function subjectOf(names: readonly RunNames[]): string {
  const some = (field: 'model' | 'hardware'): string =>
    listSome([...new Set(names.flatMap((one) => one[field] ?? []))].sort(), 3);
  return [some('model'), some('hardware')].filter(Boolean).join(' on ');
}

export async function importedRunsPage(store: Store, filter: RunFilter): Promise<ImportedRunsPage> {
  const { items, next } = await listAnyRuns(store, { ...filter, kind: 'imported' });
  const ids = items.map(({ id }) => id);
  const [counts, names] = [await countsOfRuns(store, ids), await namesOfRuns(store, ids)];
  const runs = items.map((run) => ({
    run,
    counts: counts.get(run.id),
    subject: subjectOf(names.filter(({ run_id }) => run_id === run.id)),
  }));
  return { runs: runs as ImportedRunsPage['runs'], next };
}

export async function summaryOfRun(store: Store, run: ImportedRun): Promise<RunSummary> {
  const [series, attachments] = [await seriesOfRun(store, run.id), await listAttachments(store, run.id)];
  const total = (field: 'results' | 'ok'): number => series.reduce((sum, one) => sum + one[field], 0);
  const counts = { results: total('results'), ok: total('ok'), attachments: attachments.length };
  return { run, counts, sources: await sourcesOfRun(store, run.id), series, attachments };
}

/** By its id, its name, its kind or the start of its id: the first of these that any has. */
export async function findAttachment(store: Store, run: AnyRun, wanted: string): Promise<Attachment> {
  const all = await listAttachments(store, run.id);
  const found = [
    ...(['id', 'name', 'kind'] as const).map((field) => all.filter((one) => one[field] === wanted)),
    all.filter(({ id }) => wanted !== '' && id.startsWith(wanted)),
  ].find((some) => some.length > 0);
  const named = `"${oneLine(wanted, 60)}"`;
  if (found && found.length > 1) {
    const ids = listSome(
      found.map(({ id }) => id),
      3,
    );
    throw new PitwallError('usage', `Run ${run.id} has several attachments that are ${named}. Give one's id: ${ids}.`);
  }
  for await (const attachment of withData(store, found ?? [])) return attachment;
  throw new PitwallError(
    'not_found',
    `Run ${run.id} has no attachment ${named}. \`pitwall runs show ${run.id}\` lists them.`,
  );
}
