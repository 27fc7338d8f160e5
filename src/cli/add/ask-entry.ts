// The questions for what an entry lacks. They go to standard error, so that `--json` stays one document.
import { confirm, isCancel, log, select, text } from '@clack/prompts';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { CATEGORIES } from '../../core/registry/categories.ts';
import { defaultPrices } from '../../core/registry/cost.ts';
import { type Entry, type Kind, patched } from '../../core/registry/entries.ts';
import { checkEntry, entryWith, fromText, schemaAt, valueAt } from '../../core/registry/fields.ts';
import { lengthsOf } from '../../core/registry/registry.ts';
import { capitalized, oneLine } from '../../core/text.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { isInteractive } from '../terminal.ts';
import { type Field, fieldsOf } from './entry-fields.ts';

const output = process.stderr;

/** What is asked unless the caller says otherwise. */
const USUAL: Record<Kind, string[]> = {
  model: ['display_name', 'label', 'paths', 'category'],
  gpu: ['label', 'vendor', 'architecture', 'tdp_w', 'prices', 'specs', 'topology'],
  precision: ['label', 'shape', 'model_suffix'],
  sequence: ['isl', 'osl', 'label'],
  framework: ['label'],
};

/** Many questions that few can answer, so one comes before them. */
const GROUPS: Record<string, string> = {
  specs: 'Enter its memory and TFLOPS?',
  topology: 'Enter its links and network?',
};

export const canAsk = (): boolean => process.stdin.isTTY === true && isInteractive(output);

/** A prompt's answer. Ctrl-C and Escape end the command. */
export async function answered<T>(prompt: Promise<T>): Promise<Exclude<T, symbol>> {
  const answer = await prompt;
  if (isCancel(answer))
    throw new PitwallError('cancelled', 'Stopped at this question. Run the command again to go on.');
  return answer as Exclude<T, symbol>;
}

export const askWhether = (message: string, initialValue: boolean): Promise<boolean> =>
  answered(confirm({ message, initialValue, output }));

/** Undefined for a question that was passed over. */
async function ask(kind: Kind, { path, about }: Field): Promise<unknown> {
  const schema = schemaAt(kind, path);
  const message = capitalized(about);
  if (schema instanceof z.ZodBoolean) return (await askWhether(`${message}?`, false)) || undefined;
  const choices = schema instanceof z.ZodEnum ? schema.options : path[0] === 'category' && CATEGORIES;
  if (choices)
    return answered(select({ message, options: choices.map((value) => ({ value: String(value) })), output }));
  const read = (typed: string): unknown => (schema instanceof z.ZodArray ? [typed] : fromText(kind, path, typed));
  const isNeeded = path[0] === 'isl' || path[0] === 'osl';
  function validate(typed = ''): string | undefined {
    if (typed.trim() === '' && !isNeeded) return undefined;
    const result = checkEntry(kind, entryWith(path, read(typed)));
    return 'problem' in result ? `It ${result.problem}.` : undefined;
  }
  const typed = ((await answered(text({ message, validate, output }))) ?? '').trim();
  return typed === '' ? undefined : read(typed);
}

/**
 * The answers for what `entry` lacks. `fields` are the entry's own, such as `category`, `tdp_w`, `prices`
 * (with all-in power) and `specs`. Call it only when `canAsk()`.
 */
export async function askFor(
  kind: Kind,
  key: string,
  entry: Entry,
  fields: readonly string[] = USUAL[kind],
  prices = defaultPrices(shippedRegistry()),
): Promise<Entry> {
  const known = kind === 'sequence' ? { ...lengthsOf(key), ...entry } : entry;
  const missing = fieldsOf(kind, prices).filter(({ path }) => valueAt(known, path) === undefined);
  const groups = fields
    .map((name) => ({ name, questions: missing.filter(({ path }) => path[0] === name) }))
    .filter(({ questions }) => questions.length > 0);
  if (groups.length > 0) log.step(`The ${kind} ${oneLine(key)}. Leave empty what you don't know.`, { output });
  let answers: Entry = {};
  for (const { name, questions } of groups) {
    if (GROUPS[name] && !(await askWhether(GROUPS[name], false))) continue;
    for (const field of questions) {
      const value = await ask(kind, field);
      if (value !== undefined) answers = patched(answers, entryWith(field.path, value));
    }
  }
  return answers;
}

/** `entry` with those answers. */
export async function askMissing<K extends Kind>(
  kind: K,
  key: string,
  entry: Entry<K>,
  fields?: readonly string[],
): Promise<Entry<K>> {
  return patched<Entry>(entry, await askFor(kind, key, entry, fields)) as Entry<K>;
}
