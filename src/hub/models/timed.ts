import type { Member } from '../../services/machines/members.ts';
import { isTimingAlone } from '../../store/running.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';

export const hostOf = ({ id, seen }: Member): string => seen?.machine.id ?? id;

export async function isHostTimed(store: Store, fleet: Fleet, host: string): Promise<boolean> {
  if (await isTimingAlone(store, host)) return true;
  // Read last, so that no run can start between this answer and the call that relies on it.
  const members = await fleet.members();
  return members.some((one) => hostOf(one) === host && fleet.busy.has(one.id));
}
