import { messageOf, PitwallError } from '../../core/errors.ts';
import { nearest, type Problem } from './problems.ts';
import { keyName, type Pair, type Written } from './yaml.ts';

/** Each key, with its other spellings. */
export type Keys<K extends string> = Record<K, readonly string[]>;

/** A mapping by its keys' own names. Each pair keeps its key as it was written. */
export type Fields<K extends string> = Partial<Record<K, Pair>>;

/** `${NAME}`, `${NAME:-fallback}` or `$NAME`, and a second `$` before one that is meant as it stands. */
const VARIABLE = /\$(\$?)(?:\{([A-Za-z_]\w*)(?::-([^{}]*))?\}|([A-Z_][A-Z\d_]*)\b)/g;

/** `findMax`, `find_max` and `--find-max` are all `find-max`. */
export function plainKey(key: string): string {
  return key
    .slice(0, 60)
    .replace(/^--/, '')
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .replaceAll('_', '-')
    .toLowerCase();
}

/** Takes values out of a plan's tree. It notes what is wrong and goes on, so that all of it is reported at once. */
export class Reader {
  /** What the plan's paths are relative to. */
  readonly folder: string;
  readonly problems: Problem[];

  constructor(folder: string, problems: Problem[]) {
    this.folder = folder;
    this.problems = problems;
  }

  refuse({ line }: { line: number }, message: string): undefined {
    this.problems.push({ line, message });
  }

  /** For a check that is shared with the command line, and throws. */
  async attempt<T>(at: { line: number }, check: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await check();
    } catch (error) {
      if (!(error instanceof PitwallError)) throw error;
      return this.refuse(at, messageOf(error));
    }
  }

  fields<K extends string>(pairs: readonly Pair[], keys: Keys<K>, where: string): Fields<K> {
    const names = Object.keys(keys) as K[];
    const spellings = new Map(names.flatMap((name) => [name, ...keys[name]].map((one) => [one, name] as const)));
    const fields: Fields<K> = {};
    for (const pair of pairs) {
      const key = plainKey(pair.key);
      const name = spellings.get(key);
      if (name !== undefined && fields[name]) {
        this.refuse(pair, `${keyName(pair.key)} sets what line ${fields[name].line} sets. Give it once.`);
      } else if (name !== undefined) fields[name] = pair;
      // As in a Compose file, these are a place to define anchors.
      else if (!key.startsWith('x-')) {
        const meant = nearest(key, [...spellings.keys()]);
        const hint = meant ? `Did you mean "${meant}"?` : `Its keys are ${names.join(', ')}.`;
        const advice = /[:=]/.test(key) ? 'Write `key: value`, with a space after the colon.' : hint;
        this.refuse(pair, `${keyName(pair.key)} is not a key of ${where}. ${advice}`);
      }
    }
    return fields;
  }

  /** One value stands for a list of one. */
  items({ key, value }: Pair): Pair[] {
    if (value.kind === 'list' && value.items.length === 0) this.refuse(value, `${key} is an empty list. Add a value.`);
    return (value.kind === 'list' ? value.items : [value]).map((item) => ({ key, line: item.line, value: item }));
  }

  /** Text as it was typed. */
  literal({ key, value }: Pair): string | undefined {
    if (value.kind === 'scalar') {
      if (!/[\0\ufffd]/.test(value.text)) return value.text;
      return this.refuse(value, `${key} holds a character that is not text. Save the file as UTF-8.`);
    }
    const faults = {
      nothing: 'has no value',
      list: 'takes one value, not a list',
      map: 'must be text. Put it in quotes if it holds ": " or starts with "{"',
    };
    return this.refuse(value, `${key} ${faults[value.kind]}.`);
  }

  /** Text with the environment's variables filled in, each through `protect`. */
  text(pair: Pair, protect: (filled: string) => string = String): string | undefined {
    const before = this.problems.length;
    const text = this.literal(pair)?.replace(VARIABLE, (whole, escaped, braced, fallback, bare) => {
      if (escaped) return whole.slice(1);
      const name = braced ?? bare;
      // A secret that CI does not have arrives as an empty variable.
      const filled = (Object.hasOwn(process.env, name) && process.env[name]) || fallback;
      if (filled === undefined) this.refuse(pair.value, missingVariable(name));
      return protect(filled ?? '');
    });
    return this.problems.length === before ? text : undefined;
  }

  /** The JSON that a value stands for. */
  json(key: string, value: Written): unknown {
    if (value.kind === 'nothing') return null;
    if (value.kind === 'list') return value.items.map((item) => this.json(key, item));
    if (value.kind === 'map') return Object.fromEntries(value.pairs.map((p) => [p.key, this.json(p.key, p.value)]));
    if (typeof value.value === 'string') return this.text({ key, line: value.line, value });
    const isJson = typeof value.value !== 'number' || Number.isFinite(value.value);
    return isJson ? value.value : this.refuse(value, `${key} is a number that JSON cannot carry.`);
  }
}

export function missingVariable(name: string): string {
  return `The environment variable ${name} is not set. Set it, or give a fallback as \${${name}:-value}.`;
}
