// The registry that `add` works on: a named hub's, or else this data folder's.
import type { Change } from '../core/registry/change.ts';
import type { Registry } from '../core/registry/registry.ts';
import { homePath } from '../machine/home.ts';
import type { HubClient } from '../services/hub-client/find.ts';
import { applyOnHub, hubRegistry } from '../services/hub-client/store.ts';
import { type Applied, applyEntries } from '../services/registry.ts';
import { hasStore } from '../store/open.ts';
import { loadRegistry, shippedRegistry } from '../store/registry.ts';
import { withStore, withStoreOrScratch } from './with-store.ts';

/** Creates no store. */
export async function readRegistry(hub: HubClient | null): Promise<Registry> {
  if (hub) return hubRegistry(hub);
  return (await hasStore(homePath())) ? withStore(loadRegistry) : shippedRegistry();
}

export function changeRegistry(hub: HubClient | null, changes: readonly Change[], dryRun = false): Promise<Applied> {
  if (hub) return applyOnHub(hub, changes, dryRun);
  return withStoreOrScratch((store) => applyEntries(store, changes, { dryRun }), dryRun);
}
