// The good runs of a hub's store, as a command reads and marks them.
import { PitwallError } from '../../core/errors.ts';
import type { HubClient } from './find.ts';

export async function hubLastGood(hub: HubClient, plan: string, before: string): Promise<string | null> {
  const path = `/api/last-good?${new URLSearchParams({ plan, before })}`;
  const { run_id } = await hub.request<{ run_id: string | null }>('GET', path).catch((error: unknown) => {
    if (!(error instanceof PitwallError) || error.code !== 'not_found') throw error;
    throw new PitwallError('not_found', `The hub at ${hub.url} is too old to know \`last-good\`. Update it.`);
  });
  return run_id;
}

export const markGoodOnHub = (hub: HubClient, id: string): Promise<void> =>
  hub.request('PUT', `/api/runs/${encodeURIComponent(id)}/good`);
