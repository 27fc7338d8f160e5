// Whom a client believes. A connection is handed over only once its certificate has passed, so no secret precedes that.
import { createHash, type X509Certificate } from 'node:crypto';
import { readFileSync } from 'node:fs';
import type { ClientRequestArgs } from 'node:http';
import { Agent } from 'node:https';
import { isIP } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import { isLoopback } from '../../core/address.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import { splitToken } from '../../core/fleet/token.ts';
import { certificatesIn } from './certificates.ts';

const HANDSHAKE_MS = 10_000;

/** Plain JSON, so that an agent can keep it. With none of these, the system's authorities decide. */
export interface Trust {
  /** The only certificate that will do. */
  pin?: string | null;
  /** Authorities to believe in place of the system's, as PEM. */
  ca?: string | null;
  /** From a token. It will do as well as an authority, since the hub may have been put behind a proxy. */
  tokenPin?: string | null;
}

/** The other side is not who it should be, so trying again will not help. */
export class UntrustedError extends PitwallError {
  constructor(message: string) {
    super('unauthorized', message);
  }
}

/** The SHA-256 of a certificate, in hex. */
export const pinOf = (certificate: X509Certificate): string =>
  createHash('sha256').update(certificate.raw).digest('hex');

/** Also as OpenSSL and browsers show it: in capitals, with colons or spaces. */
function parsePin(written: string): string {
  const pin = written.replace(/^\s*sha-?256( fingerprint)?[:=]|[:\s]/gi, '').toLowerCase();
  if (/^[0-9a-f]{64}$/.test(pin)) return pin;
  throw new PitwallError('usage', "A pin is a certificate's SHA-256, in 64 hex digits. `pitwall up` prints the hub's.");
}

/** Every certificate in a PEM or DER file. */
export function readCertificates(path: string): X509Certificate[] {
  try {
    return certificatesIn(readFileSync(path));
  } catch (error) {
    const why = (error as NodeJS.ErrnoException).syscall ? messageOf(error) : 'it holds none';
    throw new PitwallError('usage', `Cannot read a certificate from ${path} (${why}). Give a PEM file.`);
  }
}

/** From `--pin`, `--ca`, their variables, and the token. */
export function trustOf(choice: { pin?: string; ca?: string; token?: string | null }): Trust {
  const { pin = process.env.PITWALL_PIN, ca = process.env.PITWALL_CA, token } = choice;
  return {
    pin: pin ? parsePin(pin) : null,
    ca: ca ? readCertificates(ca).join('') : null,
    tokenPin: token ? splitToken(token).pin : null,
  };
}

function doubtOf(socket: TLSSocket, where: string, { pin, tokenPin }: Trust): string | null {
  const certificate = socket.getPeerX509Certificate();
  const shown = certificate ? pinOf(certificate) : 'none';
  if (pin ? shown === pin : socket.authorized || shown === tokenPin) return null;
  const expected = pin ?? tokenPin;
  const problem = expected
    ? `is not the pinned one: its SHA-256 is ${shown}, and not ${expected}`
    : `cannot be verified (${String(socket.authorizationError)})`;
  const cut = expected ? '' : " A token ends in its hub's pin, so check that one is given, whole and without quotes.";
  const remedy = "Give the pin that it printed at its start with --pin, or name its authority's file in PITWALL_CA.";
  return `The certificate of ${where} ${problem}. Nothing was sent to it. ${remedy}${cut}`;
}

class VerifyingAgent extends Agent {
  readonly #trust: Trust;

  constructor(trust: Trust) {
    super();
    this.#trust = trust;
  }

  override createConnection(
    options: ClientRequestArgs,
    ready: (error: Error | null, socket?: Duplex) => void,
  ): undefined {
    const [host, port] = [options.host ?? 'localhost', Number(options.port)];
    // Node cannot verify by a pin, so its own verdict is read below, and not acted on here.
    const tls = { rejectUnauthorized: false, ca: this.#trust.ca ?? undefined, servername: isIP(host) ? '' : host };
    const socket = connect({ host, port, ...tls });
    const late = (): void => void socket.destroy(new Error('the TLS handshake timed out'));
    const timer = setTimeout(late, HANDSHAKE_MS);
    socket.once('close', () => clearTimeout(timer)).once('error', ready);
    socket.once('secureConnect', () => {
      clearTimeout(timer);
      const doubt = doubtOf(socket, `${host} port ${port}`, this.#trust);
      if (doubt) socket.destroy(new UntrustedError(doubt));
      else ready(null, socket.off('error', ready));
    });
  }
}

/** The `agent` option of `http(s).request` and of `ws`. Throws for an address that would carry a secret in the clear. */
export function verifiedAgent(address: string, trust: Trust): Agent | undefined {
  const { protocol, hostname, host } = new URL(address);
  if (protocol === 'https:' || protocol === 'wss:') return new VerifyingAgent(trust);
  if (isLoopback(hostname)) return undefined;
  throw new PitwallError('usage', `A token is never sent over plain HTTP beyond this machine. Use https://${host}.`);
}
