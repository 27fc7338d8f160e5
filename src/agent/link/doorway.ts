// Takes sockets from strangers, on either side.
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer } from 'ws';
import { SOCKET_PATH } from '../../core/fleet/protocol.ts';
import { dispatchTo } from './caller.ts';
import { Peer } from './peer.ts';
import { type Side, socketOptions, Wire } from './wire.ts';

/** Past this many, the one that has waited longest makes room, so that idlers cannot keep others out. */
const MOST_STRANGERS = { hub: 256, agent: 16 };

export interface Doorway {
  upgrade(request: IncomingMessage, stream: Duplex, head: Buffer): void;
  /** Ends the sockets of those who are still strangers, and takes no more. */
  close(): void;
}

/** `greet` settles once the other side is a stranger no more. */
export function openDoorway(side: Side, greet: (peer: Peer, request: IncomingMessage) => Promise<unknown>): Doorway {
  const server = new WebSocketServer({
    ...socketOptions(side),
    noServer: true,
    clientTracking: false,
    path: SOCKET_PATH,
  });
  const strangers = new Set<Peer>();
  return {
    upgrade: (request, stream, head): void =>
      server.handleUpgrade(request, stream, head, (socket) => {
        const peer = new Peer(new Wire(socket, stream, side), dispatchTo([], undefined));
        const forget = (): void => void strangers.delete(peer);
        const [oldest] = strangers.add(peer);
        if (oldest && strangers.size > MOST_STRANGERS[side] && strangers.delete(oldest)) {
          oldest.wire.cut('Too many were waiting.');
        }
        void peer.closed.then(forget);
        greet(peer, request).then(forget, () => {});
      }),
    close(): void {
      server.close();
      for (const { wire } of strangers) wire.cut('It is shutting down.');
    },
  };
}
