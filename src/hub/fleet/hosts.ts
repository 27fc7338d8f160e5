// Several machines may share one host, and what any of them does there slows a run on the others.
import type { Member } from '../../services/machines/members.ts';
import { isTimingAlone } from '../../store/running.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from './fleet.ts';

export const hostOf = ({ id, seen }: Member): string => seen?.machine.id ?? id;

/** Whether a job of this hub's is running on that hardware, under whichever machine's name. */
export async function hasJobOn(fleet: Fleet, host: string): Promise<boolean> {
  return fleet.busy.size > 0 && (await fleet.members()).some((one) => hostOf(one) === host && fleet.busy.has(one.id));
}

/** The same, or a run from the host's own command line. */
export async function isHostTimed(store: Store, fleet: Fleet, host: string): Promise<boolean> {
  // The fleet is read last, so that no run can start between this answer and the call that relies on it.
  return (await isTimingAlone(store, host)) || hasJobOn(fleet, host);
}
