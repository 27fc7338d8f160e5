// Holds the manual to the code. Each test lists what it finds as "page: word".
import { existsSync } from 'node:fs';
import { basename, posix } from 'node:path';
import type { Command } from 'commander';
import { expect, it } from 'vitest';
import { wholeProgram } from '../scripts/reference/cli.ts';
import { GENERATED } from '../scripts/reference/pages.ts';
import { packagePath } from '../src/machine/paths.ts';
import {
  anchorsOf,
  codeOf,
  commandsIn,
  filesIn,
  flagsOf,
  found,
  linksOf,
  pathsIn,
  read,
  spansOf,
  strangeWords,
  type Text,
} from './support/manual.ts';

const program = await wholeProgram();
const pages = [read('README.md'), read('CONTRIBUTING.md'), ...filesIn('docs', /\.md$/)];
const written = pages.filter(({ path }) => !(path in GENERATED));
const sources = [...filesIn('src', /\.tsx?$/), ...filesIn('bin', /\.c?js$/)];
const exists = (path: string): boolean => existsSync(packagePath(path));

const faults = (texts: readonly Text[], find: (text: string, path: string) => string[]): string[] => [
  ...new Set(texts.flatMap(({ path, text }) => find(text, path).map((word) => `${path}: ${word}`))),
];

it.each(Object.entries(GENERATED))('%s is what the code gives', async (path, generate) => {
  expect(read(path).text, `${path} is stale. Run \`npm run docs\`, and commit it`).toBe(await generate());
});

it.each([
  ['PITWALL_TOKEN=x ~/.pitwall/bin/pitwall agent --hub URL && pitwall racer', ['racer']],
  ["npm start -- sweep --slo 'a --b' --fast > out.json", ['--fast']],
  ['pitwall db backup|save FILE [--replace] [--from X]', ['save', '--from']],
  ['pitwall service install hub -- --port 1', []],
])('finds what is wrong in `%s`', (line, wrong) => {
  expect(commandsIn(line).flatMap((words) => strangeWords(program, words))).toEqual(wrong);
});

it('shows only commands, actions and options that exist', () => {
  const wrong = (text: string): string[] =>
    codeOf(text)
      .flatMap(commandsIn)
      .flatMap((words) => strangeWords(program, words).map((word) => `${word} in pitwall ${words.join(' ')}`));
  expect(faults(written, wrong)).toEqual([]);
});

/** Of engines, other tools and Docker. */
const OTHERS_FLAGS = `--append-result --cache-lru --cache-none --cpu-offload-gb --device --enable-metrics --fit --gres
  --listen --metadata --metrics --preview-method --save-result --use-chat-template`.split(/\s+/);

it("names no option by itself that is neither Pitwall's nor listed as another program's", () => {
  const all = (command: Command): string[] => [...flagsOf(command), ...command.commands.flatMap(all)];
  const known = ['--help', ...all(program), ...OTHERS_FLAGS];
  // Those pages are about other load generators, and the programs that people move from.
  const ofPitwall = pages.filter(({ path }) => !/^docs\/(accuracy|from-)/.test(path));
  const flags = (text: string): string[] => spansOf(text).flatMap((span) => span.match(/^--[a-z][\w-]*/) ?? []);
  expect(faults(ofPitwall, (text) => flags(text).filter((flag) => !known.includes(flag)))).toEqual([]);
});

it('names only routes that exist', () => {
  const routes = found(read('docs/http-api.md').text, /^\| `([A-Z]+ \S+)`/gm).map(
    (route) => new RegExp(`^${route.replace(/\{\w+\}/g, '[^/]+')}$`),
  );
  const named = (text: string): string[] =>
    codeOf(text).flatMap((code) => code.match(/^[A-Z]+ \/api\/(?!agent\/)[^\s?…]+(?=$|[\s?])/) ?? []);
  expect(faults(pages, (text) => named(text).filter((one) => !routes.some((route) => route.test(one))))).toEqual([]);
});

it('has no broken link', () => {
  const isBroken = (link: string, from: string): boolean => {
    const [file, anchor] = link.split('#');
    const path = file ? posix.join(posix.dirname(from), file) : from;
    return !exists(path) || (anchor !== undefined && !anchorsOf(read(path).text).has(anchor));
  };
  expect(faults(pages, (text, path) => linksOf(text).filter((link) => isBroken(link, path)))).toEqual([]);
});

