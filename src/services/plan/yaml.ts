// A YAML file as a tree in which everything knows its line, and aliases and merges are resolved.
import { createReadStream } from 'node:fs';
import { isAlias, isMap, isScalar, LineCounter, type ParsedNode, parseDocument, type YAMLError } from 'yaml';
import { messageOf, systemCode } from '../../core/errors.ts';
import { PlanError, type Problem } from './problems.ts';

export interface Pair {
  key: string;
  line: number;
  value: Written;
}

export type Written = { line: number } & (
  | { kind: 'nothing' }
  /** `text` is as it was typed, since a model may be called 3.10. */
  | { kind: 'scalar'; text: string; value: unknown }
  | { kind: 'list'; items: Written[] }
  | { kind: 'map'; pairs: Pair[] }
);

const MOST_BYTES = 256 * 1024;

/** With aliases written out. A few nested ones can stand for billions. */
const MOST_VALUES = 100_000;
const MOST_CHARACTERS = 16 * MOST_BYTES;
const MOST_DEPTH = 32;

const QUOTE = 'Check the indentation, and put a value in quotes if it holds ": " or starts with a sign.';

/** In place of the library's own, some of which repeat a value that may be a secret. */
const faultsOf = (noun: string): Partial<Record<YAMLError['code'], string>> => ({
  BAD_DQ_ESCAPE: 'A backslash in double quotes starts an escape. Use single quotes, as for a Windows path.',
  BAD_INDENT: 'This is indented unlike the lines around it, or a bracket before it is not closed.',
  MISSING_CHAR: 'A colon, dash, comma, closing quote or bracket is missing here or just before.',
  MULTILINE_IMPLICIT_KEY: 'This is not `key: value`. Put a colon and a space after the key.',
  MULTIPLE_DOCS: `A ${noun} is one YAML document. Remove this \`---\`, and ${noun === 'plan' ? 'list the parts under `entries`' : 'join the parts'}.`,
  RESOURCE_EXHAUSTION: 'This is nested too deeply.',
  TAB_AS_INDENT: 'YAML is indented with spaces, and this line has a tab.',
  TAG_RESOLVE_FAILED: `A value that starts with "!" is a tag in YAML, and a ${noun} has none. Put it in quotes.`,
});

async function readText(file: string, noun: string): Promise<string> {
  const refuse = (message: string): PlanError => new PlanError(file, [{ line: null, message }]);
  const chunks = await createReadStream(file, { end: MOST_BYTES })
    .toArray()
    .catch((error) => {
      const why = { ENOENT: 'there is no such file', EISDIR: 'it is a folder' }[systemCode(error) ?? ''];
      throw refuse(`Cannot read the ${noun}: ${why ?? messageOf(error)}. Check the path.`);
    });
  const bytes = Buffer.concat(chunks);
  if (bytes.length > MOST_BYTES)
    throw refuse(`A ${noun} may be at most 256 KiB. Check the path, or split the ${noun}.`);
  // As YAML itself tells them apart: by the byte order mark, or by the zero beside an ASCII first character.
  const encoding =
    bytes[0] === 0xfe || bytes[0] === 0 ? 'utf-16be' : bytes[0] === 0xff || bytes[1] === 0 ? 'utf-16le' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes).replace(/\r\n?/g, '\n');
}

interface Sized {
  written: Written;
  values: number;
  characters: number;
}

