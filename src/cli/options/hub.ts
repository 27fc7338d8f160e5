import type { Command } from 'commander';
import { loadModule } from '../../machine/modules.ts';
import type { HubChoice, HubClient } from '../../services/hub-client/find.ts';

/** The action's options are then a `HubChoice`. */
export function hubOptions(command: Command, otherwise = 'the one here'): Command {
  return command
    .option('--hub <url>', `a hub to use, with PITWALL_TOKEN (default: PITWALL_HUB, or ${otherwise})`)
    .option('--pin <sha256>', "the hub's certificate, if no authority vouches for it (default: PITWALL_PIN)");
}

/** For a command that works on this data folder's store unless a hub is named. */
export const storeOptions = (command: Command): Command => hubOptions(command, "this machine's store");

/** Null when none is named, and the client is then not even loaded. */
export async function namedHub(choice: HubChoice): Promise<HubClient | null> {
  if (choice.hub === undefined && !process.env.PITWALL_HUB) return null;
  return (await loadModule<typeof import('../../services/hub-client/find.ts')>('services/hub-client/find.js')).needHub(
    choice,
  );
}
