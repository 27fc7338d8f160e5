// One price set, across the GPUs that have a place in it.
import type { ListedEntry } from '../../../../core/data/registry.ts';
import type { Entry } from '../../../../core/registry/entries.ts';

export const FIGURES = [
  { name: 'hyperscaler', title: 'Hyperscaler', unit: '$/hour' },
  { name: 'neocloud', title: 'Neocloud', unit: '$/hour' },
  { name: 'rental', title: 'Rental', unit: '$/hour' },
  { name: 'kw', title: 'Power', unit: 'kW, all-in' },
] as const;

export type Figure = (typeof FIGURES)[number]['name'];
export type Price = Partial<Record<Figure, number>>;

export interface PriceRow {
  key: string;
  label: string;
  hasResults: boolean;
  price: Price;
  shipped: Price;
}

function priceIn(entry: Entry | null, set: string): Price {
  const { prices = {} } = (entry ?? {}) as Entry<'gpu'>;
  return (Object.hasOwn(prices, set) && prices[set]) || {};
}

/** Every GPU, priced or not. */
export function rowsOf(entries: ListedEntry[], set: string): PriceRow[] {
  return entries
    .filter(({ kind }) => kind === 'gpu')
    .map(({ key, entry, shipped, results }) => ({
      key,
      label: entry.label ?? key,
      hasResults: results > 0,
      price: priceIn(entry, set),
      shipped: priceIn(shipped, set),
    }));
}

export const hasAny = (price: Price): boolean => Object.keys(price).length > 0;

export const isChanged = ({ price, shipped }: PriceRow): boolean =>
  FIGURES.some(({ name }) => price[name] !== shipped[name]);
