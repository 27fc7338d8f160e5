// Overrides that were written in a file, laid under those that were made with the machine in sight.
import type { Machine } from '../machine.ts';
import { cardOf, type Overrides } from '../overrides.ts';
import type { Declared } from './member.ts';

/** A later declaration wins over an earlier one, and `overrides` over all. */
export function withDeclared(detected: Machine, overrides: Overrides, declarations: readonly Declared[]): Overrides {
  const fields = Object.assign({}, ...declarations.map((one) => one.fields), overrides.fields);
  const gpu = Object.assign({}, ...declarations.map((one) => one.gpu));
  const [first] = detected.gpus ?? [];
  if (Object.keys(gpu).length === 0 || overrides.gpus.length > 0) return { ...overrides, fields };
  return { fields, gpus: [{ card: first ? cardOf(first, detected.gpus ?? []) : null, hidden: false, fields: gpu }] };
}
