// The values of --port and --host, for a hub and for an agent.
import { isIP } from 'node:net';
import { InvalidArgumentError } from 'commander';
import { toNumber } from '../../core/numbers.ts';

export function toPort(value: string): number {
  const port = toNumber(value);
  if (Number.isInteger(port) && port >= 0 && port <= 65_535) return port;
  throw new InvalidArgumentError('Give a number up to 65535, or 0 for any free port.');
}

export function toHost(value: string): string {
  const host = value.replace(/^\[|\]$/g, '');
  if (isIP(host) || /^[a-z][\w.-]*$/i.test(host)) return host;
  throw new InvalidArgumentError("Give one of this machine's addresses or names, or 0.0.0.0 for all of them.");
}
