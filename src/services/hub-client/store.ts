// A hub's store, as commands read and change it through the API.

import type { AnyRunWithResults, BaselinesReply, ResultsPage } from '../../core/api.ts';
import type { Ownership } from '../../core/doctor.ts';
import type { Change } from '../../core/registry/change.ts';
import { type Entry, noEntries } from '../../core/registry/entries.ts';
import { Registry } from '../../core/registry/registry.ts';
import type { Result } from '../../core/result.ts';
import { isTimedKind } from '../../core/run-spec.ts';
import { shippedRegistry } from '../../store/registry.ts';
import type { Applied } from '../registry.ts';
import type { HubClient } from './find.ts';

export interface RegistryReply {
  entries: Change[];
  owned: Record<string, Ownership>;
}

export async function hubRegistry(hub: HubClient): Promise<Registry> {
  const { entries, owned } = await hub.request<RegistryReply>('GET', '/api/registry');
  const own = noEntries();
  for (const { kind, key, entry } of entries) (own[kind] as Map<string, Entry>).set(key, entry);
  return new Registry(shippedRegistry().shipped, own, new Map(Object.entries(owned)));
}

export function applyOnHub(hub: HubClient, changes: readonly Change[], dryRun = false): Promise<Applied> {
  const entries = changes.map(({ kind, key, entry }) => ({ kind, key, entry }));
  return hub.request('POST', '/api/registry', { entries, dry_run: dryRun });
}

/** `filter` is the query of `/api/results`. */
export async function* hubResults(hub: HubClient, filter: Record<string, string | undefined>): AsyncGenerator<Result> {
  const query = new URLSearchParams({ limit: '1000' });
  for (const [name, value] of Object.entries(filter)) if (value !== undefined) query.set(name, value);
  for (;;) {
    const { results, next } = await hub.request<ResultsPage>('GET', `/api/results?${query}`);
    yield* results;
    if (next === null) return;
    query.set('cursor', next);
  }
}

export const hubRun = (hub: HubClient, id: string): Promise<AnyRunWithResults> =>
  hub.request('GET', `/api/runs/${encodeURIComponent(id)}/results`);

export async function hubBaseline(hub: HubClient, kind: string): Promise<string | null> {
  // An older hub knows fewer kinds.
  const pinned = await hub.request<Partial<BaselinesReply>>('GET', '/api/baselines');
  return pinned[kind === 'race' || isTimedKind(kind) ? kind : 'sweep'] ?? null;
}
