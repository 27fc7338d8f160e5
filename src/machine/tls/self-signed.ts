import { createPrivateKey, X509Certificate } from 'node:crypto';
import { hostname } from 'node:os';
import { dirname } from 'node:path';
import { PitwallError } from '../../core/errors.ts';
import { ensureFolder } from '../home.ts';
import { createPrivate, readPrivate } from '../private-file.ts';
import { pinOf } from './trust.ts';

const DAY_MS = 24 * 3600 * 1000;

/** `key` and `cert` are options of `https.createServer`. */
export interface Identity {
  key: string;
  cert: string;
  pin: string;
}

async function generatePem(): Promise<string> {
  const { generate } = await import('selfsigned');
  const names = ['localhost', hostname()].filter((name) => /^[a-z\d.-]+$/i.test(name));
  const made = await generate([{ name: 'commonName', value: 'Pitwall' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    notBeforeDate: new Date(Date.now() - DAY_MS),
    // The longest that Apple's systems accept. A pin is good whatever the dates.
    notAfterDate: new Date(Date.now() + 820 * DAY_MS),
    extensions: [
      { name: 'basicConstraints', cA: false },
      { name: 'keyUsage', digitalSignature: true, critical: true },
      { name: 'extKeyUsage', serverAuth: true },
      {
        name: 'subjectAltName',
        altNames: [...names.map((value) => ({ type: 2 as const, value })), { type: 7, ip: '127.0.0.1' }],
      },
    ],
  });
  return `${made.private.trim()}\n${made.cert.trim()}\n`;
}

/** The key and certificate in one private file, made on first use. Clients pin it, so it outlasts any change of address. */
export async function selfSigned(path: string): Promise<Identity> {
  ensureFolder(dirname(path));
  const pem = readPrivate(path) ?? createPrivate(path, await generatePem());
  try {
    const certificate = new X509Certificate(pem);
    const key = createPrivateKey(pem).export({ type: 'pkcs8', format: 'pem' }).toString();
    return { key, cert: certificate.toString(), pin: pinOf(certificate) };
  } catch (error) {
    const remedy = 'Restore it, or delete it to get a new one, which every machine must then be told to trust.';
    throw new PitwallError('store', `${path} does not hold a key and a certificate. ${remedy}`, { cause: error });
  }
}
