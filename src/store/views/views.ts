// The result views of one store: a database of their own in a private folder, made when it is first asked for.
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PitwallError, systemCode } from '../../core/errors.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { ensureFolder, writeError } from '../../machine/home.ts';
import { revisionOf } from '../revision.ts';
import type { Store } from '../schema.ts';
import { type AskedPrices, Copy } from './copy.ts';
import type { Rows } from './query.ts';
import { queryApart } from './query-apart.ts';

export interface Fresh {
  copy: Copy;
  registry: Registry;
}

const remove = (folder: string): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });

function isGone(pid: number): boolean {
  try {
    return !process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) === 'ESRCH';
  }
}

/** A folder is named after its process, so that what a killed server left is cleared by the next. */
function newFolder(parent: string): string {
  for (const name of readdirSync(ensureFolder(parent))) {
    if (/^\d+-/.test(name) && isGone(Number.parseInt(name, 10))) remove(join(parent, name));
  }
  return mkdtempSync(join(parent, `${process.pid}-`));
}

export class Views {
  readonly #store: Store;
  readonly #parent: string;
  readonly #prices: AskedPrices;
  #held: { folder: string; copy?: Copy; fresh?: Fresh & { revision: string } } | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(store: Store, home: string, prices: AskedPrices = {}) {
    this.#store = store;
    this.#parent = join(home, 'views');
    this.#prices = prices;
  }

  /** Updates and queries take turns: the database has no journal, and one query's memory is all that is allowed. */
  #inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#last.then(work);
    this.#last = done.catch(() => {});
    return done;
  }

  async #current(): Promise<Fresh | null> {
    const revision = await revisionOf(this.#store);
    const fresh = this.#held?.fresh;
    return fresh?.revision === revision && existsSync(fresh.copy.path) ? fresh : null;
  }

  async #updated(): Promise<Fresh> {
    const current = await this.#current();
    if (current) return current;
    try {
      if (this.#held?.copy && !existsSync(this.#held.copy.path)) this.discard();
      this.#held ??= { folder: newFolder(this.#parent) };
      const held = this.#held;
      held.fresh = undefined;
      held.copy ??= new Copy(join(held.folder, 'views.db'));
      const revision = await revisionOf(this.#store);
      held.fresh = { revision, copy: held.copy, registry: await held.copy.update(this.#store, this.#prices) };
      return held.fresh;
    } catch (error) {
      this.discard();
      const isOfDisk = !(error instanceof PitwallError) && /^E[A-Z]+$|SQLITE/.test(systemCode(error) ?? '');
      throw isOfDisk ? writeError(error, this.#parent) : error;
    }
  }

  /** For Pitwall's own queries, which need not wait for a slow one of the assistant's. `work` must not wait either. */
  async read<T>(work: (fresh: Fresh) => T): Promise<T> {
    const fresh = await this.#current();
    return fresh && fresh === this.#held?.fresh ? work(fresh) : this.#inTurn(async () => work(await this.#updated()));
  }

  /** Anyone's SQL. */
  query(sql: string, seconds: number, signal: AbortSignal): Promise<Rows> {
    return this.#inTurn(async () => {
      signal.throwIfAborted();
      return queryApart({ path: (await this.#updated()).copy.path, sql, seconds }, signal);
    });
  }

  /** Removes the folder. It waits for nothing, so that it can be done as the process exits. */
  discard(): void {
    const { folder, copy } = this.#held ?? {};
    this.#held = undefined;
    copy?.database.close();
    if (folder) remove(folder);
  }
}
