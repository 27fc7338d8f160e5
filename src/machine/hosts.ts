import { lookup } from 'node:dns/promises';
import { networkInterfaces } from 'node:os';
import { isLoopback } from '../core/address.ts';
import { BUILTIN } from '../core/defaults.ts';

export const THIS_HOST = 'this host';

/** Tells machines apart by an engine's address: `THIS_HOST`, or one key for all the names of another. */
export async function hostOf(address: string): Promise<string> {
  if (address === BUILTIN) return THIS_HOST;
  const { hostname } = new URL(address);
  if (isLoopback(hostname)) return THIS_HOST;
  const found = await lookup(hostname.replace(/^\[|\]$/g, ''), { all: true }).catch(() => []);
  const own = Object.values(networkInterfaces()).flatMap((nets) => nets?.map((net) => net.address) ?? []);
  const ips = found.map((entry) => entry.address).sort();
  const isOwn = (ip: string): boolean => isLoopback(ip) || ['0.0.0.0', '::', ...own].includes(ip);
  return ips.some(isOwn) ? THIS_HOST : (ips[0] ?? hostname);
}
