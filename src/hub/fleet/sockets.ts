import type { Server } from 'node:http';
import { WebSocketServer } from 'ws';
import { answer, type Dispatch, dispatchTo } from '../../agent/link/caller.ts';
import { Peer } from '../../agent/link/peer.ts';
import { PitwallError } from '../../core/errors.ts';
import { HELLO, SOCKET_PATH } from '../../core/fleet/protocol.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { addMember, noteSeen, storedMembers } from '../../store/members.ts';
import type { Store } from '../../store/schema.ts';
import { findToken } from '../../store/tokens.ts';
import type { Fleet } from './fleet.ts';

export function acceptAgents(server: Server, store: Store, fleet: Fleet): void {
  new WebSocketServer({ server, path: SOCKET_PATH }).on('connection', (socket) => {
    const greet = answer(HELLO, async ({ token, name: wanted, protocol: _, ...presence }) => {
      if ((await findToken(store, token))?.role !== 'agent') throw new PitwallError('unauthorized', 'Wrong token.');
      const name = wanted ?? presence.machine.name;
      const { id } = (await storedMembers(store)).find((one) => one.name === name) ?? (await addMember(store, name));
      await noteSeen(store, id, { ...presence, at: new Date().toISOString(), engines: [] });
      dispatch = dispatchTo(fleet.handlers, { id });
      setImmediate(() => void peer.closed.then(fleet.join(id, peer)));
      return { version: pitwallVersion(), id, name };
    });
    let dispatch: Dispatch = dispatchTo([greet], undefined);
    const peer = new Peer(socket, (...message) => dispatch(...message));
  });
}
