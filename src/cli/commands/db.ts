import type { Command } from 'commander';
import { listAll } from '../../core/text.ts';
import { keepNurserySmall } from '../../machine/heap.ts';
import { homePath } from '../../machine/home.ts';
import { backUp } from '../../services/db/back-up.ts';
import { copyStore } from '../../services/db/copy.ts';
import { leftBehind } from '../../services/db/left-behind.ts';
import { fileNamed, storeNamed } from '../../services/db/named.ts';
import { restore } from '../../services/db/restore.ts';
import { describeLocation, type Location, locationOf } from '../../store/location.ts';
import { checkStore } from '../../store/upkeep/check.ts';
import { withReader } from '../../store/upkeep/reading.ts';
import { statusOf } from '../../store/upkeep/status.ts';
import type { Watch } from '../../store/upkeep/watch.ts';
import { EXIT_FAILED } from '../fail.ts';
import { interruption } from '../interrupt.ts';
import { definePrune } from '../prune.ts';
import { statusLine } from '../status-line.ts';
import { note, print, printJson } from '../terminal.ts';
import { backupLines, checkLines, copyLines, restoreLines, statusLines } from '../views/db.ts';

interface Options {
  from?: string;
  replace?: boolean;
  json?: boolean;
}

const inUse = (): Location => locationOf(homePath());

const namedOrInUse = (written?: string): Location => (written === undefined ? inUse() : storeNamed(written));

/** With progress on a terminal, and a Ctrl-C that leaves all as it was. */
function watched<T>(
  options: Options,
  work: (order: Watch & { home: string; mayReplace: boolean }) => Promise<T>,
): Promise<T> {
  keepNurserySmall();
  const line = statusLine();
  const order = {
    home: homePath(),
    mayReplace: options.replace === true,
    signal: interruption(),
    onProgress: line.show,
  };
  return work(order).finally(line.clear);
}

async function status(store: string | undefined, { json }: Options): Promise<void> {
  const location = namedOrInUse(store);
  const found = await statusOf(location);
  await (json ? printJson(found) : print(statusLines(found)));
  if (store !== undefined || location.kind === 'sqlite') return;
  const left = await withReader(location, (reader) => leftBehind(reader, homePath()));
  if (left) note(left.message);
}

async function check(store: string | undefined, options: Options): Promise<void> {
  const location = namedOrInUse(store);
  const checked = await watched(options, (order) => checkStore(location, order));
  const [where, ok] = [describeLocation(location), checked.problems.length === 0];
  if (!ok) process.exitCode = EXIT_FAILED;
  await (options.json ? printJson({ location: where, ok, ...checked }) : print(checkLines(where, checked)));
}

async function backup(file: string, options: Options): Promise<void> {
  const made = await watched(options, (order) => backUp(inUse(), fileNamed(file), order));
  await (options.json ? printJson(made) : print(backupLines(made)));
}

async function restoreFrom(file: string, options: Options): Promise<void> {
  const restored = await watched(options, (order) => restore(fileNamed(file), inUse(), order));
  for (const warning of restored.warnings) note(warning);
  await (options.json ? printJson(restored) : print(restoreLines(restored)));
}

async function copy(url: string, options: Options): Promise<void> {
  const target = storeNamed(url);
  const copied = await watched(options, (order) => copyStore(namedOrInUse(options.from), target, order));
  for (const warning of copied.warnings) note(warning);
  await (options.json ? printJson(copied) : print(copyLines(copied, target.kind)));
}

export function define(command: Command): void {
  const withOptions =
    <Argument>(action: (argument: Argument, options: Options) => Promise<void>) =>
    (argument: Argument, _: Options, own: Command): Promise<void> =>
      action(argument, own.optsWithGlobals());
  const store = "PostgreSQL's address, or a SQLite file such as a backup (default: the store in use)";
  const replace = 'even if it holds something, which is then kept as a backup';
  command.configureHelp({ showGlobalOptions: true }).enablePositionalOptions(false);
  command
    .command('status')
    .description('say where the store is, its format and what it holds; it changes nothing')
    .argument('[store]', store)
    .action(withOptions(status));
  command
    .command('check')
    .description('read the whole store, and exit 1 if any of it is damaged')
    .argument('[store]', store)
    .action(withOptions(check));
  command
    .command('backup <file>')
    .description("write the store and its plans' logs to one file, even while a hub runs")
    .option('--replace', 'even if that file exists')
    .action(withOptions(backup));
  command
    .command('restore <file>')
    .description('check a backup, and make the store hold what it does')
    .option('--replace', replace)
    .action(withOptions(restoreFrom));
  command
    .command('copy')
    .description('copy the store to PostgreSQL or SQLite, and verify each row')
    .argument('<url>', 'postgres://USER@HOST/DATABASE, or the path of a SQLite file')
    .option('--from <store>', 'copy this one, and not the store in use')
    .option('--replace', replace)
    .action(withOptions(copy));
  definePrune(command);
  // Not a default command, whose argument would take a mistyped action for a store.
  command.allowExcessArguments().action((options: Options) => {
    if (command.args.length === 0) return status(undefined, options);
    const actions = listAll(command.commands.map((one) => one.name()));
    // The word is not repeated, since it may be an address with its password.
    return command.error(`That is not an action. There are ${actions}`);
  });
  command.helpCommand(true);
}