function treeOf(root: ParsedNode | null, lineAt: (offset: number) => number, problems: Problem[]): Written | null {
  const anchors = new Map<string, Sized>();
  let [values, characters, gaveUp] = [0, 0, false];

  function giveUp(line: number, message: string): Written {
    if (!gaveUp) problems.push({ line, message });
    gaveUp = true;
    return { kind: 'nothing', line };
  }

  function aliased(name: string, line: number): Written {
    const anchor = anchors.get(name);
    if (!anchor) return giveUp(line, 'This alias has no anchor before it. If it is text, put it in quotes.');
    values += anchor.values;
    characters += anchor.characters;
    if (values <= MOST_VALUES && characters <= MOST_CHARACTERS) return anchor.written;
    return giveUp(line, 'With its aliases written out, the file is too large. Use fewer aliases within aliases.');
  }

  function pairsOf(items: { key: ParsedNode | null; value: ParsedNode | null }[], at: number, depth: number): Pair[] {
    const own = new Map<string, Pair>();
    const merged: Pair[] = [];
    for (const item of items) {
      const name = read(item.key, at, depth);
      const { line } = name;
      const value = read(item.value, line, depth);
      const sources = value.kind === 'list' ? value.items : [value];
      if (gaveUp) break;
      const key = name.kind === 'scalar' ? name.text : null;
      if (key === null) problems.push({ line, message: `A key must be a word. ${QUOTE}` });
      else if (key === '<<' && sources.every((source) => source.kind === 'map')) {
        for (const source of sources) for (const pair of source.pairs) merged.push(pair);
      } else if (own.has(key)) {
        problems.push({ line, message: `${keyName(key)} is given on line ${own.get(key)?.line} too. Give it once.` });
      } else own.set(key, { key, line, value });
    }
    for (const pair of merged) if (!own.has(pair.key)) own.set(pair.key, pair);
    return [...own.values()];
  }

  function read(node: ParsedNode | null, near: number, depth: number): Written {
    if (node === null || gaveUp) return { kind: 'nothing', line: near };
    const line = node.range ? lineAt(node.range[0]) : near;
    if (depth > MOST_DEPTH) return giveUp(line, 'This is nested too deeply.');
    if (isAlias(node)) return aliased(node.source, line);
    const before = { values: values++, characters };
    let written: Written;
    if (isScalar(node)) {
      characters += node.source.length;
      const { value, source: text } = node;
      written = value === null ? { kind: 'nothing', line } : { kind: 'scalar', line, text, value };
    } else if (isMap(node)) written = { kind: 'map', line, pairs: pairsOf(node.items, line, depth + 1) };
    else written = { kind: 'list', line, items: node.items.map((item) => read(item, line, depth + 1)) };
    const size = { values: values - before.values, characters: characters - before.characters };
    if (node.anchor) anchors.set(node.anchor, { written, ...size });
    return written;
  }

  const tree = read(root, 1, 0);
  return gaveUp ? null : tree;
}

/** Only its first word, since a missing space after a colon makes the value part of the key. */
export function keyName(key: string): string {
  return `"${/^[^\s:=]{0,40}/.exec(key)?.[0]}"`;
}

/** Throws when the file cannot be understood at all, and otherwise adds what is wrong to `problems`. */
export async function readYaml(file: string, problems: Problem[], noun = 'plan'): Promise<Written> {
  return parseYaml(file, await readText(file, noun), problems, noun);
}

/** The same, for text that has been read. */
export function parseYaml(file: string, text: string, problems: Problem[], noun: string): Written {
  const lineCounter = new LineCounter();
  const lineAt = (offset: number): number => lineCounter.linePos(Math.min(offset, text.length - 1)).line || 1;
  const options = { lineCounter, prettyErrors: false, uniqueKeys: false, schema: 'core', resolveKnownTags: false };
  const document = parseDocument(text, options);

  // One slip sets off several of the library's errors on its line.
  const faults = new Map<number, string>();
  const tags = document.warnings.filter(({ code }) => code === 'TAG_RESOLVE_FAILED');
  for (const { code, pos } of [...document.errors, ...tags]) {
    const line = lineAt(pos[0]);
    if (!faults.has(line)) faults.set(line, faultsOf(noun)[code] ?? `This is not valid YAML. ${QUOTE}`);
  }
  for (const [line, message] of faults) problems.push({ line, message });

  const tree = faults.size > 0 ? null : treeOf(document.contents, lineAt, problems);
  if (tree === null) throw new PlanError(file, problems);
  return tree;
}
