import type { Fleet } from '../fleet/fleet.ts';

/** Whether a job is running on that hardware, under whichever machine's name. */
export async function isHostTimed(fleet: Fleet, host: string | undefined): Promise<boolean> {
  return (
    fleet.busy.size > 0 &&
    (await fleet.members()).some(({ id, seen }) => fleet.busy.has(id) && seen?.machine.id === host)
  );
}
