import { type Command, CommanderError } from 'commander';
import { PitwallError } from '../core/errors.ts';
import { onNotice } from '../core/notices.ts';
import { maskText } from '../core/secrets.ts';
import { listAll } from '../core/text.ts';
import { loadModule } from '../machine/modules.ts';
import { reportError } from './fail.ts';
import { COMMANDS, type CommandModule, createProgram } from './program.ts';
import { note } from './terminal.ts';

/** Beside those that follow PITWALL_HUB, these would pass for the hub's answer. */
const LOCAL_ONLY = ['runs', 'export', 'imports', 'registry', 'report', 'db', 'mcp'];

/** A word that is no subcommand reaches the default one, `list`, which would only say that it takes no arguments. */
function strangeAction(command: Command | undefined, args: string[]): string | null {
  const actions = command?.commands ?? [];
  const list = actions.find((one) => one.name() === 'list');
  if (!list?.args.length || list.registeredArguments.length > 0 || args.includes('list')) return null;
  // The word is not repeated, since it may be a token.
  return `That is not an action. There are ${listAll(actions.map((one) => one.name()))}`;
}

async function main(written: string[]): Promise<void> {
  const first = written[0] ?? '--';
  const args =
    first.startsWith('-') && !['-h', '--help', '-V', '--version'].includes(first) ? ['up', ...written] : written;
  const wanted = (args[0] === 'help' ? args[1] : args[0]) ?? '';
  const modules = new Map<string, CommandModule>();
  // Before its modules load, which is when the heap would grow.
  if (wanted === 'agent') (await import('../machine/heap.ts')).keepHeapSmall();
  if (Object.hasOwn(COMMANDS, wanted)) modules.set(wanted, await loadModule(`cli/commands/${wanted}.js`));
  const program = createProgram(modules);
  if (process.env.PITWALL_HUB && LOCAL_ONLY.includes(wanted)) {
    note(`\`pitwall ${wanted}\` uses this machine's store, whatever PITWALL_HUB says.`);
  }

  try {
    await program.parseAsync(args, { from: 'user' });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode === 0) return;
    const command = program.commands.find((one) => one.name() === wanted);
    const problem =
      (error.code === 'commander.excessArguments' && strangeAction(command, args)) ||
      (error.code === 'commander.help' ? 'no such command' : error.message.replace(/^error: |\.$/g, ''));
    const help = modules.has(wanted) ? `pitwall ${wanted} --help` : 'pitwall --help';
    throw new PitwallError('usage', `${maskText(problem).replace(/\n/g, ' ')}. See \`${help}\`.`);
  }
}

const args = process.argv.slice(2);
const fail = (error: unknown): void => reportError(error, args.includes('--json'));

process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  // A reader such as `head` has seen enough.
  if (error.code === 'EPIPE') process.exit();
  reportError(new PitwallError('disk', `Cannot write the output (${error.message}). Free some space.`), false);
  process.exit();
});
// Progress that cannot be shown is no reason to lose a run.
process.stderr.on('error', () => {});
process.on('uncaughtException', (error) => {
  fail(error);
  process.exit();
});

onNotice(note);
await main(args).catch(fail);
