import { DASH_COUNT, dashesOf } from '../../core/strokes.ts';
import type { Member } from './cast.ts';

/** The first dashes differ most. */
const PLAINEST = 5;

/** Each keeps the dash that it has everywhere, unless another on the chart has that or a plainer one will do. */
export function withOwnDashes(members: readonly Member[]): Member[] {
  const length = Math.min(DASH_COUNT, Math.max(PLAINEST, members.length));
  const offered = Array.from({ length }, (_, at) => dashesOf(at));
  const owners = offered.map((dashes) => members.find(({ look }) => look.dashes.join() === dashes.join()));
  const free = offered.filter((_, at) => !owners[at]);
  return members.map((member) => {
    const dashes = owners.includes(member) ? undefined : free.shift();
    return dashes ? { ...member, look: { ...member.look, dashes } } : member;
  });
}
