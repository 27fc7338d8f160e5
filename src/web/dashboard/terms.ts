// The prices and powers that a link holds.
import type { Names } from '../../core/dashboard/names.ts';
import type { Terms } from '../../core/dashboard/rates.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { amountIn, type Limits } from '../fields/amount.ts';
import { listed, listOf, oneOf, type View } from './view.ts';

export const PRICE: Limits = { min: 0.0001, max: 10_000, unit: 'US dollars an hour', example: '2.50' };

/** Typed in watts, as a machine's own is. The least of them catches a figure in kilowatts. */
export const WATTS: Limits = { min: 5, max: 1_000_000, unit: 'watts', example: '1,400' };

const KILOWATTS: Limits = { ...WATTS, min: WATTS.min / 1000, max: WATTS.max / 1000 };

/** `h200:2.5,b200:4`. */
function figuresOf(text: string | undefined, limits: Limits): Map<string, number> {
  const pairs = listOf(text).flatMap((pair): [string, number][] => {
    const at = pair.lastIndexOf(':');
    const value = amountIn(pair.slice(at + 1), limits);
    return at > 0 && value ? [[pair.slice(0, at).replaceAll('%2C', ',').replaceAll('%25', '%'), value]] : [];
  });
  return new Map(pairs);
}

/** The list with these figures set, and without those that are undefined. */
export function withFigures(
  figures: ReadonlyMap<string, number>,
  changes: Iterable<readonly [string, number | undefined]>,
): string | undefined {
  const pairs = [...new Map([...figures, ...changes])].filter(([, one]) => one);
  return listed(pairs.map(([name, one]) => `${name.replaceAll('%', '%25').replaceAll(',', '%2C')}:${one}`));
}

export function termsOf({ prices, tier, price, power }: View, names: Names): Terms {
  return {
    prices: oneOf(prices, names.price_sets) ?? names.default_prices,
    tier: oneOf(tier, TIERS) ?? TIERS[0],
    usd: figuresOf(price, PRICE),
    kw: figuresOf(power, KILOWATTS),
  };
}
