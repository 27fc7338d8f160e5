import { createServer, type RequestListener, type Server } from 'node:http';
import { isIPv6, type Socket } from 'node:net';
import { createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import { isLoopback } from '../../core/address.ts';
import { bind } from '../../machine/bind.ts';
import type { Doorway } from '../link/doorway.ts';
import { identityAt } from './certificate.ts';

const TLS_HANDSHAKE = 0x16;
const PATIENCE_MS = 10_000;
const MOST_CONNECTIONS = 256;

export interface Binding {
  host: string;
  port: number;
}

export interface Port {
  url: string;
  /** Only this machine can reach it. */
  isLoopback: boolean;
  close(): Promise<void>;
}

export interface Tenant {
  /** The file of its key and certificate, which is made when TLS is first spoken. */
  identity: string;
  answer(isLoopbackOnly: boolean): RequestListener;
  doorway: Doorway;
  onTrouble(error: unknown): void;
}

const bracketed = (address: string): string => (isIPv6(address) ? `[${address}]` : address);
const isHere = (address = ''): boolean => isLoopback(bracketed(address.replace(/^::ffff:/, '')));

function alsoSpeakTls(server: Server, { identity, onTrouble }: Tenant): void {
  const speakers = server.listeners('connection');
  let context: Promise<SecureContext> | undefined;

  async function secured(socket: Socket): Promise<Socket> {
    context ??= identityAt(identity).then(({ key, cert }) => createSecureContext({ key, cert }));
    return new TLSSocket(socket, { isServer: true, secureContext: await context });
  }

  server.removeAllListeners('connection').on('connection', (socket: Socket) => {
    const drop = (): void => void socket.destroy();
    const timer = setTimeout(drop, PATIENCE_MS).unref();
    const speak = (stream: Socket): void => {
      clearTimeout(timer);
      for (const speaker of speakers) speaker.call(server, stream);
    };
    socket.on('error', drop).once('readable', () => {
      const first: Buffer | null = socket.read();
      if (first === null) return drop();
      socket.unshift(first);
      if (first[0] !== TLS_HANDSHAKE) return speak(socket);
      secured(socket).then(
        (stream) => stream.on('error', drop).once('secure', () => speak(stream)),
        (error: unknown) => {
          context = undefined;
          onTrouble(error);
          drop();
        },
      );
    });
  });
}

export async function openPort({ host, port }: Binding, tenant: Tenant): Promise<Port> {
  const server = createServer({ headersTimeout: PATIENCE_MS, requestTimeout: PATIENCE_MS });
  server.maxConnections = MOST_CONNECTIONS;
  alsoSpeakTls(server, tenant);
  server.on('upgrade', (request, stream, head) => {
    // The credential will cross it, so only a proxy on this machine may open it without TLS.
    if (stream instanceof TLSSocket || isHere(request.socket.remoteAddress)) {
      tenant.doorway.upgrade(request, stream, head);
    } else {
      stream.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\nContent-Length: 0\r\n\r\n', () => stream.destroy());
    }
  });
  // By what was bound, since a name may stand for any address.
  const { address: bound, close } = await bind(server, host, port, 'another agent');
  server.on('request', tenant.answer(isHere(bound.address)));
  return {
    url: `http://${bracketed(bound.address)}:${bound.port}`,
    isLoopback: isHere(bound.address),
    close,
  };
}
