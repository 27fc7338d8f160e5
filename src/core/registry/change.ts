// Changes to the user's entries, and the reasons to refuse one.
import { canonical } from '../canonical.ts';
import { PitwallError } from '../errors.ts';
import { type Entry, type Kind, keySchema } from './entries.ts';
import { checkEntry, leavesOf, type Path } from './fields.ts';
import { fold, isShape, lengthsOf, namesOf, Registry } from './registry.ts';
import { keyLike } from './words.ts';

export interface Change {
  kind: Kind;
  key: string;
  /** Laid over what that key already holds. */
  entry: Entry;
}

export interface Outcome extends Change {
  action: 'added' | 'changed' | 'unchanged';
  /** By dotted path: the new values, and of a list its new items. */
  changed: Record<string, unknown>;
}

/** Says which change was refused, so that a file can give its line. */
export class EntryError extends PitwallError {
  readonly change: Change;
  readonly path: Path;
  /** The name at fault, folded, so that a form can find the field that holds it. */
  readonly culprit: string | null;

  constructor(change: Change, message: string, path: Path = [], culprit: string | null = null) {
    super('usage', message);
    this.change = change;
    this.path = path;
    this.culprit = culprit;
  }
}

function checked(change: Change): Entry {
  const { kind, key, entry } = change;
  const fault = keySchema.safeParse(key).error?.issues[0]?.message;
  if (fault)
    throw new EntryError(change, `"${key}" is no key: it ${fault}. Use ${keyLike(key)}, with this as its alias.`);
  const result = checkEntry(kind, entry);
  if ('entry' in result) return result.entry;
  const field = result.path.length > 0 ? `In ${kind} ${key}, ${result.path.join('.')}` : `The ${kind} ${key}`;
  throw new EntryError(change, `${field} ${result.problem}.`, result.path);
}

/** A key such as `2k4k` gives its own lengths, and no two sequences have the same. */
function withLengths(change: Change, entry: Entry<'sequence'>, registry: Registry): Entry<'sequence'> {
  const { key } = change;
  const known = registry.entries.sequence.get(key);
  const named = lengthsOf(key);
  const { isl, osl } = { ...named, ...known, ...entry };
  if (!isl || !osl) throw new EntryError(change, `The sequence ${key} needs its lengths. Give its isl and osl.`);
  if (named && (named.isl !== isl || named.osl !== osl)) {
    throw new EntryError(change, `${key} means ${named.isl} tokens in and ${named.osl} out. Choose another key.`);
  }
  for (const [other, lengths] of registry.entries.sequence) {
    if (other === key || lengths.isl !== isl || lengths.osl !== osl) continue;
    throw new EntryError(change, `These are the lengths of the sequence ${other}. Add "${key}" to it as an alias.`);
  }
  return known ? entry : { ...entry, isl, osl };
}

/** Only a name that the user listed can be taken off again. */
function remedyFor({ kind, key }: Change, name: string, owner: string, registry: Registry): string {
  const own: Entry<'gpu'> = registry.own[kind].get(owner) ?? {};
  const isListed =
    name !== owner &&
    new Registry(registry.shipped).keyOf(kind, name) === null &&
    [...namesOf(owner, own), ...(own.runner_suffixes ?? []).map((one) => `${owner}-${fold(one)}`)].includes(name);
  if (isListed) {
    return `Give ${key} another name, or free it with \`pitwall registry remove ${kind} ${owner} --alias NAME\`.`;
  }
  return kind === 'model' && registry.keyOf(kind, name) === null
    ? `A prefix ends where a precision starts, so give ${key} a name with no precision in it.`
    : `Give ${key} another name.`;
}

/** A shared display name means the first model that has it: those that ship, and then the user's by key. */
function refuseDisplacing(change: Change, before: Registry): void {
  const name = (change.entry as Entry<'model'>).display_name;
  const owner = name === undefined || before.owner('model', name) ? null : before.keyOf('model', name);
  if (owner === null || owner === change.key) return;
  const shipped = [...before.shipped.entries.model.keys()];
  const order = [...shipped, ...[change.key, owner].sort()];
  if (order.indexOf(owner) < order.indexOf(change.key)) return;
  const remedy = `Choose another, or first keep it there with \`pitwall add model ${owner} --alias NAME\``;
  throw new EntryError(change, `The display name "${name}" already means the model ${owner}. ${remedy}.`, [
    'display_name',
  ]);
}

/** Names that only `before` reads by a rule count too, so that the order of the changes plays no part. */
function refuseConflicts(change: Change, before: Registry, registry: Registry): void {
  const { kind, key, entry } = change;
  const runners = ((entry as Entry<'gpu'>).runner_suffixes ?? []).map((suffix) => `${key}-${fold(suffix)}`);
  for (const name of [...namesOf(key, entry), ...runners]) {
    if (kind === 'model' && isShape(name)) {
      throw new EntryError(
        change,
        `"${name}" has random weights, so it is no trained model. Leave that name out.`,
        [],
        name,
      );
    }
    const owner =
      registry.owner(kind, name) ?? before.keyOf(kind, name) ?? (kind === 'model' ? before.modelOfPrefix(name) : null);
    if (owner === null || owner === key) continue;
    throw new EntryError(
      change,
      `"${name}" already names the ${kind} ${owner}. ${remedyFor(change, name, owner, registry)}`,
      [],
      name,
    );
  }
}

function differences(before: Entry, after: Entry): Outcome['changed'] {
  const old = new Map(leavesOf(before));
  const changed = leavesOf(after).flatMap(([path, value]): [string, unknown][] => {
    if (!Array.isArray(value)) return value === old.get(path) ? [] : [[path, value]];
    const added = value.filter((item) => !(old.get(path) as unknown[] | undefined)?.includes(item));
    return added.length > 0 ? [[path, added]] : [];
  });
  return Object.fromEntries(changed);
}

export function outcomeOf({ kind, key }: Change, before: Registry, after: Registry): Outcome {
  const [old, entry = {}] = [before.entries[kind].get(key), after.entries[kind].get(key)];
  const action = !old ? 'added' : canonical(old) === canonical(entry) ? 'unchanged' : 'changed';
  return { kind, key, action, changed: differences(old ?? {}, entry), entry };
}

/** The registry with these changes. Throws an `EntryError` for the first that is invalid or takes another's name. */
export function withChanges(before: Registry, changes: readonly Change[]): Registry {
  const registry = new Registry(before.shipped, before.own);
  for (const change of changes) {
    const { kind, key } = change;
    const entry = kind === 'sequence' ? withLengths(change, checked(change), registry) : checked(change);
    refuseConflicts(change, before, registry);
    if (kind === 'model') refuseDisplacing(change, before);
    if (leavesOf(entry).length > 0 || !registry.entries[kind].has(key)) registry.add(kind, key, entry);
  }
  return registry;
}
