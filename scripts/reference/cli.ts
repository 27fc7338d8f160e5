// docs/cli.md, from the definitions that `--help` prints.
import { type Argument, type Command, Help, Option } from 'commander';
import { COMMANDS, type CommandModule, createProgram } from '../../src/cli/program.ts';
import { anchorOf, code, page, plain, table } from './markdown.ts';

const INTRODUCTION = `Every command, argument and option, as \`--help\` gives them. Each also takes \`--json\`, which prints one JSON document,
and an action also takes its command's options. [Commands](commands.md) has what they share: lanes,
JSON, exit status, variables and limits.`;

export async function wholeProgram(): Promise<Command> {
  const modules = new Map<string, CommandModule>();
  for (const name of Object.keys(COMMANDS)) modules.set(name, await import(`../../src/cli/commands/${name}.ts`));
  return createProgram(modules);
}

const help = new Help();

const pathOf = (command: Command): string =>
  command.parent ? `${pathOf(command.parent)} ${command.name()}` : command.name();

const actionsOf = (command: Command): Command[] =>
  help.visibleCommands(command).filter((action) => command.commands.includes(action));

const optionsOf = (command: Command): Option[] =>
  command.options.filter(({ hidden, long }) => !hidden && long !== '--json');

function rowOf(name: string, part: Option | Argument): string[] {
  // A default that is applied later, as a job's spec does, is written at the end of the description.
  const [, meaning = '', written] = part.description.match(/^(.*?)(?: \(default: (.*)\))?$/s) ?? [];
  const isSwitch = part instanceof Option && !part.required && !part.optional;
  const fallback = written ?? part.defaultValueDescription ?? (isSwitch ? '' : String(part.defaultValue ?? ''));
  const notes = [
    plain(meaning),
    part.argChoices && `one of ${part.argChoices.map(code).join(', ')}`,
    part instanceof Option && part.envVar && `also ${code(part.envVar)}`,
    part instanceof Option && part.mandatory && 'required',
  ];
  return [code(name), notes.filter(Boolean).join('; '), plain(fallback)];
}

/** Arguments, then options under the headings that `--help` gives them. */
function tableOf(command: Command): string[] {
  const described = command.registeredArguments.filter(({ description, argChoices }) => description || argChoices);
  const groups = new Map([['Options:', described.map((one) => rowOf(one.name(), one))]]);
  for (const option of optionsOf(command)) {
    const heading = option.helpGroupHeading ?? 'Options:';
    groups.set(heading, [...(groups.get(heading) ?? [['', `**${plain(heading)}**`, '']]), rowOf(option.flags, option)]);
  }
  return table(
    [described.length > 0 ? 'Argument or option' : 'Option', 'Meaning', 'Default'],
    [...groups.values()].flat(),
  );
}

/** What `--help` prints after the options. */
function closingOf(command: Command): string[] {
  let text = '';
  command.configureHelp({ formatHelp: () => '' }).configureOutput({ writeOut: (more) => (text += more) });
  command.outputHelp();
  return text.trim() ? [`\`\`\`text\n${text.trim()}\n\`\`\``] : [];
}

const usageOf = (command: Command): string => {
  const usage = `${pathOf(command)} ${command.usage()}`;
  return code(optionsOf(command).length > 0 ? usage : usage.replace(' [options]', ''));
};

const summaryOf = (command: Command): string =>
  [plain(command.description()), ...command.aliases().map((alias) => `also written ${code(alias)}`)].join('; ');

function sectionOf(command: Command): string[] {
  const actions = actionsOf(command);
  return [
    `## ${pathOf(command)}`,
    `${usageOf(command)}: ${summaryOf(command)}.`,
    ...table(
      ['Action', 'Does'],
      actions.map((action) => [usageOf(action), summaryOf(action)]),
    ),
    ...tableOf(command),
    ...closingOf(command),
    ...actions.flatMap((action) => {
      const own = [...tableOf(action), ...closingOf(action)];
      return own.length > 0 ? [`### ${pathOf(action)}`, ...own] : [];
    }),
  ];
}

export async function cliReference(): Promise<string> {
  const commands = actionsOf(await wholeProgram());
  const contents = commands.map((command) => [
    `[${code(command.name())}](#${anchorOf(pathOf(command))})`,
    plain(COMMANDS[command.name()] ?? ''),
  ]);
  return page('the definitions in src/cli', [
    '# Command reference',
    INTRODUCTION,
    ...table(['Command', 'Does'], contents),
    ...commands.flatMap(sectionOf),
  ]);
}
