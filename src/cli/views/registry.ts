import { formatCount, formatNumber, plural } from '../../core/format.ts';
import type { Outcome } from '../../core/registry/change.ts';
import type { Entry, Kind } from '../../core/registry/entries.ts';
import { namesOf } from '../../core/registry/registry.ts';
import { capitalized, listSome, oneLine } from '../../core/text.ts';
import type { UnknownName } from '../../services/propose/unknown.ts';
import type { Applied } from '../../services/registry.ts';
import { type Column, figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';

/** An entry of any kind, as `registry list` prints it. */
export type Listed = { kind: Kind; key: string; origin: 'shipped' | 'changed' | 'own' } & Omit<
  Entry<'model'>,
  'architecture'
> &
  Omit<Entry<'gpu'>, 'architecture'> &
  Entry<'precision'> &
  Entry<'sequence'>;

const some = (value: number | undefined, format: (value: number) => string = String): string =>
  value === undefined ? '' : format(value);

/** Each kind fills only some of them, and `table` leaves out the rest. */
const columnsFor = (kind: Kind, prices: string): Column<Listed>[] => [
  text(kind === 'gpu' ? 'GPU' : capitalized(kind), ({ key }) => key),
  text('Label', ({ label }) => label ?? ''),
  text('Category', ({ category }) => category ?? ''),
  text('Vendor', ({ vendor }) => vendor ?? ''),
  figure('GB', ({ specs }) => some(specs?.memory_gb)),
  figure('GB/s', ({ specs }) => some(specs?.bandwidth_gb_s, formatCount)),
  figure('TDP W', ({ tdp_w }) => some(tdp_w, formatCount)),
  figure('kW', (entry) => some(entry.prices?.[prices]?.kw)),
  figure('Hyperscaler', (entry) => some(entry.prices?.[prices]?.hyperscaler, formatNumber)),
  figure('Neocloud', (entry) => some(entry.prices?.[prices]?.neocloud, formatNumber)),
  figure('Rental', (entry) => some(entry.prices?.[prices]?.rental, formatNumber)),
  text('Marker', ({ shape }) => shape ?? ''),
  figure('In', ({ isl }) => some(isl, formatCount)),
  figure('Out', ({ osl }) => some(osl, formatCount)),
  text('Yours', ({ origin }) => ({ shipped: '', changed: 'in part', own: 'yes' })[origin]),
  text('Other names', (entry) => listSome(namesOf(entry.key, entry).slice(1), 1)),
];

export function entryTable(kind: Kind, entries: readonly Listed[], prices: string): string[] {
  const footer = `All-in kW and US dollars a GPU-hour are those of the price set ${prices}.`;
  return [...table(columnsFor(kind, prices), entries), ...(kind === 'gpu' ? [paint('dim', footer)] : [])];
}

export function unknownReport(names: readonly UnknownName[]): string[] {
  const columns: Column<UnknownName>[] = [
    text('Kind', ({ kind }) => kind),
    text('Name', ({ name }) => name),
    text('Prefix', ({ prefix }) => prefix ?? ''),
    figure('Results', ({ results }) => formatCount(results)),
  ];
  const commands = [...new Set(names.flatMap(({ command }) => command ?? []))];
  return [
    ...table(columns, names),
    '',
    ...(commands.length > 0
      ? ["These commands add them. Where one is a new name of a known entry, give that entry's key."]
      : []),
    // Never wrapped, so that each can be pasted.
    ...commands.map((command) => `  ${paint('cyan', oneLine(command, 1500))}`),
    ...(names.some(({ command }) => command === null)
      ? [
          'A mount point with no prefix may hold any model, so it has no command. Nor has any name past the first 1,000.',
        ]
      : []),
  ];
}

function outcomeLines({ kind, key, action, changed }: Outcome, dryRun: boolean): string[] {
  if (action === 'unchanged') return [`The ${kind} ${key} already has all of that.`];
  const verb = { added: ['Added', 'Would add'], changed: ['Changed', 'Would change'] }[action][Number(dryRun)];
  const fields = Object.entries(changed).map(([path, value]) => `${path}: ${[value].flat().join(', ')}`);
  return [`${verb} the ${kind} ${key}.`, ...fields.map((field) => `  ${oneLine(field)}`)];
}

/** What changed, and then what that did for the stored results. */
export function appliedReport({ entries, removed, resolved }: Applied, dryRun: boolean): string[] {
  const changed = entries.filter(({ action }) => action !== 'unchanged');
  const resolves = dryRun ? 'would resolve' : `now resolve${resolved === 1 ? 's' : ''}`;
  const effects = [
    resolved > 0 && `${plural(resolved, 'stored result')} ${resolves}.`,
    dryRun && 'Nothing was written.',
  ];
  const effect = effects.filter(Boolean).join(' ');
  const same = entries.length - changed.length;
  return [
    ...(entries.length === 1 ? entries : changed).flatMap((outcome) => outcomeLines(outcome, dryRun)),
    ...removed.map(({ kind, key }) => `${dryRun ? 'Would remove' : 'Removed'} your ${kind} ${key}.`),
    ...(entries.length > 1 && same > 0 ? [`Unchanged: ${formatCount(same)} of ${formatCount(entries.length)}.`] : []),
    ...(effect ? [paint('bold', effect)] : []),
  ];
}