it('lists every page in its index', () => {
  const listed = ['README.md', ...linksOf(read('docs/README.md').text)];
  expect(
    pages.filter(({ path }) => path.startsWith('docs/') && !listed.includes(basename(path))).map(({ path }) => path),
    'Add it to docs/README.md',
  ).toEqual([]);
});

it('has every page that a message or a comment names', () => {
  const named = (text: string): string[] => found(text, /(?<![\w/])(docs\/[\w-]+\.\w+)/g);
  expect(
    faults([...sources, ...filesIn('bench', /\.ts$/)], (text) => named(text).filter((path) => !exists(path))),
  ).toEqual([]);
});

it('lists the variables that Pitwall reads, and no others', () => {
  // What Pitwall sets for its own children.
  const INTERNAL = ['PITWALL_BY_AGENT', 'PITWALL_PLAN_', 'PITWALL_SLURM_ORDER_'];
  const VARIABLE = /\b(PITWALL_[A-Z_]+)/g;
  const used = sources.flatMap(({ text }) => found(text, /(?:env\.|['"`])(PITWALL_[A-Z_]+)/g));
  const table = read('docs/commands.md').text.split('\n## Variables\n')[1]?.split('\n## ')[0] ?? '';
  expect(new Set(found(table, VARIABLE))).toEqual(new Set(used.filter((name) => !INTERNAL.includes(name))));

  const besides = ['docs/nightly.yml', 'compose.yaml', 'test/support/parts.ts'].flatMap((path) =>
    found(read(path).text, VARIABLE),
  );
  const known = [...used, ...besides];
  expect(faults(pages, (text) => found(text, VARIABLE).filter((name) => !known.includes(name)))).toEqual([]);
});

it('explains every flag, problem and finding', () => {
  // Errors' codes, and what only a page or a parser calls a code.
  const OTHERS = /^src\/(web|core\/dashboard)\/|(foreigners|roles|spec|written-picture)\.ts$/;
  const explained = new Set([...pages.flatMap(({ text }) => spansOf(text)), 'usage']);
  const codes = (text: string): string[] => [
    ...found(text, /\bcode: '([a-z_]+)'/g),
    // A table of checks or messages, whose keys become the codes.
    ...(text.includes('{ code, message }')
      ? found(text, /const (?:CHECKS|messages)\b.* = \{\n([\s\S]*?)\n *\};/g)
      : []
    ).flatMap((table) => found(table, /^ +([a-z_]+)[:,]/gm)),
  ];
  const raising = sources.filter(({ path }) => !OTHERS.test(path));
  expect(raising.flatMap(({ text }) => codes(text))).toEqual(
    expect.arrayContaining(['queued', 'cold_start', 'late_start']),
  );
  expect(faults(raising, (text) => codes(text).filter((code) => !explained.has(code)))).toEqual([]);
});

it('names only files and folders that exist, where it says how Pitwall is built', () => {
  const all = ['src', 'test', 'bench', 'scripts', 'registry', 'docs'].flatMap(pathsIn);
  const isPath = (span: string): boolean =>
    /^[\w.][\w./*-]*(\/|\.(tsx?|js|yaml|md))$/.test(span) && !span.startsWith('.dev');
  // A path may start anywhere, as `timing/` does in the row of `measure/`.
  const isFound = (span: string): boolean => {
    const pattern = new RegExp(`(^|/)${span.replace(/\/$/, '').replaceAll('.', '\\.').replaceAll('*', '[^/]*')}$`);
    return exists(span) || all.some((path) => pattern.test(path));
  };
  const guides = [read('docs/architecture.md'), read('CONTRIBUTING.md')];
  expect(faults(guides, (text) => spansOf(text).filter((span) => isPath(span) && !isFound(span)))).toEqual([]);
  const sourcesNamed = (text: string): string[] => spansOf(text).filter((span) => /^(src|test|registry)\//.test(span));
  expect(faults(pages, (text) => sourcesNamed(text).filter((span) => isPath(span) && !isFound(span)))).toEqual([]);
});
