import { notify } from '../core/notices.ts';
import { keepNurserySmall } from '../machine/heap.ts';
import { homePath } from '../machine/home.ts';
import { kindOf } from '../store/kind.ts';
import { hasStore, openStore, withScratchStore } from '../store/open.ts';
import type { Store } from '../store/schema.ts';

/** Only until PostgreSQL has results, since someone may mean to keep both. `doctor` and `db status` go on saying it. */
async function noteLeftBehind(store: Store): Promise<void> {
  const left = await (await import('../services/db/left-behind.ts')).leftBehind(store, homePath());
  if (left?.isEmpty) notify(left.message);
}

export async function withStore<T>(work: (store: Store) => Promise<T>, isBrief = false): Promise<T> {
  keepNurserySmall();
  const store = await openStore(homePath(), isBrief);
  try {
    if (kindOf(store) === 'postgres') await noteLeftBehind(store);
    return await work(store);
  } finally {
    await store.destroy();
  }
}

/** A dry run creates nothing, not even the store. */
export async function withStoreOrScratch<T>(work: (store: Store) => Promise<T>, isDryRun = false): Promise<T> {
  return isDryRun && !(await hasStore(homePath())) ? withScratchStore(work) : withStore(work);
}

/** For commands that are done in a moment, and so can be let in on a full disk. */
export function withStoreBriefly<T>(work: (store: Store) => Promise<T>): Promise<T> {
  return withStore(work, true);
}
