// The machines that a question is answered for, and how each one's memory is read.

import { PitwallError } from '../../core/errors.ts';
import { howToEnrol } from '../../core/fleet/absence.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Machine } from '../../core/machine.ts';
import { type Bandwidth, systemBandwidth } from '../../machine/bandwidth/bandwidth.ts';
import { freeMemory } from '../../machine/free-memory.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { findMember, type Member, overridesOf, rigOfMember } from '../machines/members.ts';
import { rigBy } from '../machines/rig.ts';

/** One machine's system memory. Whatever is read of it goes through this, so that it is never another's. */
export interface Memory {
  /** The id of the hardware, which several machines may share. */
  host: string;
  free(): Promise<number | null>;
  /** Without `mayProbe`, only what is known already. Absent where the machine cannot be asked. */
  bandwidth?(mayProbe: boolean): Promise<Bandwidth | null>;
}

export interface Site {
  /** With its overrides. */
  machine: Machine;
  memory: Memory;
  /** Why the answer is not for the machine as it is now. */
  doubt: string | null;
}

export interface Sites {
  sites: Site[];
  /** Of the machines that there is no answer for. */
  notes: string[];
}

/** Of the machine that this process runs on. */
export const memoryHere = (machine: Machine): Memory => ({
  host: machine.id,
  free: async (): Promise<number | null> => freeMemory(),
  bandwidth: (mayProbe): Promise<Bandwidth | null> => systemBandwidth(machine, mayProbe),
});

const unreadMemory = (host: string): Memory => ({ host, free: async (): Promise<null> => null });

/** Those that were named, in that order; with none, all, and the own machine first. */
export function chosenAmong<M extends { id: string; name: string }>(
  members: readonly M[],
  names: readonly string[] | undefined,
  isOwn: (member: M) => boolean,
): M[] {
  if (!names || names.some((name) => name.toLowerCase() === 'all')) {
    return members.toSorted((a, b) => Number(isOwn(b)) - Number(isOwn(a)));
  }
  try {
    return [...new Set(names.map((name) => findMember(members, name)))];
  } catch (error) {
    throw error instanceof PitwallError ? new PitwallError('usage', error.message) : error;
  }
}

/** One that has never connected is known only by its overrides, which may be enough. */
async function declaredMachine(store: Store, member: Member): Promise<Machine | null> {
  const unknown = { os: '', arch: '', cpu: null, cores: 0, memory_bytes: 0, host: null, bandwidth_gb_s: null };
  const blank: Machine = { id: member.id, name: member.name, ...unknown, gpus: [], overridden: [] };
  const { machine } = rigBy(blank, await overridesOf(store, member, blank), await loadRegistry(store));
  const [gpu] = machine.gpus ?? [];
  // With no GPU named, its memory alone would be a verdict on its CPU, which may not be what runs its models.
  return gpu?.memory_bytes ? machine : null;
}

const lastSeen = (at: string): string =>
  `This is for the machine as it was last seen, on ${at.slice(0, 16).replace('T', ' at ')} UTC.`;

const neverSeen = (name: string): string =>
  `There is no answer for ${name}, which has never connected. ${howToEnrol(name)}`;

/** `reach` gives the way to another machine's memory, or null where it cannot be asked. */
export async function sitesOf(
  store: Store,
  members: readonly Member[],
  reach: (member: Member) => Memory | null,
): Promise<Sites> {
  const found: Sites = { sites: [], notes: [] };
  for (const member of members) {
    const { seen, isOwn, id, name } = member;
    const machine = (await rigOfMember(store, member))?.machine ?? (await declaredMachine(store, member));
    if (!machine) {
      found.notes.push(neverSeen(name));
      continue;
    }
    const memory = isOwn ? memoryHere(machine) : reach(member);
    const doubt = seen ? lastSeen(seen.at) : 'It has never connected, so this goes by its overrides alone.';
    found.sites.push({
      machine: { ...machine, name },
      memory: memory ?? unreadMemory(seen?.machine.id ?? id),
      doubt: memory ? null : doubt,
    });
  }
  return found;
}

/** For a question about CPUs, without the machines whose overrides tell only of a GPU. */
export function withKnownCpu({ sites, notes }: Sites): Sites {
  const unknown = sites.filter(({ machine }) => machine.memory_bytes === 0);
  return {
    sites: sites.filter((site) => !unknown.includes(site)),
    notes: [...notes, ...unknown.map(({ machine }) => neverSeen(machine.name))],
  };
}

/** For a command that reads a model on its own machine, and has only a hub's word of the others. */
export function sitesOfViews(views: readonly MemberView[]): Sites {
  return {
    sites: views.flatMap(({ id, name, machine, online, last_seen_at }) => {
      const doubt = online || last_seen_at === null ? null : lastSeen(last_seen_at);
      return machine ? { machine: { ...machine, name }, memory: unreadMemory(id), doubt } : [];
    }),
    notes: views.flatMap(({ name, machine }) => (machine ? [] : neverSeen(name))),
  };
}
