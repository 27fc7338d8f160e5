// The list of machines as a command sees it: through a hub, or straight from the store when none is running.
import type { MachinesReply, SessionReply } from '../../core/api.ts';
import type { Ownership } from '../../core/doctor.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { MemberChange, MemberReply, NewMember, Ownerships } from '../../core/fleet/member-change.ts';
import { ownerships } from '../../store/machines.ts';
import type { HubClient } from '../hub-client/find.ts';
import { createMember, editMember, orderMembers, type Roster, removeMember } from './manage-members.ts';

export type Entry = MemberView & { ownership: Ownership | null };

/** Machines are named by id. */
export interface MemberBook {
  list(): Promise<Entry[]>;
  /** Returns its id. */
  add(member: NewMember): Promise<string>;
  change(id: string, change: MemberChange): Promise<unknown>;
  order(ids: string[]): Promise<unknown>;
  remove(id: string, force: boolean): Promise<unknown>;
}

const priced = (views: MemberView[], costs: Record<string, Ownership>): Entry[] =>
  views.map((view) => ({ ...view, ownership: costs[view.id] ?? null }));

export function hubBook(hub: HubClient): MemberBook {
  const pathOf = (id: string): string => `/api/machines/${encodeURIComponent(id)}`;
  return {
    async list(): Promise<Entry[]> {
      const { machines } = await hub.request<MachinesReply>('GET', '/api/machines?probe=false');
      const { role } = await hub.request<SessionReply>('GET', '/api/session');
      return priced(
        machines,
        role === 'admin' ? (await hub.request<Ownerships>('GET', '/api/ownership')).ownership : {},
      );
    },
    add: async (member): Promise<string> =>
      (await hub.request<MemberReply>('POST', '/api/machines', member)).machine.id,
    change: (id, change): Promise<unknown> => hub.request('PATCH', pathOf(id), change),
    order: (ids): Promise<unknown> => hub.request('PUT', '/api/machines/order', { ids }),
    remove: (id, force): Promise<unknown> => hub.request('DELETE', `${pathOf(id)}?force=${force}`),
  };
}

/** `views` lists the roster's machines, none of which is connected. This one runs jobs without a hub, so it is online. */
export function storeBook(roster: Roster, views: () => Promise<MemberView[]>): MemberBook {
  return {
    async list(): Promise<Entry[]> {
      const machines = (await views()).map((view) => ({ ...view, online: view.own }));
      return priced(machines, await ownerships(roster.store));
    },
    add: (member): Promise<string> => createMember(roster, member),
    change: (id, change): Promise<unknown> => editMember(roster, id, change),
    order: (ids): Promise<unknown> => orderMembers(roster, ids),
    remove: (id): Promise<unknown> => removeMember(roster, id),
  };
}
