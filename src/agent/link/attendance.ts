// An agent's one link to its hub, whichever of them dialled.
import { randomBytes } from 'node:crypto';
import { PitwallError } from '../../core/errors.ts';
import { HELLO, type Presence, type Welcome } from '../../core/fleet/protocol.ts';
import { incompatibility, speechOf } from '../../core/fleet/versions.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import type { Features } from '../features.ts';
import type { Enrolment } from './enrolment.ts';
import type { Peer } from './peer.ts';

/** Trying again would get the same answer. A hub limits only wrong tokens, so `rate_limited` is one of these. */
export const isFinal = (error: unknown): error is PitwallError =>
  error instanceof PitwallError && ['unauthorized', 'forbidden', 'rate_limited', 'usage'].includes(error.code);

const INSTANCE = randomBytes(12).toString('hex');

/** With `stays` false, the hub only enrols it. */
export async function greet(peer: Peer, enrolment: Enrolment, presence: Presence, stays: boolean): Promise<Welcome> {
  const speech = speechOf(pitwallVersion());
  const welcome = await peer.call(HELLO, { ...speech, ...enrolment.offer(), instance: INSTANCE, stays, presence });
  const mismatch = incompatibility(welcome, speech);
  if (mismatch) throw new PitwallError('forbidden', mismatch);
  return welcome;
}

export interface Attendee {
  enrolment: Enrolment;
  features: Features;
  presence: Presence;
  onWelcome(welcome: Welcome): void;
}

export class Attendance {
  readonly #attendee: Attendee;
  #peer: Peer | null = null;
  #hasLeft = false;

  constructor(attendee: Attendee) {
    this.#attendee = attendee;
  }

  /** The link that is in use, or being greeted over. */
  get peer(): Peer | null {
    return this.#peer;
  }

  /** Serves a hub that has been verified, and gives why that ended. */
  async serve(peer: Peer): Promise<unknown> {
    if (this.#peer || this.#hasLeft) {
      const taken = new PitwallError('busy', this.#peer ? 'It is linked to a hub already.' : 'It is stopping.');
      peer.close(taken.message, taken.code);
      return taken;
    }
    this.#peer = peer;
    peer.wire.trust();
    const welcomed = this.#join(peer);
    // The hub's first calls may arrive in the same read as its welcome.
    peer.dispatch = (...message): Promise<unknown> => welcomed.then(() => this.#attendee.features.dispatch(...message));
    try {
      const detach = await welcomed;
      return await peer.closed.finally(detach);
    } catch (error) {
      if (isFinal(error)) this.#attendee.enrolment.refused();
      peer.wire.close('The greeting failed.');
      return error;
    } finally {
      this.#peer = null;
    }
  }

  /** Ends its link, and takes no other. */
  async leave(reason: string): Promise<void> {
    this.#hasLeft = true;
    this.#peer?.close(reason);
    await this.#peer?.closed;
  }

  async #join(peer: Peer): Promise<() => void> {
    const { enrolment, features, presence, onWelcome } = this.#attendee;
    const welcome = await greet(peer, enrolment, presence, true);
    enrolment.welcomed(welcome);
    onWelcome(welcome);
    return features.attach(peer);
  }
}
