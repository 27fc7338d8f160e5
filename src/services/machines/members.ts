// A fleet as the store knows it, which is all that a command has when no hub is running.
import { PitwallError } from '../../core/errors.ts';
import { withDeclared } from '../../core/fleet/declared.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Machine } from '../../core/machine.ts';
import type { Overrides } from '../../core/overrides.ts';
import { fold } from '../../core/registry/registry.ts';
import { JOB_KINDS } from '../../core/spec.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { settingsOf } from '../../store/machines.ts';
import { memberSettings, type StoredMember, storedMembers } from '../../store/members.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { rigBy } from './rig.ts';

export interface Member extends StoredMember {
  isOwn: boolean;
}

/** In the user's order. `own` is the hub's own machine as it was detected. */
export async function listMembers(store: Store, own: Machine | null): Promise<Member[]> {
  const members = (await storedMembers(store)).map((member) => ({ ...member, isOwn: false }));
  if (own) {
    const name = (await settingsOf(store, own.id)).overrides.fields.name ?? own.name;
    const seen = { version: pitwallVersion(), machine: own, declared: null, at: new Date().toISOString(), engines: [] };
    members.unshift({ id: own.id, name, settings: await memberSettings(store, own.id), seen, isOwn: true });
  }
  return members.sort((a, b) => a.settings.position - b.settings.position);
}

export function findMember<M extends Pick<Member, 'id' | 'name'>>(members: readonly M[], nameOrId: string): M {
  const found = members.find(({ id }) => id === nameOrId) ?? members.find(({ name }) => fold(name) === fold(nameOrId));
  if (found) return found;
  const known = members.length > 0 ? `There is ${listSome(members.map(({ name }) => name))}.` : 'Add one first.';
  throw new PitwallError('not_found', `There is no machine "${oneLine(nameOrId, 60)}". ${known}`);
}

/**
 * A member's machine under the hub's id and name for it, so that no agent can pass for another and two on one host
 * stay apart. Null until it has first connected.
 */
export function detectedOf({ id, name, seen, isOwn }: Member): Machine | null {
  return seen && (isOwn ? seen.machine : { ...seen.machine, id, name });
}

/** What an agent runs that does not say. */
const FIRST_KINDS = ['race', 'sweep'];

export function releaseOf({ seen, isOwn }: Member): Pick<MemberView, 'version' | 'too_old_for'> {
  const unknown = seen && !isOwn ? JOB_KINDS.filter((kind) => !(seen.kinds ?? FIRST_KINDS).includes(kind)) : [];
  return { version: seen?.version ?? null, ...(unknown.length > 0 && { too_old_for: unknown }) };
}

export async function overridesOf(store: Store, member: Member, detected: Machine): Promise<Overrides> {
  const declared = [member.seen?.declared, member.settings.declared].flatMap((one) => one ?? []);
  return withDeclared(detected, (await settingsOf(store, member.id)).overrides, declared);
}

export async function rigOfMember(store: Store, member: Member): Promise<Rig | null> {
  const detected = detectedOf(member);
  return detected && rigBy(detected, await overridesOf(store, member, detected), await loadRegistry(store));
}
