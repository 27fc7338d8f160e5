import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { plural } from '../../core/format.ts';
import type { Purged } from '../../hub/routes/cache.ts';
import { findHub, type HubChoice } from '../../services/hub-client/find.ts';
import { hubOptions } from '../options/hub.ts';
import { print, printJson } from '../terminal.ts';

async function invalidate(url: string | undefined, options: HubChoice & { json?: boolean }): Promise<void> {
  if (url !== undefined && options.hub !== undefined) {
    throw new PitwallError('usage', 'The hub is named twice. Give its address or --hub, and not both.');
  }
  // The address of any of its routes will do.
  const hub = await findHub({ ...options, hub: url?.replace(/(?<!\/)\/api\/.*/, '') ?? options.hub });
  const purged = hub ? (await hub.request<Purged>('POST', '/api/v1/invalidate')).blobsDeleted : 0;
  if (options.json) return printJson({ invalidated: hub !== null, hub: hub?.url ?? null, purged });
  if (!hub) return print(['No hub is running here, so nothing is cached. Give an address to purge another.']);
  return print([`Purged ${plural(purged, 'cached response')} at ${hub.url}.`]);
}

export function define(command: Command): void {
  hubOptions(command).configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('invalidate')
    .description('purge them all; a hub does that by itself whenever its store changes')
    .argument('[url]', "the hub's address, as for --hub")
    .action((url: string | undefined) => invalidate(url, command.opts()));
}
