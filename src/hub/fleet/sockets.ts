import { type Doorway, openDoorway } from '../../agent/link/doorway.ts';
import type { Store } from '../../store/schema.ts';
import type { Gate } from '../gate.ts';
import { Dialler } from './dialler.ts';
import type { Fleet } from './fleet.ts';
import { Reception } from './reception.ts';

/** Starts to dial the agents that listen, and gives what the server hands its upgrades to. */
export function acceptAgents(store: Store, gate: Gate, fleet: Fleet): Doorway {
  const reception = new Reception(store, gate, fleet);
  const dialler = new Dialler(store, fleet, reception);
  const { upgrade, close } = openDoorway('hub', (peer, { socket }) =>
    reception.receive({ peer, from: socket.remoteAddress ?? '', dialled: null }),
  );
  return {
    upgrade,
    close(): void {
      dialler.close();
      close();
    },
  };
}
