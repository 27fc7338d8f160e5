// The machines of a fleet, and the command that adds one.
import { describeDeclared } from '../../core/fleet/declared-words.ts';
import type { Enrolment } from '../../core/fleet/enrolment.ts';
import { otherHubOf } from '../../core/fleet/other-hub.ts';
import { openingCommand } from '../../core/fleet/paste.ts';
import { formatBytes, plural } from '../../core/format.ts';
import { machineSchema } from '../../core/machine.ts';
import { listSome, oneLine } from '../../core/text.ts';
import type { Entry } from '../../services/machines/member-book.ts';
import { table, text } from '../table.ts';
import { paint } from '../terminal.ts';
import { rowsOf } from '../wrap.ts';
import { costLines, labelled, machineLines, reportWidth } from './machine.ts';

const UNKNOWN = Object.fromEntries(Object.keys(machineSchema.shape).map((field) => [field, null]));

/** Its hardware is at the top, where it has always been, and null until it has first connected. */
export function memberJson({ machine, ...member }: Entry): object {
  return { ...UNKNOWN, overridden: [], ...machine, ...member };
}

function statusOf({ online, busy, excluded, last_seen_at, problems }: Entry): string {
  const since = otherHubOf({ problems }) ? 'last seen' : 'offline since';
  const away = last_seen_at ? `${since} ${last_seen_at.slice(0, 16).replace('T', ' ')} UTC` : 'never connected';
  return `${online ? (busy ? 'busy' : 'online') : away}${excluded ? ', excluded' : ''}`;
}

function hardwareOf({ machine, declared }: Entry): string {
  if (!machine) return describeDeclared(declared)[0]?.concat(' (as you set)') ?? '';
  const [first, ...more] = machine.gpus ?? [];
  if (!first) return `${machine.cpu ?? plural(machine.cores, 'thread')}, ${formatBytes(machine.memory_bytes)}`;
  const memory = first.memory_bytes ? `, ${formatBytes(first.memory_bytes)}` : '';
  return `${first.name}${memory}${more.length > 0 ? ` and ${more.length} more` : ''}`;
}

export function memberLines(entry: Entry): string[] {
  const { machine, name, own, excluded, declared, shares_host_with: sharers } = entry;
  return [
    ...(machine
      ? machineLines(machine)
      : [paint('bold', oneLine(name)), ...labelled('You set', ...describeDeclared(declared))]),
    ...labelled('Status', (!own || excluded) && statusOf(entry)),
    ...labelled('Agent', !own && entry.version),
    ...labelled('Address', entry.address),
    ...labelled('Label', entry.label),
    ...labelled('Notes', entry.notes),
    ...labelled('Host', sharers.length > 0 && `Shared with ${listSome(sharers)}`),
    ...costLines(entry.ownership),
    ...labelled('Problems', ...entry.problems.map(({ message }) => message)),
  ];
}

export function fleetLines(entries: readonly Entry[]): string[] {
  const columns = [
    text<Entry>('Machine', ({ name, own }) => (own ? `${name} (hub)` : name)),
    text<Entry>('Label', ({ label }) => label ?? ''),
    text('Status', statusOf),
    text('Hardware', hardwareOf),
    text<Entry>('Version', ({ version }) => version ?? ''),
    text<Entry>('Address', ({ address }) => address ?? ''),
    text<Entry>('Shares its host with', ({ shares_host_with }) => listSome(shares_host_with, 2)),
  ];
  const problems = entries.flatMap(({ name, problems: its }) =>
    its.flatMap(({ message }) => rowsOf(oneLine(`${name}: ${message}`, 2000), reportWidth())),
  );
  return [...table(columns, entries), ...(problems.length > 0 ? ['', ...problems] : [])];
}

/** The commands are never wrapped or coloured, so that they can be copied. */
export function enrolmentLines(enrolment: Enrolment, via: string): string[] {
  const { machine, urls, loopback, expires_at, sh, powershell, listening } = enrolment;
  const prose = (words: string): string[] => rowsOf(words, reportWidth());
  const until = new Date(expires_at).toLocaleTimeString([], { timeStyle: 'short' });
  const others = urls.filter((url) => url !== via);
  const such = others.length > 0 ? `, such as ${listSome(others)}` : '';
  const again = machine === null ? 'add a machine again' : 'get a new command with `pitwall machines enrol NAME`';
  const asides = [
    loopback && [
      ...prose(
        `The hub listens only on loopback, so these work only on its own machine. For any other, stop the hub, start it like this, and ${again}:`,
      ),
      `  ${openingCommand(via)}`,
    ],
    !loopback && prose(`If ${via} is out of its reach, give another address of the hub's with --via${such}.`),
    listening !== null && [
      ...prose('Or, to have the hub dial it at its address, install Pitwall there yourself and run:'),
      `  ${listening}`,
    ],
  ];
  return [
    ...prose(
      `Paste one of these on ${machine === null ? 'the machine' : oneLine(machine)}. It enrols one machine, until ${until}.`,
    ),
    '',
    paint('bold', 'macOS and Linux'),
    sh,
    '',
    paint('bold', 'Windows PowerShell'),
    powershell,
    ...asides.flatMap((lines) => (lines ? ['', ...lines] : [])),
  ];
}
