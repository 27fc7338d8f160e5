// Where the hub listens, with which certificate, and by which addresses it is then reached.
import { createPrivateKey, X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { hostname, networkInterfaces } from 'node:os';
import { rootCertificates } from 'node:tls';
import { isLoopback } from '../core/address.ts';
import { messageOf, PitwallError, systemCode } from '../core/errors.ts';
import type { Identity } from '../machine/tls/self-signed.ts';
import { pinOf, readCertificates } from '../machine/tls/trust.ts';
import { hubIdentity } from '../services/tokens.ts';
import type { Reach } from './routes/shared.ts';

export interface ExposureChoice {
  host: string;
  /** Speak TLS on loopback too. */
  tls?: boolean;
  cert?: string;
  key?: string;
  /** The origin of a proxy in front. */
  proxy?: string;
}

interface Certified extends Identity {
  /** By a public authority, so that it needs no pin. */
  isVouchedFor: boolean;
  /** The names that it was issued for. */
  names: string[];
}

export interface Exposure {
  host: string;
  tls: Certified | null;
  proxy: { url: string; pin: string | null } | null;
}

const inUrl = (host: string): string => (host.includes(':') ? `[${host}]` : host);
const isWildcard = (host: string): boolean => /^(0\.0\.0\.0|[0:]+)$/.test(host);

function describe(chain: X509Certificate[]): Pick<Certified, 'pin' | 'isVouchedFor'> {
  const roots = rootCertificates.map((pem) => new X509Certificate(pem));
  const isVouchedFor = chain.some((one) => roots.some((root) => one.checkIssued(root) && one.verify(root.publicKey)));
  return { pin: pinOf(chain[0] as X509Certificate), isVouchedFor };
}

/** A pin would break at each renewal, so it is given out only where there is no other way. */
const pinToGive = (shown: Pick<Certified, 'pin' | 'isVouchedFor'> | null): string | null =>
  shown && !shown.isVouchedFor ? shown.pin : null;

function keyFor(certificate: X509Certificate, path: string): string {
  let problem = 'it is not the key of the first certificate in --cert';
  try {
    const key = createPrivateKey({ key: readFileSync(path, 'latin1').replace(/\0|^[^-]+/g, ''), passphrase: '' });
    if (certificate.checkPrivateKey(key)) return key.export({ type: 'pkcs8', format: 'pem' }).toString();
  } catch (error) {
    problem = /^E[A-Z]+$/.test(systemCode(error) ?? '') ? messageOf(error) : 'it holds no key that can be read';
  }
  const remedy = "Give the certificate's key with --key, as PEM with no passphrase.";
  throw new PitwallError('usage', `Cannot take a key from ${path} (${problem}). ${remedy}`);
}

function usersOwn(certPath: string, keyPath: string): Certified {
  const chain = readCertificates(certPath);
  const leaf = chain[0] as X509Certificate;
  if (Date.parse(leaf.validTo) < Date.now()) {
    throw new PitwallError('usage', `The certificate in ${certPath} expired on ${leaf.validTo}. Renew it.`);
  }
  const names = [...(leaf.subjectAltName ?? '').matchAll(/(?:^|, )DNS:([a-z\d.-]+)(?=,|$)/gi)];
  const key = keyFor(leaf, keyPath);
  return { key, cert: chain.join(''), ...describe(chain), names: names.map(([, name]) => name as string) };
}

export async function exposureOf({ host, tls, cert, key, proxy }: ExposureChoice): Promise<Exposure> {
  if (key && !cert) throw new PitwallError('usage', '--key goes with --cert. Give both.');
  // A certificate without a key is the proxy's, which is only pinned.
  const isProxys = Boolean(proxy && !key);
  const front = proxy
    ? { url: proxy, pin: isProxys && cert ? pinToGive(describe(readCertificates(cert))) : null }
    : null;
  if (cert && !isProxys) return { host, tls: usersOwn(cert, key ?? cert), proxy: front };
  const needsTls = tls || !isLoopback(inUrl(host));
  return { host, tls: needsTls ? { ...(await hubIdentity()), isVouchedFor: false, names: [] } : null, proxy: front };
}

/** Those of bridges to containers and virtual machines come last, since other machines seldom reach them. */
function interfaceAddresses(withIpv6: boolean): string[] {
  const isBridge = (name: string): number => Number(/^(docker|br-|virbr|vmnet|vboxnet|vEthernet|bridge)/.test(name));
  return Object.entries(networkInterfaces())
    .flatMap(([name, addresses = []]) => addresses.map((one) => ({ ...one, name })))
    .filter(({ internal, address }) => !internal && !/^(fe80:|169\.254\.)/i.test(address))
    .filter(({ family }) => withIpv6 || family === 'IPv4')
    .sort((a, b) => isBridge(a.name) - isBridge(b.name) || a.family.localeCompare(b.family))
    .map(({ address }) => address);
}

const urlOf = ({ tls }: Exposure, host: string, port: number): string =>
  `${tls ? 'https' : 'http'}://${inUrl(host)}:${port}`;

/** For programs on the hub's own machine. */
export function localUrl(exposure: Exposure, port: number): string {
  return urlOf(exposure, isWildcard(exposure.host) ? '127.0.0.1' : exposure.host, port);
}

/** Asked afresh each time, since a laptop's addresses change while the hub runs. */
export function reachOf(exposure: Exposure, port: number): Reach {
  const { host, tls, proxy } = exposure;
  if (proxy) return { urls: [proxy.url], isLoopback: isLoopback(new URL(proxy.url).hostname), pin: proxy.pin };
  const pin = pinToGive(tls);
  if (isLoopback(inUrl(host))) return { urls: [localUrl(exposure, port)], isLoopback: true, pin };
  const addresses = isWildcard(host) ? [...interfaceAddresses(host.includes(':')), hostname()] : [host];
  const names = (tls?.names ?? []).filter((name) => !isLoopback(name));
  // An authority vouches for names, while a pin holds at any address.
  const hosts = pin === null && names.length > 0 ? names : [...names, ...addresses];
  return { urls: [...new Set(hosts)].map((one) => urlOf(exposure, one, port)), isLoopback: false, pin };
}
