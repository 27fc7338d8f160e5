import type { Ownership } from '../core/doctor.ts';
import { noOverrides, type Overrides } from '../core/overrides.ts';
import type { Store } from './schema.ts';

/** What the user has said of a machine. */
export interface MachineSettings {
  overrides: Overrides;
  ownership: Ownership | null;
}

export interface StoredMachine extends MachineSettings {
  id: string;
  /** As it was called when this was said. */
  name: string;
}

export async function storedMachines(store: Store): Promise<StoredMachine[]> {
  const rows = await store.selectFrom('machines').selectAll().orderBy('id').execute();
  return rows.map((row) => ({ ...row, overrides: JSON.parse(row.overrides), ownership: JSON.parse(row.ownership) }));
}

export async function settingsOf(store: Store, id: string): Promise<MachineSettings> {
  const stored = (await storedMachines(store)).find((machine) => machine.id === id);
  return { overrides: stored?.overrides ?? noOverrides(), ownership: stored?.ownership ?? null };
}

/** By id, for the machines that have a cost. */
export async function ownerships(store: Store): Promise<Record<string, Ownership>> {
  const machines = await storedMachines(store);
  return Object.fromEntries(machines.flatMap(({ id, ownership }) => (ownership ? [[id, ownership]] : [])));
}

/** Reads and writes in one transaction, so that a command and a page cannot undo each other's change. */
export function changeSettings(
  store: Store,
  { id, name }: Pick<StoredMachine, 'id' | 'name'>,
  change: (settings: MachineSettings) => MachineSettings,
): Promise<MachineSettings> {
  const write = async (transaction: Store): Promise<MachineSettings> => {
    const settings = change(await settingsOf(transaction, id));
    const row = {
      name: settings.overrides.fields.name ?? name,
      overrides: JSON.stringify(settings.overrides),
      ownership: JSON.stringify(settings.ownership),
    };
    await transaction
      .insertInto('machines')
      .values({ id, ...row })
      .onConflict((conflict) => conflict.column('id').doUpdateSet(row))
      .execute();
    return settings;
  };
  return store.isTransaction ? write(store) : store.transaction().execute(write);
}
