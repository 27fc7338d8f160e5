// The package that a hub serves: a tarball whose bytes depend only on its files, and whose first file installs it.
import { createHash, randomBytes } from 'node:crypto';
import { createWriteStream } from 'node:fs';
import { readFile, rename, rm } from 'node:fs/promises';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { createGzip } from 'node:zlib';
import { Header, Pax } from 'tar';
import { PitwallError, systemCode } from '../../core/errors.ts';
import { writeError } from '../../machine/home.ts';
import { type PackedFile, packageFiles } from './files.ts';

const BLOCK = 512;
const INSTALLER = 'bin/install.cjs';
const MTIME = new Date('2000-01-01T00:00:00Z');

async function entryOf({ name, path }: PackedFile): Promise<Buffer> {
  // The paste reads the installer up to the first zero byte, so one must follow it.
  const read = await readFile(path);
  const body = name === INSTALLER && read.length % BLOCK === 0 ? Buffer.concat([read, Buffer.from('\n')]) : read;
  const mode = name === 'bin/pitwall.js' || name.endsWith('/xdg-open') ? 0o755 : 0o644;
  const header = new Header({ path: `package/${name}`, type: 'File', size: body.length, mode, mtime: MTIME });
  const block = Buffer.alloc(BLOCK);
  const pax = header.encode(block) ? [new Pax({ path: header.path }).encode()] : [];
  return Buffer.concat([...pax, block, body, Buffer.alloc(-body.length & (BLOCK - 1))]);
}

async function* tarOf(files: readonly PackedFile[]): AsyncGenerator<Buffer> {
  const isInstaller = ({ name }: PackedFile): number => Number(name === INSTALLER);
  for (const file of files.toSorted((a, b) => isInstaller(b) - isInstaller(a))) yield await entryOf(file);
  yield Buffer.alloc(2 * BLOCK);
}

/**
 * Packs the Pitwall at `root` into `folder`, under its SHA-256, which it returns. Reading and compressing happen off
 * the main thread, a file at a time.
 */
export async function pack(root: string, folder: string): Promise<string> {
  const partial = join(folder, `${randomBytes(6).toString('hex')}.partial`);
  const hash = createHash('sha256');
  async function* hashed(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      hash.update(chunk);
      yield chunk;
    }
  }
  try {
    await pipeline(tarOf(await packageFiles(root)), createGzip(), hashed, createWriteStream(partial, { flush: true }));
    const sha256 = hash.digest('hex');
    await rename(partial, join(folder, `${sha256}.tgz`));
    return sha256;
  } catch (error) {
    await rm(partial, { force: true });
    if (error instanceof PitwallError) throw error;
    if (systemCode(error) !== 'ENOENT') throw writeError(error, folder);
    const problem = "Some of the hub's own files have gone, perhaps in an update. Start the hub again.";
    throw new PitwallError('missing_package', problem, { cause: error });
  }
}
