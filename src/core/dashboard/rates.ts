// What an hour of a series' hardware costs and draws, by a price set, by what its machine cost, or as the user says.
import type { Tier } from '../registry/tiers.ts';
import type { Figures, Series } from './curves.ts';
import { entryOf, type Names } from './names.ts';

export interface Terms {
  prices: string;
  tier: Tier;
  /** The user's own US dollars an hour, by `price_key`. */
  usd: ReadonlyMap<string, number>;
  /** The user's own all-in kilowatts, likewise. */
  kw: ReadonlyMap<string, number>;
}

/** For each GPU or machine, as the series counts. What is unknown is absent. */
export interface Rate {
  usd_per_hour?: number;
  kw?: number;
  /** Where the price is from. */
  basis: Tier | 'owned' | 'entered' | null;
}

export function rateOf(series: Series, figures: Figures, terms: Terms, names: Names): Rate {
  const sets = series.is_listed ? entryOf(names, 'gpu', series.hardware)?.prices : undefined;
  const listed = sets && Object.hasOwn(sets, terms.prices) ? sets[terms.prices] : undefined;
  const kw = terms.kw.get(series.price_key) ?? figures.own_kw ?? listed?.kw;
  const offers = [
    ['entered', terms.usd.get(series.price_key)],
    ['owned', figures.own_usd_per_hour],
    [terms.tier, listed?.[terms.tier]],
  ] as const;
  const [basis = null, usd_per_hour] = offers.find(([, price]) => price) ?? [];
  return { usd_per_hour, kw, basis };
}

export const TIER_WORDS: Record<Tier, { label: string; meaning: string }> = {
  hyperscaler: { label: 'Owned, hyperscaler', meaning: 'the cost of ownership at a hyperscaler' },
  neocloud: { label: 'Owned, neocloud', meaning: 'the cost of ownership at a neocloud' },
  rental: { label: 'Rented, 3 years', meaning: 'rental on a three-year contract' },
};

/** A share as `62.5%`. */
export const percent = (share: number): string =>
  `${(100 * share).toLocaleString('en-US', { maximumSignificantDigits: 4 })}%`;

/** For under a chart of costs. */
export function termsInWords({ prices, tier }: Terms, utilization = 1): string {
  const { meaning } = TIER_WORDS[tier];
  return `Listed prices are estimates from the set ${prices}: ${meaning}, at ${percent(utilization)} utilisation.`;
}
