import type { Ownership } from '../doctor.ts';
import { PitwallError } from '../errors.ts';
import { toTokens } from '../numbers.ts';
import { type Entries, type Entry, KINDS, type Kind, noEntries, patched } from './entries.ts';
import { fold } from './fold.ts';

/** What ships with Pitwall. */
export interface Shipped {
  entries: Entries;
  /** Clusters and roles that may follow any GPU's name in a runner's. */
  runnerSuffixes: string[];
}

export { fold };

/** Every name that an entry answers to, folded. A display name is none, since models may share one. */
export function namesOf(key: string, entry: Entry): string[] {
  const { aliases = [], paths = [], prefixes = [] } = entry as Entry<'model'>;
  return [...new Set([key, ...aliases, ...paths, ...prefixes].map(fold))];
}

/** A model with random weights, which is never a trained one. */
export const isShape = (name: string): boolean => /^shape:/i.test(name);

/** A folder or a served name that holds another model tomorrow. */
export const isMountPoint = (name: string): boolean =>
  /(^|[\\/])(models?|default|checkpoints?|weights|engines?|latest|current|workspace)[\\/]?$/i.test(name.trim());

/** What `<n>k<m>k` means, registered or not. */
export function lengthsOf(name: string): { isl: number; osl: number } | null {
  const [, isl, osl] = /^([1-9]\d{0,5})k\/?([1-9]\d{0,5})k$/.exec(fold(name)) ?? [];
  return isl ? { isl: Number(isl) * 1024, osl: Number(osl) * 1024 } : null;
}

/** Whether the words are these suffixes, each whole, one after another. */
function areSuffixes(words: string[], suffixes: string[][]): boolean {
  const ends = new Set([0]);
  for (const at of ends) {
    for (const suffix of suffixes) {
      if (suffix.every((word, index) => words[at + index] === word)) ends.add(at + suffix.length);
    }
  }
  return ends.has(words.length);
}

function patchIn(entries: Map<string, Entry>, key: string, entry: Entry): void {
  entries.set(key, entries.has(key) ? patched(entries.get(key), entry) : entry);
}

/** The shipped entries with the user's over them. */
export class Registry {
  readonly entries = noEntries();
  readonly shipped: Shipped;
  readonly own = noEntries();
  /** What the user's machines cost, by their ids. */
  readonly owned: ReadonlyMap<string, Ownership>;
  readonly #keys = new Map<string, string>();

  constructor(shipped: Shipped, own: Entries = noEntries(), owned: Registry['owned'] = new Map()) {
    this.shipped = shipped;
    this.owned = owned;
    for (const kind of KINDS) {
      for (const [key, entry] of shipped.entries[kind]) this.#lay(kind, key, entry);
      for (const [key, entry] of own[kind]) this.add(kind, key, entry);
    }
  }

  /** Adds to the user's entry, unchecked. Only for a registry that is still being built: see `withChanges`. */
  add(kind: Kind, key: string, entry: Entry): void {
    patchIn(this.own[kind], key, entry);
    this.#lay(kind, key, entry);
  }

  #lay(kind: Kind, key: string, entry: Entry): void {
    patchIn(this.entries[kind], key, entry);
    for (const name of namesOf(key, entry)) this.#keys.set(`${kind} ${name}`, key);
  }

  /** The key of the entry that has exactly this name. */
  owner(kind: Kind, name: string): string | null {
    return this.#keys.get(`${kind} ${fold(name)}`) ?? null;
  }

  /** The key that a name stands for, however a source dressed it. */
  keyOf(kind: Kind, name: string): string | null {
    const exact = this.owner(kind, name);
    if (exact !== null) return exact;
    // Vulkan on Linux adds the driver and the chip: Radeon 8060S Graphics (RADV GFX1151).
    if (kind === 'gpu') return this.#gpuOfRunner(fold(name).replace(/ \((radv|nvk) [^()]*\)$/, ''));
    return kind === 'model' ? this.#modelByDisplayName(fold(name)) : null;
  }

  /** A prefix such as `dsr1-fp8-mtp` ends where a precision starts. */
  modelOfPrefix(prefix: string): string | null {
    const parts = fold(prefix).split('-');
    const end = parts.findIndex(
      (part, index) => index > 0 && this.entries.precision.get(this.owner('precision', part) ?? '')?.model_suffix,
    );
    return this.owner('model', prefix) ?? (end > 0 ? this.owner('model', parts.slice(0, end).join('-')) : null);
  }

  /** The registered sequence with these lengths, else their `<n>k<m>k`. */
  sequenceOf(isl: number | null, osl: number | null): string | null {
    if (!isl || !osl) return null;
    for (const [key, entry] of this.entries.sequence) if (entry.isl === isl && entry.osl === osl) return key;
    return isl % 1024 === 0 && osl % 1024 === 0 ? `${isl / 1024}k${osl / 1024}k` : null;
  }

  /** Of a registered sequence, of any `<n>k<m>k`, or of `256/128`, as plans and tables write them. */
  lengthsNamed(name: string): { isl: number; osl: number } {
    const { isl, osl } = this.entries.sequence.get(this.owner('sequence', name) ?? '') ?? lengthsOf(name) ?? {};
    if (isl && osl) return { isl, osl };
    const [, input, output] = /^([1-9]\d{0,5}k?)\/([1-9]\d{0,5}k?)$/.exec(fold(name)) ?? [];
    if (input && output) return { isl: toTokens(input), osl: toTokens(output) };
    const known = [...this.entries.sequence.keys()].join(', ');
    throw new PitwallError(
      'usage',
      `There is no sequence "${name}". Choose from ${known}, or write any lengths like 1k1k or 256/128.`,
    );
  }

  /** Of models that share a display name, the first, which the others succeeded. */
  #modelByDisplayName(name: string): string | null {
    for (const [key, { display_name }] of this.entries.model) {
      if (display_name && fold(display_name) === name) return key;
    }
    return null;
  }

  /** Only known suffixes are passed over: `h100-pcie` is another GPU than `h100`. */
  #gpuOfRunner(runner: string): string | null {
    const name = runner.replace(/^.*:/, '').replace(/_\d+$/, '');
    const parts = name.split('-');
    for (let end = parts.length; end > 0; end--) {
      const key = this.owner('gpu', parts.slice(0, end).join('-'));
      if (key === null) continue;
      const known = [...this.shipped.runnerSuffixes, ...(this.entries.gpu.get(key)?.runner_suffixes ?? [])];
      const suffixes = known.map((suffix) =>
        fold(suffix)
          .replace(/^-+|-+$/g, '')
          .split('-'),
      );
      if (areSuffixes(parts.slice(end), suffixes)) return key;
    }
    return null;
  }
}
