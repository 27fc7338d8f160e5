import { hostnameOf, portOf } from '../../machine/server/ports.ts';
import type { Launch } from '../../machine/server/server.ts';
import { fill, fillForShell, type Values } from './command.ts';
import type { ServerTemplate } from './read-server.ts';

/** How a server of a plan or of an agent's file is started at an address. Its own `env` wins over `base`. */
export function launchOf(
  { command, env, cwd, grace_s, values: own }: ServerTemplate & { values?: Values },
  address: string,
  base: Launch['env'] = {},
): Launch {
  const values = { ...own, host: hostnameOf(address), port: `${portOf(address)}` };
  const filled = Object.fromEntries(Object.entries(env).map(([name, value]) => [name, fill(value, values)]));
  const common = { cwd, graceMs: grace_s * 1000, env: { ...base, ...filled } };
  if (typeof command !== 'string') return { ...common, command: command.map((word) => fill(word, values)) };
  const shell = fillForShell(command, values);
  return { ...common, command: shell.line, env: { ...common.env, ...shell.env } };
}
