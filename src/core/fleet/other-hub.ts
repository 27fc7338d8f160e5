// Apart from absence.ts, whose remedies would bring the schemas, and zod with them, into the page.
import type { MemberView } from './member.ts';

/** Which hub runs the fleet, where the one that was asked does not. It lists every machine as offline, running or not. */
export function otherHubOf({ problems }: Pick<MemberView, 'problems'>): string | null {
  return problems.find(({ code }) => code === 'other_hub')?.message ?? null;
}
