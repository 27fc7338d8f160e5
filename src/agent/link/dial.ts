import { once } from 'node:events';
import { WebSocket } from 'ws';
import { HELLO, type Hello, SOCKET_PATH, type Welcome } from '../../core/fleet/protocol.ts';
import type { Features } from '../features.ts';
import { Peer } from './peer.ts';

/** Joins a hub, and settles when the link ends. */
export async function dial(
  hub: string,
  hello: Hello,
  features: Features,
  onWelcome: (welcome: Welcome) => void,
  signal: AbortSignal,
): Promise<void> {
  const socket = new WebSocket(hub.replace(/^http/, 'ws') + SOCKET_PATH);
  await once(socket, 'open');
  const peer = new Peer(socket, features.dispatch);
  signal.addEventListener('abort', () => peer.close());
  try {
    onWelcome(await peer.call(HELLO, hello));
    const detach = features.attach(peer);
    await peer.closed;
    detach();
  } finally {
    peer.close();
  }
}
