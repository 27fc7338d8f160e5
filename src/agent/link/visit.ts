import { setTimeout as sleep } from 'node:timers/promises';
import type { Presence, Welcome } from '../../core/fleet/protocol.ts';
import { greet, isFinal } from './attendance.ts';
import { backoffMs } from './connect.ts';
import { dial } from './dial.ts';
import type { Enrolment } from './enrolment.ts';

/** Someone is waiting at a terminal, so an absent hub is soon given up on. */
const PATIENCE_MS = 4000;

/** Greets a hub and leaves, without being listed as online. */
export async function visit(
  hub: string,
  enrolment: Enrolment,
  presence: Presence,
  signal: AbortSignal,
): Promise<Welcome> {
  const startedAt = performance.now();
  for (let failures = 0; ; failures++) {
    try {
      const peer = await dial(hub, enrolment.trust, signal);
      return await greet(peer, enrolment, presence, false).finally(() => peer.wire.cut('Enrolled.'));
    } catch (error) {
      if (isFinal(error) || signal.aborted || performance.now() - startedAt > PATIENCE_MS) throw error;
      await sleep(backoffMs(failures, 1000));
    }
  }
}
