// Which member a machine becomes when it enrols.
import { PitwallError } from '../../core/errors.ts';
import { memberNameSchema } from '../../core/fleet/member.ts';
import { checkedName } from '../../core/fleet/member-change.ts';
import type { Machine } from '../../core/machine.ts';
import { fold } from '../../core/registry/registry.ts';
import type { Member } from '../../services/machines/members.ts';
import type { Token } from '../../store/tokens.ts';

export interface Claim {
  /** The token that it brings. */
  token: Token;
  /** A good credential that it holds already. */
  held: Token | null;
  name: string | null;
  host: Machine;
  /** The id of the member at whose address the hub found it. */
  dialled: string | null;
}

export const taken = ({ name, isOwn }: Member): PitwallError =>
  new PitwallError(
    'forbidden',
    isOwn
      ? `The name "${name}" is already taken by the hub's own machine. Choose another with --name.`
      : `The name "${name}" is already taken by another machine. Choose another with --name, or free it with \`pitwall machines remove\` on the hub.`,
  );

const named = (members: readonly Member[], name: string): Member | undefined =>
  members.find((one) => fold(one.name) === fold(name) || one.id === name);

function freeName(members: readonly Member[], base: string): string {
  let name = base;
  for (let count = 2; named(members, name); count++) name = `${base}-${count}`;
  return name;
}

/** A member, or the name for a new one. `credentials` are all those that are good. */
export function claimedBy(claim: Claim, members: readonly Member[], credentials: readonly Token[]): Member | string {
  const { token, held, host, dialled } = claim;
  const byId = (id: string | null | undefined): Member | undefined => members.find((one) => one.id === id);
  const credentialsOf = ({ id }: Member): Token[] => credentials.filter(({ member_id }) => member_id === id);
  const isSameHost = ({ seen }: Member): boolean => seen?.machine.id === host.id;

  if (token.member_id !== null) {
    const member = byId(token.member_id);
    if (member && !member.isOwn) return member;
    throw new PitwallError('forbidden', 'That token is for a machine that cannot enrol. Make a new one on the hub.');
  }
  // A data folder that was copied to another host makes another machine.
  const former = byId(held?.member_id);
  if (former && isSameHost(former)) return former;

  let wanted = byId(dialled);
  if (!wanted && claim.name === null) {
    const base = memberNameSchema.safeParse(host.name.slice(0, 100)).data ?? 'machine';
    const namesake = named(members, base);
    const isAwaited = namesake && !namesake.isOwn && credentialsOf(namesake).length === 0;
    return isAwaited && (!namesake.seen || isSameHost(namesake)) ? namesake : freeName(members, base);
  }
  if (!wanted) {
    const name = checkedName(claim.name ?? '');
    wanted = named(members, name);
    if (!wanted) return name;
  }
  const isReturning = (one: Token): boolean =>
    one.id === held?.id || (one.parent_id === token.id && isSameHost(wanted));
  if (wanted.isOwn || !credentialsOf(wanted).every(isReturning)) throw taken(wanted);
  return wanted;
}
