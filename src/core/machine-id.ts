import type { Result } from './result.ts';

/** The id of the machine that `machine` names, even where the engine was not known to be on it. */
export function idOfMachine({ machine_id, details }: Result): string | null {
  return machine_id ?? (typeof details.member_id === 'string' ? details.member_id : null);
}
