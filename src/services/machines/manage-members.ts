// Adding, changing, ordering and removing machines. Each stores all that it was asked or, when any is refused, nothing.
import { PitwallError } from '../../core/errors.ts';
import { withDeclared } from '../../core/fleet/declared.ts';
import { agentAddress, checkedName, type MemberChange, type NewMember } from '../../core/fleet/member-change.ts';
import type { Machine } from '../../core/machine.ts';
import { fold } from '../../core/registry/registry.ts';
import { changeSettings } from '../../store/machines.ts';
import { addMember, changeMember, deleteMember, nameTaken, renameMember } from '../../store/members.ts';
import type { Store } from '../../store/schema.ts';
import { revokeTokensOf } from '../../store/tokens.ts';
import { changeMachine, changeUnseenMachine, type MachineChange } from './change-machine.ts';
import { detectedOf, findMember, listMembers, type Member } from './members.ts';

/** `own` is the hub's own machine as it was detected, or null when the hub runs no jobs. */
export interface Roster {
  store: Store;
  own: Machine | null;
}

function atOnce<T>({ store, own }: Roster, work: (store: Store, members: Member[]) => Promise<T>): Promise<T> {
  const run = async (transaction: Store): Promise<T> => work(transaction, await listMembers(transaction, own));
  return store.isTransaction ? run(store) : store.transaction().execute(run);
}

/** An id is refused too, since it would be found before the name. */
function checkNameFree(others: readonly Member[], name: string): void {
  if (others.some((other) => fold(other.name) === fold(name) || other.id === name)) throw nameTaken(name);
}

function checkedAddress(member: Member, others: readonly Member[], written: string): string {
  if (member.isOwn) throw new PitwallError('usage', `${member.name} is the hub's own machine, and needs no address.`);
  const address = agentAddress(written);
  const holder = others.find(({ settings }) => settings.address === address);
  if (!holder) return address;
  throw new PitwallError('usage', `${address} is the address of ${holder.name}. Give each agent a port of its own.`);
}

async function rename(store: Store, member: Member, others: readonly Member[], written: string): Promise<void> {
  const name = checkedName(written);
  checkNameFree(others, name);
  await renameMember(store, member.id, name);
}

async function override(store: Store, member: Member, change: MachineChange): Promise<void> {
  const detected = detectedOf(member);
  const { declared } = member.settings;
  if (!detected) {
    return changeMember(store, member.id, { declared: await changeUnseenMachine(store, member, declared, change) });
  }
  // What was declared unseen becomes an ordinary override, so that it can be changed and undone like one.
  if (declared) {
    await changeSettings(store, detected, (before) => ({
      ...before,
      overrides: withDeclared(detected, before.overrides, [declared]),
    }));
    await changeMember(store, member.id, { declared: null });
  }
  await changeMachine(store, detected, change);
}

async function apply(store: Store, member: Member, members: readonly Member[], change: MemberChange): Promise<void> {
  const others = members.filter(({ id }) => id !== member.id);
  const { name: given, overrides, ...settings } = change;
  const { name = given, ...fields } = overrides?.fields ?? {};
  if (settings.address) settings.address = checkedAddress(member, others, settings.address);
  else if (settings.address === '') settings.address = null;
  await changeMember(store, member.id, settings);
  const changed = { ...member, settings: { ...member.settings, ...settings } };

  if (member.isOwn) {
    // Its name is one of its overrides, and goes back to the detected one when that is undone.
    const becomes = name ?? (overrides?.unset?.includes('name') ? member.seen?.machine.name : undefined);
    if (becomes !== undefined) checkNameFree(others, becomes);
    if (overrides || name)
      await override(store, changed, { ...overrides, fields: { ...fields, ...(name && { name }) } });
    return;
  }
  if (name !== undefined) await rename(store, member, others, name);
  if (overrides) await override(store, changed, { ...overrides, fields });
}

/** It goes last. Returns its id. */
export function createMember(roster: Roster, { name, ...change }: NewMember): Promise<string> {
  return atOnce(roster, async (store, members) => {
    checkNameFree(members, name);
    const member = { ...(await addMember(store, name)), isOwn: false };
    await apply(store, member, members, change);
    return member.id;
  });
}

/** Returns its id. */
export function editMember(roster: Roster, nameOrId: string, change: MemberChange): Promise<string> {
  return atOnce(roster, async (store, members) => {
    const member = findMember(members, nameOrId);
    await apply(store, member, members, change);
    return member.id;
  });
}

/** Revokes its credential and any unused token for it. Its results stay, with their cost. */
export function removeMember(roster: Roster, nameOrId: string): Promise<Member> {
  return atOnce(roster, async (store, members) => {
    const member = findMember(members, nameOrId);
    if (member.isOwn) {
      throw new PitwallError(
        'usage',
        `${member.name} is the hub's own machine. Exclude it, or start the hub with \`pitwall up --no-agent\`.`,
      );
    }
    await revokeTokensOf(store, member.id);
    await deleteMember(store, member.id);
    return member;
  });
}

/** The others follow, in the order that they had. One that has gone meanwhile is passed over. */
export function orderMembers(roster: Roster, ids: readonly string[]): Promise<void> {
  return atOnce(roster, async (store, members) => {
    const asked = ids.flatMap((id) => members.find((one) => one.id === id || fold(one.name) === fold(id)) ?? []);
    for (const [position, { id, settings }] of [...new Set([...asked, ...members])].entries()) {
      if (settings.position !== position) await changeMember(store, id, { position });
    }
  });
}
