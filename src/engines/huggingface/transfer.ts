// Brings one file down. It gets its real name only when it is whole and checked.
import { constants } from 'node:fs';
import { open, rename, rm } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PitwallError } from '../../core/errors.ts';
import { writeError } from '../../machine/home.ts';
import { listScratch, releasedPath, type Scratch, scratchPath } from '../../machine/scratch.ts';
import type { Response } from '../download.ts';
import { discard, startOf } from '../download.ts';
import { hashFile, rememberHash } from '../gguf/digest.ts';
import { sizeOf } from '../gguf/files.ts';
import type { RepoFile } from './choose.ts';
import type { Hub } from './hub.ts';

const POLL_MS = 200;

export interface Transfer {
  hub: Hub;
  file: RepoFile;
  target: string;
  signal: AbortSignal | undefined;
  onBytes(done: number): void;
}

/** Furthest along first. */
export function partsOf(target: string): Scratch[] {
  return listScratch(dirname(target))
    .filter((part) => part.target === target)
    .sort((a, b) => b.bytes - a.bytes);
}

/** A scratch file of our own, holding any earlier progress; null once another process has done the job. */
export async function claim(
  size: number,
  { target, signal, onBytes }: Omit<Transfer, 'hub' | 'file'>,
): Promise<string | null> {
  const mine = scratchPath(target);
  for (;;) {
    signal?.throwIfAborted();
    const parts = partsOf(target);
    if (sizeOf(target) === size) return null;
    const busy = parts.find((part) => !part.abandoned);
    if (busy === undefined) {
      const [best, ...rest] = parts;
      for (const part of rest) await rm(part.path, { force: true });
      // Of two processes only one can rename it. The other starts afresh, which is slower but as safe.
      if (best) await rename(best.path, mine).catch(() => {});
      return mine;
    }
    onBytes(busy.bytes);
    await sleep(POLL_MS);
  }
}

/** This process may live on, as a hub does, and must not seem to be still at work. */
export function release(scratch: string, target: string): Promise<void> {
  return (sizeOf(scratch) ? rename(scratch, releasedPath(target)) : rm(scratch)).catch(() => {});
}

async function* chunksOf(response: Response, hub: Hub): AsyncGenerator<Buffer> {
  try {
    yield* response.body;
  } catch (error) {
    hub.fail(error);
  }
}

/** Fills `scratch` from where it stands, and says whether any of what it held was kept. */
async function fill(scratch: string, { hub, file, onBytes }: Transfer): Promise<boolean> {
  const handle = await open(scratch, constants.O_WRONLY | constants.O_CREAT);
  let response: Response | undefined;
  try {
    const held = (await handle.stat()).size;
    if (held >= file.size) return held > 0;
    response = await hub.file(file.path, held);
    const start = startOf(response);
    if (!(start <= held))
      throw new PitwallError(
        'download',
        `The server sent the wrong part of ${file.path}. Check HF_ENDPOINT, or try again later.`,
      );
    let done = start;
    await handle.truncate(start);
    for await (const chunk of chunksOf(response, hub)) {
      for (let at = 0; at < chunk.length; )
        at += (await handle.write(chunk, at, chunk.length - at, done + at)).bytesWritten;
      done += chunk.length;
      // More than was listed is already wrong, and need not fill the disk.
      if (done > file.size) break;
      onBytes(done);
    }
    if (done < file.size) hub.fail(new Error('the file ended early'));
    // Otherwise the kernel would write it out in the middle of the benchmark.
    await handle.sync();
    return start > 0;
  } finally {
    if (response) discard(response);
    await handle.close();
  }
}

async function fillAndCheck(scratch: string, transfer: Transfer): Promise<string> {
  const { file, signal } = transfer;
  const resumed = await fill(scratch, transfer);
  const hash = await hashFile(scratch, { signal });
  if (sizeOf(scratch) === file.size && hash === (file.sha256 ?? hash)) return hash;
  await rm(scratch);
  // The part that was kept may be of an older version of the file.
  if (resumed) return fillAndCheck(scratch, transfer);
  throw new PitwallError(
    'download',
    `${file.path} arrived damaged: it does not match the size and SHA-256 that the hub lists, so it was deleted. Run it again, and if that fails check HF_ENDPOINT and any proxy.`,
  );
}

export async function transferFile(transfer: Transfer): Promise<void> {
  const { target, signal } = transfer;
  let scratch: string | null = null;
  try {
    scratch = await claim(transfer.file.size, transfer);
    if (scratch !== null) {
      const hash = await fillAndCheck(scratch, transfer);
      await rename(scratch, target);
      rememberHash(target, hash);
    }
    for (const part of partsOf(target)) if (part.abandoned) await rm(part.path, { force: true });
  } catch (error) {
    if (scratch !== null) await release(scratch, target);
    signal?.throwIfAborted();
    throw error instanceof PitwallError ? error : writeError(error, target);
  }
}
