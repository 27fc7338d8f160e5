// An entry's fields by their paths, such as `specs.memory_gb`, for flags, questions and files to fill in.
import { z } from 'zod';
import { toNumber, toTokens } from '../numbers.ts';
import { ENTRY_SCHEMAS, type Entry, type Kind } from './entries.ts';

export type Path = readonly string[];

/** Null where the kind has no such field. */
export function schemaAt(kind: Kind, path: Path): z.ZodType | null {
  let schema: z.ZodType = ENTRY_SCHEMAS[kind];
  for (const name of path) {
    if (schema instanceof z.ZodRecord) schema = schema.valueType as z.ZodType;
    else if (schema instanceof z.ZodObject && Object.hasOwn(schema.shape, name)) schema = schema.shape[name];
    else return null;
    if (schema instanceof z.ZodOptional) schema = schema.unwrap() as z.ZodType;
  }
  return schema;
}

const TRUTHS = new Map(Object.entries({ true: true, yes: true, false: false, no: false }));

/** What `text` means in that field. Text that it cannot hold is left as it is, for its schema to refuse. */
export function fromText(kind: Kind, path: Path, text: string): unknown {
  const schema = schemaAt(kind, path);
  const word = text.trim().toLowerCase();
  if (schema instanceof z.ZodEnum) return word;
  if (schema instanceof z.ZodBoolean) return TRUTHS.get(word) ?? text;
  if (!(schema instanceof z.ZodNumber)) return text;
  const number = kind === 'sequence' ? toTokens(word) : toNumber(word.replace(/^\$/, ''));
  return Number.isNaN(number) ? text : number;
}

export function valueAt(entry: Entry, path: Path): unknown {
  return path.reduce<unknown>((part, name) => (part as Record<string, unknown> | undefined)?.[name], entry);
}

/** An entry with that one field. */
export function entryWith(path: Path, value: unknown): Entry {
  return path.reduceRight((inner, name) => ({ [name]: inner }), value) as Entry;
}

/** Each field that holds a value or a list, by its dotted path. */
export function leavesOf(entry: object, before = ''): [string, unknown][] {
  return Object.entries(entry).flatMap(([name, value]): [string, unknown][] =>
    typeof value === 'object' && !Array.isArray(value)
      ? leavesOf(value, `${before}${name}.`)
      : [[before + name, value]],
  );
}

const WANTED: Record<string, string> = {
  number: 'a number, with a point for decimals and no unit',
  int: 'a whole number',
  boolean: 'true or false',
  string: 'text',
  array: 'a list',
};

function wording(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_type') return `must be ${WANTED[issue.expected] ?? 'a set of `field: value` lines'}`;
  if (issue.code === 'invalid_value') return `must be one of ${issue.values.join(', ')}`;
  if (issue.code === 'unrecognized_keys') return `has no field called ${issue.keys.join(' or ')}`;
  if (issue.code === 'invalid_key') return `is a name that ${issue.issues[0]?.message}`;
  if (issue.code === 'too_big') return `must be at most ${issue.maximum}${issue.origin === 'array' ? ' long' : ''}`;
  return issue.code === 'too_small' ? `must be at least ${issue.minimum}` : undefined;
}

export type Checked = { entry: Entry } | { path: Path; problem: string };

/** The entry as it is stored, or its first fault as the rest of a sentence: `must be above 0`. */
export function checkEntry(kind: Kind, entry: unknown): Checked {
  const { data, error } = ENTRY_SCHEMAS[kind].safeParse(entry, { error: wording });
  const issue = error?.issues[0];
  return issue ? { path: issue.path.map(String), problem: issue.message } : { entry: data as Entry };
}

/** Every fault, for a form to show beside its fields. */
export function faultsOf(kind: Kind, entry: unknown): { path: Path; problem: string }[] {
  const issues = ENTRY_SCHEMAS[kind].safeParse(entry, { error: wording }).error?.issues ?? [];
  return issues.map(({ path, message }) => ({ path: path.map(String), problem: message }));
}
