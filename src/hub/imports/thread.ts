// The entry point of the thread that imports an upload, so that the hub goes on answering browsers and agents.
import { createReadStream } from 'node:fs';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import { createGunzip } from 'node:zlib';
import { messageOf, PitwallError } from '../../core/errors.ts';
import type { ImportReport } from '../../core/import-report.ts';
import { inflated } from '../../ingest/sources/gzip.ts';
import { fileMember } from '../../ingest/sources/member.ts';
import { Scratch, type Spooled } from '../../ingest/sources/scratch.ts';
import { type Place, unpackAll } from '../../ingest/sources/unpack.ts';
import { homePath } from '../../machine/home.ts';
import { runImport } from '../../services/import.ts';
import { readFrames } from '../../services/upload/frames.ts';
import type { Tidings } from '../../services/upload/messages.ts';
import { openUpload, type Upload } from '../../services/upload/receive.ts';
import { openStore } from '../../store/open.ts';

export interface Delivery extends Spooled {
  /** For one file as it is. Null for the frames that `pitwall import` sends. */
  plain: { name: string; dryRun: boolean } | null;
}

const port = parentPort as MessagePort;
const tell = (tidings: Tidings): void => port.postMessage(tidings);

async function open({ file, size, plain }: Delivery, place: Place): Promise<Upload> {
  if (!plain) return openUpload(readFrames(inflated(createReadStream(file), createGunzip())), place);
  const { name, dryRun } = plain;
  const member = fileMember(file, size, { name, path: name.split(/[\\/]/), isNamed: true });
  return { order: { sources: [name], flags: {}, dryRun }, finds: unpackAll([member], place) };
}

async function importDelivery(delivery: Delivery, signal: AbortSignal): Promise<ImportReport> {
  const store = await openStore(homePath());
  const scratch = new Scratch();
  try {
    const { order, finds } = await open(delivery, { scratch, signal });
    return await runImport(store, { ...order, finds, signal, onProgress: (progress): void => tell({ progress }) });
  } finally {
    scratch.remove();
    await store.destroy();
  }
}

// Any message stops it.
const stop = new AbortController();
port.once('message', () => stop.abort());
try {
  tell({ report: await importDelivery(workerData, stop.signal) });
} catch (error) {
  tell({ error: { code: error instanceof PitwallError ? error.code : 'internal', message: messageOf(error) } });
}
