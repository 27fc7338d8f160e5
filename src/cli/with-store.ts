import { homePath } from '../machine/home.ts';
import { openStore } from '../store/open.ts';
import type { Store } from '../store/schema.ts';

export async function withStore<T>(work: (store: Store) => Promise<T>): Promise<T> {
  const store = await openStore(homePath());
  try {
    return await work(store);
  } finally {
    await store.destroy();
  }
}
