import { select, text } from '@clack/prompts';
import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { withChanges } from '../../core/registry/change.ts';
import { type Entry, KINDS, type Kind, keySchema, patched } from '../../core/registry/entries.ts';
import { fold, lengthsOf } from '../../core/registry/registry.ts';
import { loadModule } from '../../machine/modules.ts';
import { answered, askFor, canAsk } from '../add/ask-entry.ts';
import { defineEntryFlags, type EntryFlags, entryOfFlags, priceSetOf } from '../add/entry-flags.ts';
import type { AddFromOptions } from '../add/from-source.ts';
import { namedHub, storeOptions } from '../options/hub.ts';
import { changeRegistry, readRegistry } from '../registry-access.ts';
import { print, printJson } from '../terminal.ts';
import { appliedReport } from '../views/registry.ts';

interface Options extends AddFromOptions {
  from?: string;
}

const output = process.stderr;

const mayAsk = ({ yes, json }: Options): boolean => !yes && !json && canAsk();

async function readSource(source: string, options: Options): Promise<void> {
  // Loaded only now, since it brings every source and format with it.
  const { addFrom } = await loadModule<typeof import('../add/from-source.ts')>('cli/add/from-source.js');
  await addFrom(source, options);
}

/** Whether the user took the offer. */
async function offerToRead(options: Options): Promise<boolean> {
  const message = 'Read the new names from a run? Give its URL or a file, or press Enter to type them in';
  const source = ((await answered(text({ message, output }))) ?? '').trim();
  if (source !== '') await readSource(source, options);
  return source !== '';
}

const askKind = (): Promise<Kind> =>
  answered(select<Kind>({ message: 'What to add', options: KINDS.map((value) => ({ value })), output }));

function askKey(kind: Kind): Promise<string> {
  const validate = (typed = ''): string | undefined =>
    keySchema.safeParse(fold(typed)).error?.issues.map(({ message }) => `It ${message}.`)[0];
  return answered(text({ message: `The ${kind}'s key`, validate, output }));
}

/** A change to a known entry is taken as it is. A new entry, or a bare key, gets questions. */
async function completed(
  kind: Kind,
  key: string,
  entry: Entry,
  flags: EntryFlags,
  options: Options,
  offer: boolean,
): Promise<Entry> {
  const registry = await readRegistry(await namedHub(options));
  const known = registry.entries[kind].get(key);
  if (known && Object.keys(entry).length > 0) return entry;
  // A refusal should come before the questions, unless they can mend it.
  if (kind !== 'sequence' || lengthsOf(key)) withChanges(registry, [{ kind, key, entry }]);
  if (offer && !known && (await offerToRead(options))) return entry;
  return patched(entry, await askFor(kind, key, known ?? entry, undefined, priceSetOf(flags)));
}

async function add(
  named: Kind | undefined,
  written: string | undefined,
  flags: EntryFlags,
  options: Options,
): Promise<void> {
  const { from, dryRun = false, json } = options;
  if (from !== undefined) {
    if (named) throw new PitwallError('usage', '--from finds the kinds and keys by itself. Give it alone.');
    return readSource(from, options);
  }
  if ((options.import || options.repo !== undefined) && (written !== undefined || !mayAsk(options))) {
    throw new PitwallError('usage', '--import and --repo go with --from SOURCE. Give that, or leave them out.');
  }
  if (written === undefined) {
    if (!mayAsk(options)) {
      const usage = `\`pitwall add ${named ?? KINDS.join('|')} KEY\`, or \`pitwall add --from SOURCE\``;
      throw new PitwallError('usage', `Say what to add: ${usage}.`);
    }
    if (await offerToRead(options)) return;
  }
  const kind = named ?? (await askKind());
  const given = entryOfFlags(kind, flags);
  const key = fold(written ?? (await askKey(kind)));
  const entry = mayAsk(options) ? await completed(kind, key, given, flags, options, written !== undefined) : given;
  const applied = await changeRegistry(await namedHub(options), [{ kind, key, entry }], dryRun);
  return json ? printJson({ ...applied, dry_run: dryRun }) : print(appliedReport(applied, dryRun));
}

export function define(command: Command): void {
  command
    .configureHelp({ showGlobalOptions: true })
    .enablePositionalOptions(false)
    .usage('KIND KEY [options] | --from SOURCE [options]')
    .option('--from <source>', 'propose entries for every new name in a run, file or folder')
    .option('-y, --yes', 'ask nothing, and accept what --from proposes')
    .option('--import', 'after --from, import the source without asking')
    .option('--repo <owner/name>', 'for --from, the repository of a run that is given by its id')
    .option('--dry-run', 'report what would change, and write nothing')
    .addHelpText('after', '\nEvery kind takes --label and --alias. `pitwall add KIND --help` lists its other fields.');
  storeOptions(command);
  for (const kind of KINDS) {
    const ofKind = command
      .command(`${kind} [key]`)
      .description(`add a ${kind === 'gpu' ? 'GPU' : kind}, or add to one that exists`);
    if (kind === 'gpu') ofKind.alias('hardware');
    defineEntryFlags(ofKind, kind);
    ofKind.action((key, flags) => add(kind, key, flags, command.opts()));
  }
  command
    .allowExcessArguments()
    .allowUnknownOption()
    .action((options: Options) => {
      const [word] = command.args;
      if (word === undefined) return add(undefined, undefined, {}, options);
      const wanted = `Start with one of ${KINDS.join(', ')}, or with --from`;
      throw new PitwallError('usage', `Cannot add "${word}". ${wanted}. See \`pitwall add --help\`.`);
    });
}
