// An entry from the flags of `pitwall add KIND`.
import { type Command, Option } from 'commander';
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { defaultPrices } from '../../core/registry/cost.ts';
import { type Entry, type Kind, keySchema, patched, TIERS } from '../../core/registry/entries.ts';
import { checkEntry, entryWith, fromText, type Path, schemaAt } from '../../core/registry/fields.ts';
import { fold } from '../../core/registry/registry.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { collect } from '../options/job.ts';
import { fieldsOf } from './entry-fields.ts';

export type EntryFlags = Record<string, unknown> & { prices?: string; price?: string[] };

export function defineEntryFlags(command: Command, kind: Kind): void {
  for (const { path, flag, about } of fieldsOf(kind, 'any')) {
    if (flag === null) continue;
    const schema = schemaAt(kind, path);
    if (schema instanceof z.ZodArray) command.option(flag, `${about}; repeat for more`, collect);
    else command.option(flag, schema instanceof z.ZodEnum ? `${about}: ${schema.options.join(', ')}` : about);
    if (schema instanceof z.ZodBoolean) command.addOption(new Option(flag.replace('--', '--no-')).hideHelp());
  }
  if (kind !== 'gpu') return;
  command
    .option('--price <tier=usd>', `US dollars a GPU-hour in one of ${TIERS.join(', ')}; repeat for more`, collect)
    .option('--prices <set>', 'the set for --price and --kw; a new name starts one (default: the newest that ships)');
}

export function priceSetOf({ prices = defaultPrices(shippedRegistry()) }: EntryFlags): string {
  const fault = keySchema.safeParse(fold(prices)).error?.issues[0]?.message;
  if (fault) throw new PitwallError('usage', `--prices ${fault}, such as 2026-08 or our-lab.`);
  return fold(prices);
}

function partOf(kind: Kind, flag: string, path: Path, given: unknown): Entry {
  const result = checkEntry(kind, entryWith(path, typeof given === 'string' ? fromText(kind, path, given) : given));
  if ('entry' in result) return result.entry;
  throw new PitwallError('usage', `${flag} ${result.problem}.`);
}

function priceOf(written: string, set: string): Entry {
  const [, name = '', usd = ''] = /^([^=]*)=(.*)$/s.exec(written) ?? [];
  const tier = TIERS.find((known) => known === fold(name));
  if (tier) return partOf('gpu', `--price ${tier}`, ['prices', set, tier], usd);
  throw new PitwallError('usage', `--price is TIER=USD, such as hyperscaler=1.5. The tiers are ${TIERS.join(', ')}.`);
}

export function entryOfFlags(kind: Kind, flags: EntryFlags): Entry {
  const set = priceSetOf(flags);
  const parts = fieldsOf(kind, set).flatMap(({ path, flag }) => {
    const option = flag === null ? null : new Option(flag);
    const given = option && flags[option.attributeName()];
    return option && given !== undefined ? [partOf(kind, option.long as string, path, given)] : [];
  });
  const prices = (flags.price ?? []).map((written) => priceOf(written, set));
  return [...parts, ...prices].reduce<Entry>((whole, part) => patched(whole, part), {});
}
