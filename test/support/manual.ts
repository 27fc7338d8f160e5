// The manual's pages, and the parts of them that can be held to the code.
import { readdirSync, readFileSync } from 'node:fs';
import type { Command } from 'commander';
import { anchorOf } from '../../scripts/reference/markdown.ts';
import { packagePath } from '../../src/machine/paths.ts';

export interface Text {
  path: string;
  text: string;
}

export const read = (path: string): Text => ({
  path,
  text: readFileSync(packagePath(path), 'utf8').replaceAll('\r\n', '\n'),
});

export const pathsIn = (folder: string): string[] =>
  readdirSync(packagePath(folder), { recursive: true, encoding: 'utf8' }).map(
    (path) => `${folder}/${path.replaceAll('\\', '/')}`,
  );

/** Without tests. */
export const filesIn = (folder: string, pattern: RegExp): Text[] =>
  pathsIn(folder)
    .filter((path) => pattern.test(path) && !/\.test\.tsx?$/.test(path))
    .map(read);

/** Each match's first group. */
export const found = (text: string, pattern: RegExp): string[] =>
  [...text.matchAll(pattern)].map((match) => match[1] as string);

const BLOCK = /^ *```.*\n([\s\S]*?)^ *```/gm;
const SPAN = /`([^`]+)`/g;

export const spansOf = (text: string): string[] =>
  found(text.replace(BLOCK, ''), SPAN).map((span) => span.replace(/\s+/g, ' ').replaceAll('\\|', '|'));

/** Code spans, and the lines of code blocks without their comments. */
export const codeOf = (text: string): string[] => [
  ...spansOf(text),
  ...found(text, BLOCK).flatMap((block) =>
    block
      .replaceAll('\\\n', ' ')
      .replace(/(^| )#.*/gm, '')
      .split('\n'),
  ),
];

export const linksOf = (text: string): string[] =>
  found(text.replace(BLOCK, ''), /\]\(([^)\s]+)\)/g).filter((link) => !/^\w+:/.test(link));

export function anchorsOf(text: string): Set<string> {
  const anchors = new Set<string>();
  for (const heading of found(text.replace(BLOCK, ''), /^#+ (.*)/gm)) {
    const base = anchorOf(heading);
    let anchor = base;
    for (let count = 1; anchors.has(anchor); count++) anchor = `${base}-${count}`;
    anchors.add(anchor);
  }
  return anchors;
}

/** What follows each `pitwall` or `npm start --` in a line of shell, as words. SQL and a benchmark use that name too. */
export const commandsIn = (line: string): string[][] =>
  found(
    line.replace(/'[^']*'|"[^"]*"/g, 'TEXT'),
    /(?:^|[ (]|bin\/)(?<!(?:schema|--clients) )(?:pitwall|npm start --)(?= )(.*?)(?= (?:&&?|\||>|;)(?: |$)|\)|$)/g,
  ).map((rest) => rest.replace(/[[\]]/g, '').trim().split(/ +/));

const named = (parent: Command, word: string): Command | undefined =>
  parent.commands.find((one) => one.name() === word || one.aliases().includes(word));

export const flagsOf = (command: Command): string[] =>
  command.options.flatMap(({ long, short }) => [long, short].filter((flag) => flag !== undefined));

/** The words that name no command, action or option. Capitals and `…` stand for any. */
export function strangeWords(program: Command, words: readonly string[]): string[] {
  const [first = '', ...rest] = words;
  if (!/^[a-z-]/.test(first) || ['--help', '--version'].includes(first)) return [];
  if (first.startsWith('-')) return strangeWords(program, ['up', ...words]);
  const command = named(program, first);
  if (!command) return [first];
  const wanted = command.commands.length > 0 && /^[a-z]/.test(rest[0] ?? '') ? (rest[0]?.split('|') ?? []) : [];
  // Without an action the default one is meant, and a placeholder may be any.
  const actions = wanted.length > 0 ? wanted.flatMap((word) => named(command, word) ?? []) : command.commands;
  const known = ['--help', ...[command, ...actions].flatMap(flagsOf)];
  // What follows `--` is for another command.
  const own = rest.includes('--') ? rest.slice(0, rest.indexOf('--')) : rest;
  const flags = own.flatMap((word) => word.match(/^--?[a-z][\w-]*/) ?? []);
  return [...wanted.filter((word) => !named(command, word)), ...flags.filter((flag) => !known.includes(flag))];
}
