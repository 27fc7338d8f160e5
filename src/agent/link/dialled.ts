// Takes the socket of a hub that has dialled this agent.
import { PitwallError } from '../../core/errors.ts';
import { type Attendance, isFinal } from './attendance.ts';
import { channelOf, meetChallenge } from './challenge.ts';
import { type Doorway, openDoorway } from './doorway.ts';
import type { Enrolment } from './enrolment.ts';

export interface Hearing {
  onTrouble(error: unknown): void;
  /** A hub that has proved itself refuses this agent for good. */
  onRefusal(error: PitwallError): void;
}

/** In this side's words, since the caller's own may be an impostor's. */
function unproven(from: string | undefined, enrolment: Enrolment): PitwallError {
  const secret = enrolment.offer().token === null ? "this machine's credential" : 'the token that this agent was given';
  const remedy = 'If that is your hub, make a token there and start this agent with it.';
  return new PitwallError('unreachable', `A hub at ${from} dialled, and does not know ${secret}. ${remedy}`);
}

export function acceptHub(enrolment: Enrolment, attendance: Attendance, { onTrouble, onRefusal }: Hearing): Doorway {
  return openDoorway('agent', async (peer, { socket }) => {
    const from = socket.remoteAddress;
    const isProven = await meetChallenge(peer, enrolment.keys(), channelOf(socket));
    if (!isProven) {
      if (isProven === false) onTrouble(unproven(from, enrolment));
      peer.close('The challenge failed.');
      return;
    }
    void attendance.serve(peer).then((ending) => {
      if (isFinal(ending)) onRefusal(ending);
      else if (!attendance.peer) onTrouble(ending);
    });
  });
}
