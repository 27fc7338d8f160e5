// Makes listed machines members. A field that the user has changed in Pitwall stays as they left it.

import { isLoopback } from '../../core/address.ts';
import { canonical } from '../../core/canonical.ts';
import { PitwallError } from '../../core/errors.ts';
import { howToEnrol } from '../../core/fleet/absence.ts';
import { nameAsWord } from '../../core/fleet/contradictions.ts';
import { memberSettingsSchema } from '../../core/fleet/member.ts';
import type { EntryStatus, ImportedMachine } from '../../core/import-report.ts';
import type { Machine } from '../../core/machine.ts';
import { fold, type Registry } from '../../core/registry/registry.ts';
import type { Journal } from '../../store/imports/journal.ts';
import { type ImportedSettings, lastImported, noteImported } from '../../store/imports/setup.ts';
import { addMember, changeMember } from '../../store/members.ts';
import { overrideProblems } from '../machines/declared.ts';
import { listMembers, type Member, rigOfMember } from '../machines/members.ts';
import type { ListedMachine } from './read-machines.ts';

type Field = keyof ImportedSettings;

interface LastImported {
  id: string;
  settings: ImportedSettings;
}

const pick = (settings: ImportedSettings, fields: readonly Field[]): ImportedSettings =>
  Object.fromEntries(fields.map((field) => [field, settings[field]]));

export class MachineKeeper {
  readonly #journal: Journal;
  readonly #own: Machine;
  readonly #registry: Registry;
  readonly #members: Member[];

  private constructor(journal: Journal, own: Machine, registry: Registry, members: Member[]) {
    this.#journal = journal;
    this.#own = own;
    this.#registry = registry;
    this.#members = members;
  }

  /** `own` is the machine that this store is on, as it was detected. */
  static async open(journal: Journal, own: Machine, registry: Registry): Promise<MachineKeeper> {
    return new MachineKeeper(journal, own, registry, await listMembers(journal.store, own));
  }

  /** Null when there is no such machine, and it may not be added. */
  async keep({ name, settings: listed }: ListedMachine, mayAdd: boolean): Promise<ImportedMachine | null> {
    const { store } = this.#journal;
    const entry = `machine.${fold(name)}`;
    const last = await lastImported<LastImported>(store, entry);
    const known =
      this.#members.find(({ id }) => id === last?.id) ?? this.#members.find((one) => fold(one.name) === fold(name));
    if (!known && !mayAdd) return null;
    if (!known && last) {
      const next_step = `You removed it after an earlier import. \`pitwall machines add ${nameAsWord(name)}\` and another import bring it back.`;
      return { name, status: 'removed', address: null, excluded: false, warnings: [], next_step };
    }

    const { address: _, ...withoutAddress } = listed;
    const said: ImportedSettings = known?.isOwn ? withoutAddress : listed;
    const defaults = memberSettingsSchema.parse({});
    const earlier = last?.id === known?.id ? last?.settings : undefined;
    const [base, now] = [{ ...defaults, ...earlier }, known?.settings ?? defaults];
    const isSame = (a: ImportedSettings, b: ImportedSettings, field: Field): boolean =>
      canonical(a[field]) === canonical(b[field]);
    const offered = (Object.keys(said) as Field[]).filter(
      (field) => !isSame(said, base, field) && !isSame(said, now, field),
    );
    const taken = offered.filter((field) => isSame(now, base, field));
    const after = pick(said, taken);
    const holder = after.address && this.#members.find(({ settings }) => settings.address === after.address);
    if (holder) {
      throw new PitwallError(
        'bad_file',
        `${after.address} is the address of ${holder.name}. Give each agent a port of its own.`,
      );
    }

    const member = known ?? { ...(await addMember(store, name)), isOwn: false };
    if (!known) this.#members.push(member);
    const status: EntryStatus = !known ? 'new' : taken.length > 0 ? 'changed' : 'known';
    const change = { type: 'machine', id: member.id, isNew: !known, before: pick(now, taken), after } as const;
    await noteImported(
      this.#journal,
      entry,
      { id: member.id, settings: { ...earlier, ...said } },
      status === 'known' ? null : change,
    );
    if (taken.length > 0) await changeMember(store, member.id, after);
    member.settings = { ...member.settings, ...after };
    return this.#report(
      member,
      status,
      offered.filter((field) => !taken.includes(field)),
    );
  }

  async #report(member: Member, status: EntryStatus, kept: Field[]): Promise<ImportedMachine> {
    const { name, settings, isOwn, seen } = member;
    const { address, excluded } = settings;
    const problems = overrideProblems(member, await rigOfMember(this.#journal.store, member), this.#registry);
    const warnings = problems.map(({ message }) => message);
    const fields = kept.map((field) => (field === 'declared' ? 'hardware' : field)).join(', ');
    if (fields) warnings.push(`What you set in Pitwall is kept in place of the file's: ${fields}.`);
    if (!seen && address && isLoopback(new URL(address).hostname)) {
      const own = this.#members.find((one) => one.isOwn)?.name ?? this.#own.name;
      warnings.push(
        `Its address is loopback. Unless that is a tunnel, it is the hub's own machine, which races already as ${own}.`,
      );
    }
    const enrol = howToEnrol(name);
    const next_step = isOwn
      ? "None: it is the hub's own machine, and needs no agent or address."
      : seen
        ? 'None: its agent has connected.'
        : enrol;
    return { name, status, address, excluded, warnings, next_step };
  }
}
