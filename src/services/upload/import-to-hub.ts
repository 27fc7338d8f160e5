// An import into a hub's store. Sources are read and fetched here, with this user's files and tokens.
import { createReadStream } from 'node:fs';
import { createInterface } from 'node:readline';
import { pipeline, Readable } from 'node:stream';
import { constants, createGzip } from 'node:zlib';
import { type ErrorCode, PitwallError } from '../../core/errors.ts';
import type { ImportReport } from '../../core/import-report.ts';
import type { Registry } from '../../core/registry/registry.ts';
import type { SourceOptions } from '../../ingest/input.ts';
import { findInputs } from '../../ingest/sources/index.ts';
import { Scratch, type Spooled } from '../../ingest/sources/scratch.ts';
import { deletedMark } from '../../store/imports/marks.ts';
import type { HubClient } from '../hub-client/find.ts';
import { hubRegistry } from '../hub-client/store.ts';
import { type ImportOrder, markUnder, sourceOptions, withoutSecrets } from '../import.ts';
import { IMPORTS_PATH, PROGRESS_TYPE, type Tidings, UPLOAD_TYPE } from './messages.ts';
import { uploadFrames } from './send.ts';

async function hasMark(hub: HubClient, mark: string, signal: AbortSignal): Promise<boolean> {
  const path = `${IMPORTS_PATH}/marks?${new URLSearchParams({ mark })}`;
  return (await hub.request<{ marked: boolean }>('GET', path, undefined, signal)).marked;
}

function optionsFor(hub: HubClient, order: ImportOrder): SourceOptions {
  const { flags, signal } = order;
  return {
    ...sourceOptions(null, order),
    isFetched: (mark: string): Promise<boolean> => hasMark(hub, markUnder(flags, mark), signal),
    isDeleted: (run: string): Promise<boolean> => hasMark(hub, deletedMark(run), signal),
    registry: (): Promise<Registry> => hubRegistry(hub),
  };
}

async function reportIn({ body }: Response, hub: HubClient, { onProgress }: ImportOrder): Promise<ImportReport> {
  for await (const line of createInterface({ input: Readable.from(body ?? []) })) {
    const tidings: Tidings = JSON.parse(line);
    if ('report' in tidings) return tidings.report;
    if ('error' in tidings) throw new PitwallError(tidings.error.code as ErrorCode, tidings.error.message);
    onProgress(tidings.progress);
  }
  throw new PitwallError('unreachable', `The hub at ${hub.url} ended its answer with no report. Import again.`);
}

const mebibytes = (bytes: number): string => `${Math.round(bytes / 2 ** 20).toLocaleString('en-US')} MiB`;

/** Written out before it is sent, since a proxy would not wait while GitHub makes a catch-up wait. */
function pack(hub: HubClient, order: ImportOrder, scratch: Scratch): Promise<Spooled> {
  const { sources, repo, flags, dryRun, signal, onProgress } = order;
  const said = { sources: sources.map(withoutSecrets), repo, flags, dryRun };
  const frames = uploadFrames(said, findInputs(sources, optionsFor(hub, order)), onProgress);
  // A fault at the source reaches the zipper, and so whoever reads that.
  const zipped = pipeline(frames, createGzip({ level: constants.Z_BEST_SPEED }), () => {});
  return scratch.spool(zipped, signal);
}

function send(hub: HubClient, { file, size }: Spooled, { signal, onProgress }: ImportOrder): Promise<Response> {
  async function* body(): AsyncGenerator<Buffer> {
    const reading = createReadStream(file);
    for await (const piece of reading) {
      onProgress(`Sending ${mebibytes(reading.bytesRead)} of ${mebibytes(size)}`);
      yield piece;
    }
  }
  const headers = { 'content-type': UPLOAD_TYPE, 'content-length': String(size), accept: PROGRESS_TYPE };
  return hub.fetch(IMPORTS_PATH, { method: 'POST', headers, body: body(), signal });
}

export async function importToHub(hub: HubClient, order: ImportOrder): Promise<ImportReport> {
  const scratch = new Scratch();
  try {
    // So that a token which may not import is refused before anything is fetched.
    await hasMark(hub, '', order.signal);
    return await reportIn(await send(hub, await pack(hub, order, scratch), order), hub, order);
  } catch (error) {
    if (!order.signal.aborted) throw error;
    const remedy = 'The hub keeps the files that it had imported whole, and the same command imports the rest.';
    throw new PitwallError('cancelled', `The import was stopped. ${remedy}`);
  } finally {
    scratch.remove();
  }
}
