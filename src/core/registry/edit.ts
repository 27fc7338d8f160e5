// A form's edits. Unlike a `Change`, which only adds, each says all that the user's part is to be.
import { canonical } from '../canonical.ts';
import type { FieldProblem } from '../data/registry.ts';
import { PitwallError } from '../errors.ts';
import { EntryError, withChanges } from './change.ts';
import { type Entry, type Kind, keySchema } from './entries.ts';
import { checkEntry, faultsOf, type Path } from './fields.ts';
import { OWN } from './own-cost.ts';
import { fold, Registry } from './registry.ts';

type Tree = Record<string, unknown>;

export class FormError extends PitwallError {
  readonly problems: FieldProblem[];

  constructor(problems: FieldProblem[]) {
    const lines = problems.map(({ path, message }) => (path.length > 0 ? `${path.join('.')}: ${message}` : message));
    super('usage', lines.join('\n'));
    this.problems = problems;
  }
}

const fieldOf = (tree: unknown, name: string): unknown =>
  tree && Object.hasOwn(tree, name) ? (tree as Tree)[name] : undefined;

/** The values and list items of `entry` that `other` has too, or with `isShared` false, those that it lacks. */
function sifted(entry: object, other: unknown, isShared: boolean): Tree {
  const fields = Object.entries(entry).flatMap(([name, value]) => {
    const theirs = fieldOf(other, name);
    if (typeof value !== 'object') return (value === theirs) === isShared ? [[name, value]] : [];
    const kept = Array.isArray(value)
      ? value.filter((item) => (Array.isArray(theirs) && theirs.includes(item)) === isShared)
      : sifted(value, theirs, isShared);
    return Object.keys(kept).length > 0 ? [[name, kept]] : [];
  });
  return Object.fromEntries(fields);
}

function withOwn(registry: Registry, kind: Kind, parts: Iterable<[string, Entry | null]>): Registry {
  const own = new Map<string, Entry>(registry.own[kind]);
  for (const [key, entry] of parts) {
    if (entry) own.set(key, entry);
    else own.delete(key);
  }
  return new Registry(registry.shipped, { ...registry.own, [kind]: own });
}

/** Only what differs from what ships, so that a later release's corrections still reach the rest. */
function partOf({ shipped }: Registry, kind: Kind, key: string, entry: Entry): Entry | null {
  const base = shipped.entries[kind].get(key);
  const part = sifted(entry, base, false);
  return base && Object.keys(part).length === 0 ? null : part;
}

function problemsIn(kind: Kind, entry: unknown): FieldProblem[] {
  return faultsOf(kind, entry).map(({ path, problem }) => ({ path, message: `It ${problem}.` }));
}

function keyProblems(key: string, isTaken: boolean): FieldProblem[] {
  const fault = keySchema.safeParse(key).error?.issues[0]?.message ?? (isTaken && 'is taken. Choose another');
  return fault ? [{ path: ['key'], message: `It ${fault}.` }] : [];
}

function pathOf({ path, culprit, change: { key, entry } }: EntryError): Path {
  if (culprit === null) return path;
  const isIt = (name: unknown): boolean => [name, `${key}-${name}`].some((one) => fold(String(one)) === culprit);
  return [Object.entries(entry).find(([, value]) => Array.isArray(value) && value.some(isIt))?.[0] ?? 'key'];
}

export interface EntryEdit {
  kind: Kind;
  key: string;
  /** As it is to read. What ships cannot be taken away, and stands where this is silent. */
  entry: unknown;
  isNew: boolean;
}

export function withEntry(before: Registry, { kind, key, entry, isNew }: EntryEdit): Registry {
  const problems = [...keyProblems(key, isNew && before.entries[kind].has(key)), ...problemsIn(kind, entry)];
  const checked = checkEntry(kind, entry);
  if (problems.length > 0 || !('entry' in checked)) throw new FormError(problems);
  const part = partOf(before, kind, key, checked.entry);
  const old = before.own[kind].get(key);
  if (part === null) return withOwn(before, kind, [[key, null]]);
  // What stays was checked when it came, and may since have become a name that a rule reads otherwise.
  const staying = old && kind !== 'sequence' ? sifted(old, part, true) : null;
  try {
    return withChanges(withOwn(before, kind, [[key, staying]]), [{ kind, key, entry: part }]);
  } catch (error) {
    if (!(error instanceof EntryError)) throw error;
    throw new FormError([{ path: pathOf(error), message: error.message }]);
  }
}

export interface PricesEdit {
  set: string;
  /** By GPU. Empty, it removes the user's part of the set. */
  prices: Record<string, unknown>;
  isNew: boolean;
}

export function withPrices(before: Registry, { set, prices, isNew }: PricesEdit): Registry {
  const gpus = before.entries.gpu;
  const isTaken = set === OWN || (isNew && [...gpus.values()].some((gpu) => fieldOf(gpu.prices, set)));
  const problems = keyProblems(set, isTaken);
  for (const [key, price] of Object.entries(prices)) {
    if (!gpus.has(key)) problems.push({ path: [key], message: 'There is no such GPU. Add it to the registry first.' });
    const faults = problemsIn('gpu', { prices: { set: price } });
    problems.push(...faults.map(({ path, message }) => ({ path: [key, ...path.slice(2)], message })));
  }
  if (problems.length > 0) throw new FormError(problems);
  const parts = [...gpus.keys()].flatMap((key): [string, Entry | null][] => {
    const old = before.own.gpu.get(key) ?? {};
    const entry = { ...old, prices: { ...old.prices, [set]: fieldOf(prices, key) ?? {} } } as Entry<'gpu'>;
    const isSame = canonical(fieldOf(old.prices, set) ?? {}) === canonical(entry.prices?.[set]);
    return isSame ? [] : [[key, partOf(before, 'gpu', key, entry)]];
  });
  const after = withOwn(before, 'gpu', parts);
  if (isNew && ![...after.entries.gpu.values()].some((gpu) => fieldOf(gpu.prices, set))) {
    throw new FormError([{ path: [], message: 'A price set needs a figure. Give one for at least one GPU.' }]);
  }
  return after;
}
