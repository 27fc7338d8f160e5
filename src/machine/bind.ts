import { once } from 'node:events';
import type { AddressInfo, Server, Socket } from 'node:net';
import { messageOf, PitwallError, systemCode } from '../core/errors.ts';

export interface Bound {
  address: AddressInfo;
  /** Ends every connection too. */
  close(): Promise<void>;
}

/** `rival` is what most likely holds a port that is taken. */
export async function bind(server: Server, host: string, port: number, rival: string): Promise<Bound> {
  // The server itself forgets those that were upgraded, and never knew those that are still shaking hands.
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.once('close', () => sockets.delete(socket))));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const problem =
      systemCode(error) === 'EADDRINUSE'
        ? `Port ${port} is already in use, perhaps by ${rival}. Stop that, or choose another with --port.`
        : `Cannot listen on ${host} port ${port} (${messageOf(error)}). Choose another with --host or --port.`;
    throw new PitwallError('port', problem, { cause: error });
  }
  return {
    address: server.address() as AddressInfo,
    async close(): Promise<void> {
      const closed = once(server.close(), 'close');
      for (const socket of sockets) socket.destroy();
      await closed;
    },
  };
}
