// What `pitwall machines add` and `set` say of a machine as a member of the fleet.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { memberSettingsSchema } from '../../core/fleet/member.ts';
import { type MemberChange, memberChangeSchema } from '../../core/fleet/member-change.ts';
import { changeOfFlags, type MachineFlags } from './machine.ts';

export type MemberFlags = MachineFlags & {
  name?: string;
  address?: string;
  label?: string;
  notes?: string;
  logo?: string;
  exclude?: boolean;
  include?: boolean;
  position?: number;
};

/** Each setting that can be unset, by its flag's name. */
const SETTINGS = { address: 'address', label: 'label', notes: 'notes', logo: 'vendor' } as const;

function toPosition(text: string): number {
  if (/^[1-9]\d{0,5}$/.test(text)) return Number(text);
  throw new InvalidArgumentError('Give its place in the list, from 1.');
}

export function defineMemberFlags(command: Command): Command {
  const logos = memberSettingsSchema.shape.vendor.unwrap().unwrap().options;
  return command
    .optionsGroup('In the fleet:')
    .option('--address <url>', "its agent's base URL, for the hub to dial")
    .option('--label <text>', 'what pages call it')
    .option('--notes <text>', 'anything to remember of it')
    .addOption(new Option('--logo <vendor>', 'the mark on its card (default: by its GPU)').choices(logos))
    .addOption(new Option('--exclude', 'leave it out of `--on all`').conflicts('include'))
    .option('--include', 'undo that')
    .option('--position <n>', 'its place in the list, from 1', toPosition)
    .optionsGroup('Options:');
}

/** Empty when nothing was said. `position` is left to the caller, since it moves the others too. */
export function memberChangeOf(flags: MemberFlags): MemberChange {
  const { address, label, notes, logo, exclude, include, position: _, unset = [], ...rest } = flags;
  const given = { address, label, notes, logo };
  const nameOf = (written: string): string => written.trim().toLowerCase().replace(/^--/, '');
  const settings: Record<string, unknown> = exclude || include ? { excluded: exclude === true } : {};
  for (const [flag, field] of Object.entries(SETTINGS)) {
    const text = given[flag as keyof typeof SETTINGS];
    if (text === undefined && !unset.map(nameOf).includes(flag)) continue;
    const { data, error } = memberChangeSchema.shape[field].safeParse(text?.trim() ? text : null);
    if (error) throw new PitwallError('usage', `--${flag} is too long (${error.issues[0]?.message}).`);
    settings[field] = data;
  }
  const others = unset.filter((name) => !Object.hasOwn(SETTINGS, nameOf(name)));
  const ofMachine = { ...rest, ...(others.length > 0 && { unset: others }) };
  const isOverridden = Object.keys(ofMachine).some((name) => name !== 'gpu');
  return { ...settings, ...(isOverridden && { overrides: changeOfFlags(ofMachine) }) };
}
