// The results of one machine, under whatever names it has had.
import { type Expression, type ExpressionBuilder, type SqlBool, sql } from 'kysely';
import { fold } from '../core/registry/registry.ts';
import { storedMachines } from './machines.ts';
import { storedMembers } from './members.ts';
import type { Store, Tables } from './schema.ts';

type Condition = (eb: ExpressionBuilder<Tables, 'results' | 'configs'>) => Expression<SqlBool>;

/** A name means the machine that has it now, and else any that had it. Results with no id go by the name alone. */
export async function ofMachine(store: Store, wanted: string): Promise<Condition> {
  const isMeant = ({ id, name }: { id: string | null; name: string | null }): boolean =>
    id === wanted || fold(name ?? '') === fold(wanted);
  const used = await store
    .selectFrom('results')
    .select(['machine_id as id', 'machine as name'])
    .distinct()
    // In the words of the index that holds them.
    .where(sql<SqlBool>`(machine_id is not null or machine is not null)`)
    .execute();
  const renamed = (await storedMachines(store)).filter(({ overrides }) => overrides.fields.name !== undefined);
  const now = [...(await storedMembers(store)), ...renamed].find(isMeant);
  const ids = now ? [now.id] : used.filter(isMeant).flatMap(({ id }) => id ?? []);
  const names = used.flatMap((one) => (one.id === null && isMeant(one) ? (one.name ?? []) : []));
  const through = (id: string): string => `%"member_id":"${id}%`;
  // PostgreSQL refuses an empty list, and no id or name is empty.
  return (eb) =>
    eb.or([
      eb('machine_id', 'in', ['', ...ids]),
      ...ids.map((id) => eb('details', 'like', through(`${id}"`))),
      eb.and([
        eb('machine_id', 'is', null),
        eb('machine', 'in', ['', ...names]),
        ...(now ? [eb('details', 'not like', through(''))] : []),
      ]),
    ]);
}
