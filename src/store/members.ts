import { randomBytes } from 'node:crypto';
import type { EngineInfo } from '../core/catalog.ts';
import { PitwallError } from '../core/errors.ts';
import { type MemberSettings, memberSettingsSchema } from '../core/fleet/member.ts';
import type { Presence } from '../core/fleet/protocol.ts';
import { fold } from '../core/registry/registry.ts';
import type { MembersTable, Store } from './schema.ts';

/** What an agent last said of itself. */
export interface Seen extends Presence {
  at: string;
  engines: EngineInfo[];
}

export interface StoredMember {
  id: string;
  name: string;
  settings: MemberSettings;
  seen: Seen | null;
}

const memberOf = ({ id, name, settings, seen }: MembersTable): StoredMember => ({
  id,
  name,
  settings: memberSettingsSchema.parse(JSON.parse(settings)),
  seen: JSON.parse(seen),
});

export const nameTaken = (name: string): PitwallError =>
  new PitwallError('usage', `There is already a machine called "${name}". Choose another name.`);

/** Oldest first, without a hub's own machine. */
export async function storedMembers(store: Store): Promise<StoredMember[]> {
  const query = store.selectFrom('members').selectAll().where('name_key', 'is not', null);
  return (await query.orderBy('created_at').orderBy('id').execute()).map(memberOf);
}

/** By id, for those that have one. It reads far less than the whole list does. */
export async function memberAddresses(store: Store): Promise<Map<string, string>> {
  const rows = await store.selectFrom('members').select(['id', 'settings']).execute();
  const all = rows.map(({ id, settings }) => [id, JSON.parse(settings).address] as const);
  return new Map(all.filter(([, address]) => address));
}

/** The defaults, for a hub's own machine of which nothing has been said. */
export async function memberSettings(store: Store, id: string): Promise<MemberSettings> {
  const row = await store.selectFrom('members').select('settings').where('id', '=', id).executeTakeFirst();
  return memberSettingsSchema.parse(JSON.parse(row?.settings ?? '{}'));
}

/** It goes last, unless it is given a position. */
export async function addMember(
  store: Store,
  name: string,
  given: Partial<MemberSettings> = {},
): Promise<StoredMember> {
  const rows = await store.selectFrom('members').select('settings').execute();
  const position = Math.max(0, ...rows.map(({ settings }) => JSON.parse(settings).position ?? 0)) + 1;
  const row = {
    id: randomBytes(8).toString('hex'),
    name,
    name_key: fold(name),
    settings: JSON.stringify(memberSettingsSchema.parse({ position, ...given })),
    seen: 'null',
    created_at: new Date().toISOString(),
  };
  const added = await store
    .insertInto('members')
    .values(row)
    .onConflict((conflict) => conflict.column('name_key').doNothing())
    .returning('id')
    .executeTakeFirst();
  if (!added) throw nameTaken(name);
  return memberOf(row);
}

/** Call it inside a transaction. A hub's own machine gets its row here. */
export async function changeMember(store: Store, id: string, change: Partial<MemberSettings>): Promise<void> {
  const settings = JSON.stringify(memberSettingsSchema.parse({ ...(await memberSettings(store, id)), ...change }));
  await store
    .insertInto('members')
    .values({ id, name: '', name_key: null, settings, seen: 'null', created_at: new Date().toISOString() })
    .onConflict((conflict) => conflict.column('id').doUpdateSet({ settings }))
    .execute();
}

export async function noteSeen(store: Store, id: string, seen: Seen): Promise<void> {
  await store
    .updateTable('members')
    .set({ seen: JSON.stringify(seen) })
    .where('id', '=', id)
    .execute();
}

/** Does nothing for one that has gone, or has never connected. */
export function changeSeen(store: Store, id: string, change: Partial<Seen>): Promise<void> {
  return store.transaction().execute(async (transaction) => {
    const row = await transaction.selectFrom('members').select('seen').where('id', '=', id).executeTakeFirst();
    const seen: Seen | null = JSON.parse(row?.seen ?? 'null');
    if (seen) await noteSeen(transaction, id, { ...seen, ...change });
  });
}

export async function renameMember(store: Store, id: string, name: string): Promise<void> {
  await store
    .updateTable('members')
    .set({ name, name_key: fold(name) })
    .where('id', '=', id)
    .execute();
}

/** Its row in `machines` stays, since that gives its results their cost. */
export async function deleteMember(store: Store, id: string): Promise<void> {
  await store.deleteFrom('members').where('id', '=', id).execute();
}
