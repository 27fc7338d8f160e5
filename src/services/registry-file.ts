// The user's entries as a file for git, and back.
import { stringify } from 'yaml';
import { z } from 'zod';
import { PitwallError } from '../core/errors.ts';
import { type Change, EntryError } from '../core/registry/change.ts';
import { type Entries, type Entry, KINDS, type Kind, keySchema, kindOf } from '../core/registry/entries.ts';
import { fromText, type Path, schemaAt, valueAt } from '../core/registry/fields.ts';
import { shippedRegistry } from '../store/registry.ts';
import type { Store } from '../store/schema.ts';
import { PlanError, type Problem } from './plan/problems.ts';
import { keyName, type Pair, readYaml, type Written } from './plan/yaml.ts';
import { type Applied, type ApplyOptions, applyEntries } from './registry.ts';

/** Fields in their schema's order, and all else sorted, so that the order in which they were added plays no part. */
function ordered(kind: Kind, path: Path, value: unknown): unknown {
  if (Array.isArray(value)) return value.toSorted();
  if (typeof value !== 'object' || value === null) return value;
  const schema = schemaAt(kind, path);
  const fields = new Map(Object.entries(value));
  const names = schema instanceof z.ZodObject ? Object.keys(schema.shape) : [...fields.keys()].sort();
  const present = names.filter((name) => fields.has(name));
  return Object.fromEntries(present.map((name) => [name, ordered(kind, [...path, name], fields.get(name))]));
}

export function registryDocument(own: Entries): Record<string, unknown> {
  const sections = KINDS.filter((kind) => own[kind].size > 0).map((kind) => {
    const keys = [...own[kind].keys()].sort();
    return [`${kind}s`, Object.fromEntries(keys.map((key) => [key, ordered(kind, [], own[kind].get(key))]))];
  });
  return Object.fromEntries(sections);
}

export function registryYaml(own: Entries): string {
  const body = stringify(registryDocument(own), { lineWidth: 0, aliasDuplicateObjects: false });
  return `# Additions to Pitwall's registry. Read them in with \`pitwall registry import FILE\`.\n${body}`;
}

class Fault extends Error {
  readonly line: number;

  constructor(line: number, message: string) {
    super(message);
    this.line = line;
  }
}

function pairsOf(written: Written, wanted: string): Pair[] {
  if (written.kind === 'map') return written.pairs;
  if (written.kind === 'nothing') return [];
  throw new Fault(written.line, `This must be ${wanted}, as \`pitwall registry export\` writes them.`);
}

/** Each value is read as its field's type, so `label: 3.10` is text and `tdp_w: "700"` a number. */
function readValue(kind: Kind, path: Path, written: Written): unknown {
  const schema = schemaAt(kind, path);
  if (written.kind === 'nothing') return undefined;
  if (written.kind === 'list') {
    return written.items.flatMap((item) => readValue(kind, [...path, 'item'], item) ?? []);
  }
  if (written.kind === 'scalar') {
    if (written.text.includes('\ufffd')) throw new Fault(written.line, 'This is not UTF-8 text. Save it as UTF-8.');
    return schema instanceof z.ZodArray ? [written.text] : fromText(kind, path, written.text);
  }
  const fields = written.pairs.flatMap(({ key, line, value }) => {
    const name = key.toLowerCase();
    if (schema instanceof z.ZodObject && !Object.hasOwn(schema.shape, name)) {
      throw new Fault(line, `There is no field ${keyName(key)}. Choose from ${Object.keys(schema.shape).join(', ')}.`);
    }
    // A schema passes over `__proto__` in silence.
    if (schema instanceof z.ZodRecord && !keySchema.safeParse(name).success) {
      throw new Fault(line, `${keyName(key)} is no name for a price set. Use one such as 2026-08 or our-lab.`);
    }
    const read = readValue(kind, [...path, name], value);
    return read === undefined ? [] : [[name, read]];
  });
  return Object.fromEntries(fields);
}

/** An empty field says nothing, and the shipped value would stand while the user took it for gone. */
function refuseEmptied(written: Written, shipped: Entry, path: Path = []): void {
  for (const { key, line, value } of written.kind === 'map' ? written.pairs : []) {
    const field = [...path, key.toLowerCase()];
    if (value.kind === 'nothing' && valueAt(shipped, field) !== undefined) {
      const remedy = field[0] === 'prices' ? 'or use a price set of your own without it' : 'or leave this line out';
      throw new Fault(
        line,
        `${field.join('.')} ships with Pitwall, and cannot be emptied. Give it a value, ${remedy}.`,
      );
    }
    refuseEmptied(value, shipped, field);
  }
}

/** Each change, with where it was written. */
function changesOf(root: Written): Map<Change, Pair> {
  const changes = new Map<Change, Pair>();
  const sections = KINDS.map((kind) => `${kind}s`).join(', ');
  for (const section of pairsOf(root, `some of the sections ${sections}`)) {
    const kind = kindOf(section.key);
    if (!kind) throw new Fault(section.line, `There is no section ${keyName(section.key)}. Choose from ${sections}.`);
    for (const pair of pairsOf(section.value, 'entries under their keys')) {
      changes.set({ kind, key: pair.key.toLowerCase(), entry: (readValue(kind, [], pair.value) ?? {}) as Entry }, pair);
      refuseEmptied(pair.value, shippedRegistry().entries[kind].get(pair.key.toLowerCase()) ?? {});
    }
  }
  return changes;
}

function lineOf({ line, value }: Pair, [name, ...rest]: Path): number {
  const inner = value.kind === 'map' && value.pairs.find(({ key }) => key.toLowerCase() === name);
  return inner ? lineOf(inner, rest) : line;
}

/** All of the file or none of it. An error gives the file and the line. */
export async function importRegistry(store: Store, file: string, options: ApplyOptions = {}): Promise<Applied> {
  let changes = new Map<Change, Pair>();
  try {
    const problems: Problem[] = [];
    const root = await readYaml(file, problems, 'registry file');
    if (problems.length > 0) throw new PlanError(file, problems);
    // An export of nothing is `{}`, so an empty file is a write that failed.
    if (root.kind === 'nothing') throw new Fault(1, 'The file is empty. `pitwall registry export` writes one.');
    changes = changesOf(root);
    return await applyEntries(store, [...changes.keys()], options);
  } catch (error) {
    const refusal = (place: string): PitwallError => new PitwallError('bad_file', `${place} Nothing was imported.`);
    if (error instanceof PlanError) throw refusal(error.lines[0] as string);
    if (error instanceof Fault) throw refusal(`${file}:${error.line}: ${error.message}`);
    if (!(error instanceof EntryError)) throw error;
    throw refusal(`${file}:${lineOf(changes.get(error.change) as Pair, error.path)}: ${error.message}`);
  }
}
