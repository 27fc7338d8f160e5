// What an import's thread can be asked to do.
import { createReadStream } from 'node:fs';
import { createGunzip } from 'node:zlib';
import type { FetchOrder } from '../../core/data/imports.ts';
import type { Overlay } from '../../core/data/overlay.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { inflated } from '../../ingest/sources/gzip.ts';
import { findRemote } from '../../ingest/sources/index.ts';
import { fileMember } from '../../ingest/sources/member.ts';
import type { Spooled } from '../../ingest/sources/scratch.ts';
import { type Place, unpackAll } from '../../ingest/sources/unpack.ts';
import { MOST_OVERLAY_BYTES, readOverlay } from '../../services/dashboard/overlay.ts';
import { runImport, sourceOptions } from '../../services/import.ts';
import { type Drop, findDropped } from '../../services/upload/drop.ts';
import { findFetched } from '../../services/upload/fetch.ts';
import { nameOfSource } from '../../services/upload/fetch-order.ts';
import { readFrames } from '../../services/upload/frames.ts';
import { openUpload, type Upload } from '../../services/upload/receive.ts';
import { undoImport } from '../../store/imports/imports.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';

interface Delivery extends Spooled {
  task: 'upload';
  /** For one file as it is. Null for the frames that `pitwall import` sends. */
  plain: { name: string; dryRun: boolean } | null;
}

export type ImportWork = Delivery | { task: 'drop'; drop: Drop } | { task: 'fetch'; order: FetchOrder };
export type OverlayWork = { task: 'overlay'; of: Drop | string };
export type Work = ImportWork | OverlayWork | { task: 'undo'; id: string };

export type OutcomeOf<W extends Work> = W extends ImportWork
  ? ImportReport
  : W extends OverlayWork
    ? Overlay
    : Awaited<ReturnType<typeof undoImport>>;

export interface Bench extends Place {
  store: Store;
  onProgress(message: string): void;
}

async function open(work: ImportWork, { store, scratch, signal, onProgress }: Bench): Promise<Upload> {
  const place = { scratch, signal };
  if (work.task === 'drop') {
    const { sources, flags } = work.drop;
    return { order: { sources, flags, dryRun: false }, finds: findDropped(work.drop, place) };
  }
  if (work.task === 'fetch') {
    const { source, since, flags } = work.order;
    const finds = findFetched(source, sourceOptions(store, { since, flags, signal, onProgress }));
    return { order: { sources: [nameOfSource(source)], flags, dryRun: false }, finds };
  }
  const { file, size, plain } = work;
  if (!plain) return openUpload(readFrames(inflated(createReadStream(file), createGunzip())), place);
  const { name, dryRun } = plain;
  const member = fileMember(file, size, { name, path: name.split(/[\\/]/), isNamed: true });
  return { order: { sources: [name], flags: {}, dryRun }, finds: unpackAll([member], place) };
}

async function overlay({ of }: OverlayWork, { store, scratch, signal, onProgress }: Bench): Promise<Overlay> {
  const registry = await loadRegistry(store);
  if (typeof of !== 'string') {
    return readOverlay(registry, { sources: of.sources, finds: findDropped(of, { scratch, signal }), signal });
  }
  const options = { ...sourceOptions(null, { flags: {}, signal, onProgress }), skimBytes: MOST_OVERLAY_BYTES };
  return readOverlay(registry, { sources: [nameOfSource(of)], finds: findRemote(of, options), signal });
}

export async function perform(work: Work, bench: Bench): Promise<OutcomeOf<Work>> {
  const { store, signal, onProgress } = bench;
  if (work.task === 'undo') return undoImport(store, work.id);
  if (work.task === 'overlay') return overlay(work, bench);
  const { order, finds } = await open(work, bench);
  return runImport(store, { ...order, finds, signal, onProgress });
}
