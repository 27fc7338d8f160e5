import { type Doorway, openDoorway } from '../../agent/link/doorway.ts';
import type { Store } from '../../store/schema.ts';
import type { Gate } from '../gate.ts';
import type { Fleet } from './fleet.ts';
import { Reception } from './reception.ts';

/** Gives what the server hands its upgrades to. */
export function acceptAgents(store: Store, gate: Gate, fleet: Fleet): Doorway {
  const reception = new Reception(store, gate, fleet);
  return openDoorway('hub', (peer, { socket }) =>
    reception.receive({ peer, from: socket.remoteAddress ?? '', dialled: null }),
  );
}
