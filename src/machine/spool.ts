import { randomUUID } from 'node:crypto';
import { closeSync, openSync, read, unlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { deserialize, serialize } from 'node:v8';
import { ensureFolder, homePath, writeError } from './home.ts';

/** Bytes that are simply kept in memory. */
const HELD = 2 ** 22;

/** Its name is removed at once, so that it goes when this process does, however that happens. */
function namelessFile(): number {
  const path = join(ensureFolder(homePath()), `spool-${randomUUID()}`);
  const file = openSync(path, 'wx+', 0o600);
  unlinkSync(path);
  return file;
}

/**
 * Keeps values to be read back once, in order. Past a few megabytes they go to a file in the data
 * folder, since the system's temporary folder may itself be memory.
 */
export class Spool<T> {
  readonly #held: Uint8Array[] = [];
  #heldSize = 0;
  #file: number | null = null;
  /** The bytes of each value in the file. */
  readonly #sizes: number[] = [];
  #failure: Error | null = null;
  readonly #mostHeld: number;

  constructor(mostHeld = HELD) {
    this.#mostHeld = mostHeld;
  }

  add(value: T): void {
    this.addSerialized(serialize(value));
  }

  /** For a value that `v8.serialize` has had already. */
  addSerialized(bytes: Uint8Array): void {
    if (this.#heldSize < this.#mostHeld) {
      this.#held.push(bytes);
      this.#heldSize += bytes.length;
      return;
    }
    try {
      this.#file ??= namelessFile();
      writeFileSync(this.#file, bytes);
      this.#sizes.push(bytes.length);
    } catch (error) {
      this.#failure = writeError(error, homePath());
      throw this.#failure;
    }
  }

  /** Throws if any was lost. */
  async *values(): AsyncGenerator<T> {
    if (this.#failure) throw this.#failure;
    for (const bytes of this.#held) yield deserialize(bytes);
    const buffer = Buffer.allocUnsafe(this.#sizes.reduce((most, size) => Math.max(most, size), 0));
    let offset = 0;
    for (const size of this.#sizes) {
      await promisify(read)(this.#file as number, buffer, 0, size, offset);
      offset += size;
      yield deserialize(buffer.subarray(0, size));
    }
  }

  close(): void {
    if (this.#file !== null) closeSync(this.#file);
    this.#file = null;
  }
}
