import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { agentAddress, checkedName } from '../../core/fleet/member-change.ts';
import { fold } from '../../core/registry/registry.ts';
import { oneLine } from '../../core/text.ts';
import { Fleet } from '../../hub/fleet/fleet.ts';
import { describeMachine } from '../../machine/machine.ts';
import { findHub, type HubChoice, type HubClient, needHub } from '../../services/hub-client/find.ts';
import { type Entry, hubBook, type MemberBook, storeBook } from '../../services/machines/member-book.ts';
import { findMember } from '../../services/machines/members.ts';
import { defineInviteFlags, type InviteFlags, invite } from '../invite.ts';
import { hubOptions } from '../options/hub.ts';
import { defineMachineFlags } from '../options/machine.ts';
import { defineMemberFlags, type MemberFlags, memberChangeOf } from '../options/member.ts';
import { note, print, printJson } from '../terminal.ts';
import { fleetLines, memberJson, memberLines } from '../views/members.ts';
import { withStoreBriefly } from '../with-store.ts';

type Options = HubChoice & { json?: boolean };

/** Through the hub where there is one, since only it knows who is online and can end a link. */
async function withBook<T>(hub: HubClient | null, work: (book: MemberBook) => Promise<T>): Promise<T> {
  if (hub) return work(hubBook(hub));
  const own = await describeMachine();
  return withStoreBriefly((store) => work(storeBook({ store, own }, () => new Fleet(store, own).views())));
}

/** Moves it first, if it is given a place. */
async function placed(book: MemberBook, id: string, position: number | undefined): Promise<Entry> {
  if (position !== undefined) {
    const others = (await book.list()).flatMap((one) => (one.id === id ? [] : one.id));
    await book.order(others.toSpliced(position - 1, 0, id));
  }
  return findMember(await book.list(), id);
}

const printEntry = (entry: Entry, { json }: Options): Promise<void> =>
  json ? printJson({ machine: memberJson(entry) }) : print(memberLines(entry));

async function show(name: string, options: Options): Promise<void> {
  return printEntry(findMember(await withBook(await findHub(options), (book) => book.list()), name), options);
}

async function list(options: Options): Promise<void> {
  const entries = await withBook(await findHub(options), (book) => book.list());
  if (options.json) return printJson({ machines: entries.map(memberJson) });
  const [first, second] = entries;
  if (first) return print(second ? fleetLines(entries) : memberLines(first));
  return print(['The hub runs no jobs itself, and has no machines yet. Add one with `pitwall machines add`.']);
}

async function add(written: string | undefined, flags: MemberFlags & InviteFlags, options: Options): Promise<void> {
  const { builtin, via, name: flagged, ...rest } = flags;
  if (written !== undefined && flagged !== undefined) {
    throw new PitwallError('usage', 'The name is given twice. Leave out --name.');
  }
  const change = memberChangeOf(rest);
  const host = change.address ? new URL(agentAddress(change.address)).hostname : undefined;
  const name = written ?? flagged ?? change.label ?? host;
  if (name === undefined && Object.keys(rest).length > 0) {
    throw new PitwallError(
      'usage',
      'Settings need a machine to belong to. Give it a name: `pitwall machines add NAME`.',
    );
  }
  const member = name === undefined ? null : { ...change, name: checkedName(name) };
  const hub = await (member ? findHub : needHub)(options);
  const entry = member && (await withBook(hub, async (book) => placed(book, await book.add(member), flags.position)));
  if (entry) note(`Added ${oneLine(entry.name)}.`);
  const invited = hub && (await invite(hub, entry?.id, { builtin, via }));
  if (options.json) return printJson({ machine: entry && memberJson(entry), enrolment: invited?.enrolment ?? null });
  return print(invited?.lines ?? ['For its command, start the hub and run `pitwall machines enrol NAME`.']);
}

async function enrol(name: string, flags: InviteFlags, options: Options): Promise<void> {
  const { enrolment, lines } = await invite(await needHub(options), name, flags);
  return options.json ? printJson({ enrolment }) : print(lines);
}

/** The machine that `set` means. This one still answers to its detected name after it has been renamed. */
async function targetOf(entries: Entry[], name: string | undefined, hub: HubClient | null): Promise<Entry | undefined> {
  const named = entries.find((one) => name !== undefined && (one.id === name || fold(one.name) === fold(name)));
  if (named) return named;
  const isThis = !hub?.isRemote && (name === undefined || fold(name) === fold((await describeMachine()).name));
  return isThis ? entries.find(({ own }) => own) : undefined;
}

async function set(name: string | undefined, flags: MemberFlags, options: Options): Promise<void> {
  const change = memberChangeOf(flags);
  if (Object.keys(change).length === 0 && flags.position === undefined) {
    throw new PitwallError('usage', 'There is nothing to set. See `pitwall machines set --help`.');
  }
  const setThrough = (hub: HubClient | null): Promise<Entry> =>
    withBook(hub, async (book) => {
      const entries = await book.list();
      const target = await targetOf(entries, name, hub);
      // A hub under --no-agent does not list this machine, whose overrides are in the store all the same.
      if (!target && hub && !hub.isRemote && !entries.some(({ own }) => own)) return setThrough(null);
      if (!target && name === undefined) {
        throw new PitwallError('usage', 'With --hub or PITWALL_HUB, say which machine: `pitwall machines set NAME`.');
      }
      const { id } = target ?? findMember(entries, name ?? '');
      await book.change(id, change);
      return placed(book, id, flags.position);
    });
  return printEntry(await setThrough(await findHub(options)), options);
}

async function remove(written: string, force: boolean, options: Options): Promise<void> {
  const { id, name } = await withBook(await findHub(options), async (book) => {
    const entry = findMember(await book.list(), written);
    await book.remove(entry.id, force);
    return entry;
  });
  if (options.json) return printJson({ removed: { id, name } });
  return print([`Removed ${oneLine(name)}, and revoked its credential. Its results stay.`]);
}

export function define(command: Command): void {
  hubOptions(command).configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('list', { isDefault: true })
    .description('list the machines (the default)')
    .action(() => list(command.opts()));
  command
    .command('show <name>')
    .description("show a machine's hardware, settings and cost")
    .action((name: string) => show(name, command.opts()));
  defineInviteFlags(defineMachineFlags(defineMemberFlags(command.command('add [name]'))))
    .description('add a machine, and print the command to paste on it (default name: its own)')
    .action((name: string | undefined, flags: MemberFlags & InviteFlags) => add(name, flags, command.opts()));
  defineInviteFlags(command.command('enrol <name>').alias('enroll'))
    .description('print a new command for a machine, to enrol it again or to update it')
    .action((name: string, flags: InviteFlags) => enrol(name, flags, command.opts()));
  defineMachineFlags(defineMemberFlags(command.command('set [name]')))
    .description("change a machine's settings, correct what was detected, or say what it costs (default: this one)")
    .action((name: string | undefined, flags: MemberFlags) => set(name, flags, command.opts()));
  command
    .command('remove <name>')
    .description('remove a machine and revoke its credential; its results stay')
    .option('--force', 'even while it runs a job')
    .action((name: string, { force }: { force?: boolean }) => remove(name, force === true, command.opts()));
}
