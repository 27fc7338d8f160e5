import type { Command } from 'commander';

/** The action's options are then a `HubChoice`. */
export function hubOptions(command: Command): Command {
  return command.option('--hub <url>', 'a hub to use, with PITWALL_TOKEN (default: PITWALL_HUB, or the one here)');
}
