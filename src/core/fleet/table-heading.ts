// A machine at the head of its column, in the tables of models and checkpoints.
import type { MemberView } from './member.ts';
import type { ModelTable } from './models.ts';
import { otherHubOf } from './other-hub.ts';

type Heading = ModelTable['machines'][number];

export type Headed = Pick<MemberView, 'id' | 'name' | 'online' | 'excluded'> & Partial<Pick<MemberView, 'problems'>>;

export function headingOf({ id, name, online, excluded, problems = [] }: Headed): Heading {
  return { id, name, online, excluded, ...(otherHubOf({ problems }) !== null && { other_hub: true }) };
}

/** Null while it is online. */
export function absenceOf({ online, other_hub }: Heading): string | null {
  return online ? null : other_hub ? 'on another hub' : 'offline';
}

/** What follows its name in a terminal. */
export function asideOf(heading: Heading): string {
  const aside = heading.excluded ? 'excluded' : absenceOf(heading);
  return aside ? ` (${aside})` : '';
}
