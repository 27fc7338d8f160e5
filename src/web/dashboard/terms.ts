// The prices and powers that a link holds.
import type { Names } from '../../core/dashboard/names.ts';
import type { Terms } from '../../core/dashboard/rates.ts';
import { TIERS } from '../../core/registry/tiers.ts';
import { listed, listOf, oneOf, positive, type View } from './view.ts';

/** `h200:2.5,b200:4`. */
function figuresOf(text: string | undefined): Map<string, number> {
  const pairs = listOf(text).flatMap((pair): [string, number][] => {
    const at = pair.lastIndexOf(':');
    const value = positive(pair.slice(at + 1));
    return at > 0 && value ? [[pair.slice(0, at).replaceAll('%2C', ',').replaceAll('%25', '%'), value]] : [];
  });
  return new Map(pairs);
}

/** The list with one figure set, or without it. */
export function withFigure(
  figures: ReadonlyMap<string, number>,
  key: string,
  value: number | undefined,
): string | undefined {
  const pairs = [...new Map<string, number | undefined>(figures).set(key, value)].filter(([, one]) => one);
  return listed(pairs.map(([name, one]) => `${name.replaceAll('%', '%25').replaceAll(',', '%2C')}:${one}`));
}

export function termsOf({ prices, tier, price, power }: View, names: Names): Terms {
  return {
    prices: oneOf(prices, names.price_sets) ?? names.default_prices,
    tier: oneOf(tier, TIERS) ?? TIERS[0],
    usd: figuresOf(price),
    kw: figuresOf(power),
  };
}
