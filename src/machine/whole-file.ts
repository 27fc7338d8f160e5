import { randomBytes } from 'node:crypto';
import { createWriteStream, existsSync, renameSync, rmSync, type WriteFileOptions, writeFileSync } from 'node:fs';
import { realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { scratchPath } from './scratch.ts';

/** Until the last piece is on the disk, the path holds what it held before. */
export async function writeWhole(path: string, pieces: AsyncIterable<string>, signal: AbortSignal): Promise<void> {
  const before = await stat(path).catch(() => null);
  // A pipe or a device must not be replaced, and a folder is refused here.
  if (before && !before.isFile()) return pipeline(pieces, createWriteStream(path), { signal });
  const target = before ? await realpath(path) : path;
  const partial = join(dirname(target), `.pitwall-${randomBytes(6).toString('hex')}.partial`);
  try {
    await pipeline(pieces, createWriteStream(partial, { flags: 'wx', flush: true, mode: before?.mode }), { signal });
    await rename(partial, target);
  } catch (error) {
    await rm(partial, { force: true }).catch(() => {});
    throw error;
  }
}

/** The same for a small file of Pitwall's own, at once. */
export function replaceFile(path: string, contents: string | Buffer, options?: WriteFileOptions): void {
  const scratch = scratchPath(path);
  try {
    writeFileSync(scratch, contents, options);
    renameSync(scratch, path);
  } catch (error) {
    if (existsSync(scratch)) rmSync(scratch, { force: true });
    throw error;
  }
}
