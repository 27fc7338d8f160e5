// Brings a checkpoint down from any address, over as many tries as it takes. Unlike a repository's file, it comes with
// no size and perhaps no hash, so the server's own marks must say whether two parts are of one file.
import { on } from 'node:events';
import { open, readFile, rm, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import type { ModelStep } from '../../core/fleet/models.ts';
import { parseJson } from '../../core/json.ts';
import type { Response } from '../download.ts';
import { discard } from '../download.ts';
import { hashFile } from '../gguf/digest.ts';
import { checkDisk, sizeOf } from '../gguf/files.ts';
import { checkStart, checkWhole, START_BYTES } from './format.ts';
import { Interrupted, Source } from './source.ts';

/** After each try in a row that got no further. */
const WAITS_MS = [250, 1000, 3000];

/** Of about 64 KiB, that may wait for the disk. */
const CHUNKS_AHEAD = 64;

/** How often the disk is looked at, and the room that it must have, while the size is not known. */
const BLIND_BYTES = 256 * 2 ** 20;

/** Which version of the file a part is of. It is kept beside the part, and so outlives the process. */
const versionSchema = z.object({ validator: z.string().nullable(), total: z.number().nullable() });

type Version = z.infer<typeof versionSchema>;

export interface Download {
  url: string;
  filename: string;
  sha256: string | null;
  /** Where it is written. Only one download at a time may use it. */
  part: string;
  signal: AbortSignal;
  report(step: ModelStep): void;
}

export const notePath = (part: string): string => `${part}.json`;

async function dropPart(part: string): Promise<void> {
  for (const path of [part, notePath(part)]) await rm(path, { force: true });
}

/** Where a reply starts, and of what. If-Range takes no weak tag. */
function placeOf({ statusCode, headers }: Response): Version & { start: number } {
  const validator = [headers.etag, headers['last-modified']].find(
    (value): value is string => typeof value === 'string' && !value.startsWith('W/'),
  );
  const [, start, total] =
    statusCode === 200
      ? [null, 0, headers['content-length']]
      : (/^bytes (\d+)-\d+\/(\d+|\*)$/.exec(String(headers['content-range'])) ?? []);
  return { start: Number(start), total: Number(total) || null, validator: validator ?? null };
}

/** A file's first chunk is checked before it is given out, so that a sign-in page costs nothing that is held. */
async function* chunksOf(arriving: AsyncIterable<Buffer[]>, source: Source, isStart: boolean): AsyncGenerator<Buffer> {
  let start = isStart ? Buffer.alloc(0) : null;
  try {
    for await (const [chunk = Buffer.alloc(0)] of arriving) {
      if (start === null) yield chunk;
      else start = Buffer.concat([start, chunk]);
      if (start === null || start.length < START_BYTES) continue;
      checkStart(start, source.host);
      yield start;
      start = null;
    }
  } catch (error) {
    throw error instanceof PitwallError ? error : source.fail(error);
  }
  if (start !== null) {
    checkStart(start, source.host);
    yield start;
  }
}

async function write(response: Response, source: Source, { part, filename, report }: Download): Promise<void> {
  const { start, ...version } = placeOf(response);
  const { total } = version;
  // Iterating the stream itself would drop what had arrived, and was not yet read, when the connection was cut.
  const arriving = on(response.body, 'data', { close: ['end'], highWaterMark: CHUNKS_AHEAD });
  const file = await open(part, 'a');
  let [done, roomUntil] = [start, start];
  try {
    for await (const chunk of chunksOf(arriving, source, start === 0)) {
      if (done === start) await file.truncate(start);
      if (done === 0) await writeFile(notePath(part), JSON.stringify(version));
      if (done >= roomUntil) {
        roomUntil = total ?? done + BLIND_BYTES;
        await checkDisk(dirname(part), roomUntil - done, filename);
      }
      await file.appendFile(chunk);
      done += chunk.length;
      report({ detail: 'Downloading', progress: total === null ? null : { done, total } });
    }
    if (total !== null && done < total) source.fail(null);
  } finally {
    // Otherwise the kernel would write it out in the middle of a run.
    await file.sync().finally(() => file.close());
  }
}

/** One try. Says whether anything from before it was kept. */
async function fill(source: Source, download: Download): Promise<boolean> {
  const { part, sha256 } = download;
  const before = versionSchema.safeParse(parseJson(await readFile(notePath(part), 'utf8').catch(() => ''))).data;
  // With neither a validator nor a hash, halves of two versions would pass for a whole.
  const held = before && (before.validator ?? sha256) !== null ? (sizeOf(part) ?? 0) : 0;
  if (held > 0 && held === before?.total) return true;
  // A hash judges better than a validator, which may differ from one mirror to the next.
  const validator = sha256 === null ? before?.validator : null;
  const response = await source.get(
    held > 0 ? { range: `bytes=${held}-`, ...(validator && { 'if-range': validator }) } : {},
  );
  try {
    const place = placeOf(response);
    // Some servers honour Range and ignore If-Range.
    const isSame =
      (!validator || (place.validator ?? validator) === validator) && place.total === (before?.total ?? place.total);
    if (place.start === 0 || (place.start <= held && isSame)) {
      await write(response, source, download);
      return place.start > 0;
    }
  } finally {
    discard(response);
  }
  await dropPart(part);
  throw new Interrupted('download', `${source.host} sent the wrong part of the file. Try again later.`);
}

async function fillPatiently(source: Source, download: Download): Promise<boolean> {
  const { part, signal, report } = download;
  let [furthest, stalls] = [0, 0];
  for (;;) {
    try {
      return await fill(source, download);
    } catch (error) {
      const held = sizeOf(part) ?? 0;
      [furthest, stalls] = held > furthest ? [held, 0] : [furthest, stalls + 1];
      if (!(error instanceof Interrupted) || stalls > WAITS_MS.length) throw error;
      if (stalls === 0) continue;
      report({ detail: `Trying ${source.host} again`, progress: null });
      await sleep(WAITS_MS[stalls - 1], undefined, { signal });
    }
  }
}

async function check(host: string, { part, sha256, signal, report }: Download): Promise<string> {
  await checkWhole(part, host);
  const hash = await hashFile(part, {
    signal,
    onProgress: ({ done, total }) => report({ detail: 'Hashing', progress: { done, total } }),
  });
  if (hash === (sha256 ?? hash)) return hash;
  throw new PitwallError(
    'bad_file',
    `${host} sent a file whose SHA-256 is ${hash}, where the list has ${sha256}, so it was deleted. ` +
      'If you trust the new file, add the checkpoint again with its hash.',
  );
}

/** Leaves a whole, checked file at `part`, and returns its SHA-256. */
export async function downloadCheckpoint(download: Download): Promise<string> {
  const source = new Source(download.url, download.sha256 !== null, download.signal);
  try {
    for (let isFirst = true; ; isFirst = false) {
      const isPieced = await fillPatiently(source, download);
      try {
        return await check(source.host, download);
      } catch (error) {
        download.signal.throwIfAborted();
        await dropPart(download.part);
        // What was kept may have been of an older version.
        if (!(isPieced && isFirst)) throw error;
      }
    }
  } finally {
    await source.close();
  }
}
