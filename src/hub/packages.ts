// The hub's package of itself. Each is kept under its hash, so a paste gets the bytes that it pins even after a restart.
import { existsSync } from 'node:fs';
import { readdir, rm, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { ensureFolder } from '../machine/home.ts';
import { packagePath } from '../machine/paths.ts';

/** How many stay, for pastes that were made before an update. */
const KEPT = 3;

export class Packages {
  readonly #folder: string;
  #latest: string | null = null;
  #packing: Promise<string> | null = null;

  constructor(folder: string) {
    this.#folder = folder;
  }

  /** Null when the hub has no such package. */
  pathOf(sha256: string): string | null {
    const path = join(this.#folder, `${sha256}.tgz`);
    return /^[0-9a-f]{64}$/.test(sha256) && existsSync(path) ? path : null;
  }

  /** The SHA-256 of this release's package, or null until that has been packed. */
  get latest(): string | null {
    return this.#latest && this.pathOf(this.#latest) ? this.#latest : null;
  }

  /** Takes a core for a few seconds. Those who ask meanwhile share the work. */
  pack(): Promise<string> {
    this.#packing ??= this.#pack().finally(() => {
      this.#packing = null;
    });
    return this.#packing;
  }

  async #pack(): Promise<string> {
    const { pack } = await import('../services/package/pack.ts');
    const sha256 = await pack(packagePath(), ensureFolder(this.#folder));
    const paths = (await readdir(this.#folder)).map((name) => join(this.#folder, name));
    const dated = await Promise.all(paths.map(async (path) => ({ path, at: (await stat(path)).mtimeMs })));
    const older = dated.filter(({ path }) => path !== this.pathOf(sha256)).sort((a, b) => b.at - a.at);
    for (const { path } of older.slice(KEPT - 1)) await rm(path, { force: true });
    this.#latest = sha256;
    return sha256;
  }
}
