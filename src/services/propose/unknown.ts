// The names that the registry lacks, each with the command that adds it as `add --from` would.
import type { SeenNames } from '../../core/import-report.ts';
import { byText } from '../../core/lists.ts';
import type { Entry, Kind } from '../../core/registry/entries.ts';
import { unknownPrefixOf } from '../../core/registry/prefix.ts';
import { fold, isShape, type Registry } from '../../core/registry/registry.ts';
import { type NamedField, resolveNames } from '../../core/registry/resolve.ts';
import { shellWord } from '../../core/shell-words.ts';
import type { Draft } from './draft.ts';
import { propose } from './propose.ts';
import { Sightings } from './sightings.ts';

export interface UnknownName {
  field: NamedField;
  kind: Kind;
  /** Lower-cased, as results show it. */
  name: string;
  /** A model's. Under one name, each prefix is listed by itself. */
  prefix: string | null;
  results: number;
  /** Null for a mount point with no prefix, which may hold any model, and past `MOST_COMMANDS`. */
  command: string | null;
}

export type Found = Omit<UnknownName, 'command'> & { names: SeenNames };

/** Inference compares names with each other, which takes too long for many more. */
const MOST_COMMANDS = 1000;

/** Without shape models and CPUs, which need no entry. */
function find(seen: readonly SeenNames[], registry: Registry): Found[] {
  const found = new Map<string, Found>();
  for (const names of seen) {
    const { unregistered } = resolveNames(names, registry);
    for (const field of unregistered as NamedField[]) {
      const name = (names[`${field}_raw`] as string).toLowerCase();
      if (field === 'model' ? isShape(name) : field === 'hardware' && names.is_cpu) continue;
      const prefix = field === 'model' ? unknownPrefixOf({ ...names, unregistered }) : null;
      const id = [field, name, prefix].join('\n');
      const one = found.get(id) ?? {
        field,
        kind: field === 'hardware' ? 'gpu' : field,
        name,
        prefix,
        results: 0,
        names,
      };
      one.results += names.count;
      if (names.is_runner) one.names = names;
      found.set(id, one);
    }
  }
  return [...found].sort(([a], [b]) => byText(a, b)).map(([, one]) => one);
}

function sightingsOf(found: Found[], seen: readonly SeenNames[]): Sightings {
  const sightings = new Sightings(Number.POSITIVE_INFINITY);
  const none = { model_raw: null, hardware_raw: null, framework_raw: null, precision_raw: null };
  const sight = (field: NamedField, names: SeenNames): void => {
    const { model_prefix, is_runner, [`${field}_raw` as const]: raw } = names;
    const row = { ...none, [`${field}_raw`]: raw, model_prefix, isl: null, osl: null, gpus: null };
    sightings.addRow({ ...row, method: is_runner ? 'inferencex' : '' }, { file: '', format: '' });
  };
  for (const { field, names } of found) sight(field, names);
  // Rows of known models show which of these paths are shared.
  const paths = new Set(found.filter(({ field }) => field === 'model').map(({ name }) => name));
  const sharing = seen.filter(
    ({ model_raw, model_prefix }) => model_prefix && paths.has(model_raw?.toLowerCase() ?? ''),
  );
  for (const names of sharing.slice(0, MOST_COMMANDS)) sight('model', names);
  return sightings;
}

const flags = (flag: string, values: string[]): string[] =>
  values.map((value) => `${flag}${value.startsWith('-') ? '=' : ' '}${shellWord(value)}`);

/** The part of a proposal that this name needs. Labels and the like are left to the command's questions. */
function commandFor({ field, kind, name, prefix, names }: Found, { registry }: Draft): string | null {
  const resolved = resolveNames(names, registry);
  if (resolved.unregistered.includes(field)) return null;
  const key = resolved[field] as string;
  const entry: Entry<'model'> & Entry<'gpu'> & Entry<'precision'> = registry.own[kind].get(key) ?? {};
  const { aliases = [], paths = [], prefixes = [], runner_suffixes = [], model_suffix } = entry;
  const isIt = (one: string): boolean => fold(one) === fold(name);
  const isPart = (one: string): boolean => fold(name).includes(fold(one));
  const isShipped = (one: string): boolean =>
    one.split('-').every((word) => registry.shipped.runnerSuffixes.includes(word));
  const isByDisplayName = kind === 'model' && prefix === null && registry.owner(kind, name) === null;
  return [
    `pitwall add ${kind} ${key}`,
    ...flags(
      '--prefix',
      prefixes.filter((one) => fold(prefix ?? '').startsWith(fold(one))),
    ),
    ...flags('--path', paths.filter(isIt)),
    ...flags('--alias', isByDisplayName ? [name] : aliases.filter(kind === 'gpu' ? isPart : isIt)),
    ...flags(
      '--runner-suffix',
      runner_suffixes.filter((one) => isPart(one) && !isShipped(one)),
    ),
    ...(model_suffix ? ['--model-suffix'] : []),
  ].join(' ');
}

/** The unknown names, and what would register them. Null when there are none. */
export function draftFor(seen: readonly SeenNames[], registry: Registry): { found: Found[]; draft: Draft } | null {
  const found = find(seen, registry);
  if (found.length === 0) return null;
  return { found, draft: propose(sightingsOf(found.slice(0, MOST_COMMANDS), seen), registry) };
}

export function unknownNames(names: Iterable<SeenNames>, registry: Registry): UnknownName[] {
  const drafted = draftFor([...names], registry);
  if (!drafted) return [];
  const { found, draft } = drafted;
  return found.map((one, index) => {
    const { names: _, ...unknown } = one;
    return { ...unknown, command: index < MOST_COMMANDS ? commandFor(one, draft) : null };
  });
}
