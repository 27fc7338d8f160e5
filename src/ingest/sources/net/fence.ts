// Keeps a hub from being made to fetch what only it can reach: itself, its network, or its cloud's own services.
import { type LookupAddress, lookup } from 'node:dns';
import { BlockList, isIP, type LookupFunction } from 'node:net';
import { PitwallError } from '../../../core/errors.ts';

/** Unspecified, private, shared, loopback, link-local, reserved and multicast. */
const INTERNAL_V4 = [
  ...['0.0.0.0/8', '10.0.0.0/8', '100.64.0.0/10', '127.0.0.0/8', '169.254.0.0/16', '172.16.0.0/12'],
  ...['192.0.0.0/24', '192.168.0.0/16', '198.18.0.0/15', '224.0.0.0/3'],
];

function listOf(subnets: string[], family: 'ipv4' | 'ipv6'): BlockList {
  const list = new BlockList();
  for (const [start, bits] of subnets.map((subnet) => subnet.split('/'))) {
    list.addSubnet(start as string, Number(bits), family);
  }
  return list;
}

const internalV4 = listOf(INTERNAL_V4, 'ipv4');
/** Global unicast and NAT64. An IPv4 address that is written as IPv6 lies outside both. */
const globalV6 = listOf(['2000::/3', '64:ff9b::/96'], 'ipv6');
/** Teredo and 6to4, which can wrap any IPv4 address, and the internal ones as NAT64 wraps them. */
const wrappedV6 = listOf(
  [
    '2001::/32',
    '2002::/16',
    ...INTERNAL_V4.map((subnet) => subnet.split('/')).map(([start, bits]) => `64:ff9b::${start}/${96 + Number(bits)}`),
  ],
  'ipv6',
);

export function isPublicAddress(address: string): boolean {
  if (isIP(address) === 4) return !internalV4.check(address, 'ipv4');
  return globalV6.check(address, 'ipv6') && !wrappedV6.check(address, 'ipv6');
}

const bare = (hostname: string): string => hostname.replace(/^\[|\]$/g, '').toLowerCase();

const isAllowed = (hostname: string): boolean =>
  (process.env.PITWALL_IMPORT_HOSTS ?? '').split(',').some((host) => bare(host.trim()) === bare(hostname));

class Fenced extends PitwallError {
  constructor(hostname: string) {
    const remedy =
      'Download the file and drop it here, use `pitwall import`, or start the hub with that host in PITWALL_IMPORT_HOSTS.';
    super('forbidden', `The hub fetches only public addresses, and ${hostname} is not one. ${remedy}`);
  }
}

/** It checks the very addresses that are then dialled, so a name cannot change its answer in between. */
export const publicLookup: LookupFunction = (hostname, options, done) => {
  lookup(hostname, { ...options, all: true }, (error, found: LookupAddress[]) => {
    const [first] = found ?? [];
    if (error || !first) done(error, []);
    else if (!isAllowed(hostname) && !found.every(({ address }) => isPublicAddress(address))) {
      done(new Fenced(hostname), []);
    } else if (options.all) done(null, found);
    else done(null, first.address, first.family);
  });
};

/** Before dialling, since neither an address in numbers nor a name that goes to a proxy meets `publicLookup`. */
export async function refuseInternal(hostname: string): Promise<void> {
  if (isAllowed(hostname)) return;
  const host = bare(hostname);
  if (isIP(host) ? !isPublicAddress(host) : /(^|\.)localhost\.?$/.test(host)) throw new Fenced(hostname);
  if (isIP(host)) return;
  const error = await new Promise((done) => publicLookup(host, {}, done));
  // A name that is not found here may be one that only the proxy can resolve.
  if (error instanceof Fenced) throw error;
}

export const whyFenced = (error: unknown): PitwallError | null => (error instanceof Fenced ? error : null);
