import { homePath } from '../machine/home.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/schema.ts';

export async function withStore<T>(work: (store: Store) => Promise<T>, isBrief = false): Promise<T> {
  const store = await openStore(homePath(), isBrief);
  try {
    return await work(store);
  } finally {
    await store.destroy();
  }
}

/** For commands that are done in a moment, and so can be let in on a full disk. */
export function withStoreBriefly<T>(work: (store: Store) => Promise<T>): Promise<T> {
  return withStore(work, true);
}
