import { clampChroma, formatHex, modeOklch, modeRgb, useMode as registerMode } from 'culori/fn';

export type Theme = 'light' | 'dark';

registerMode(modeRgb);
registerMode(modeOklch);

/** The middle of each vendor's OKLCH hue zone. */
const ZONES = [
  { names: /nvidia|geforce|\brtx\b|\b(g?[bh][123]00|gb10|a100|l40s?)\b/, hue: 148 },
  { names: /\bamd\b|radeon|ryzen|epyc|\bmi\d{3}/, hue: 20 },
  { names: /intel|xeon/, hue: 240 },
  { names: /apple/, hue: 315 },
];
const OTHER_VENDOR_HUE = 80;
const UNKNOWN_HARDWARE_HUE = 195;

/** Steps within a zone, for series that share their hardware. */
const shadesIn = (theme: Theme): { lightness: number; hue: number }[] => [
  { lightness: 0, hue: 0 },
  { lightness: 0.15, hue: 20 },
  { lightness: -0.14, hue: -22 },
  { lightness: 0.15, hue: -24 },
  { lightness: -0.12, hue: 22 },
  // Away from the background, where there is room for one more.
  { lightness: theme === 'dark' ? 0.27 : -0.29, hue: 0 },
];

/** The same for a name on every page and every visit. */
export function stableIndex(name: string, count: number): number {
  return [...name].reduce((hash, letter) => (hash * 31 + letter.charCodeAt(0)) >>> 0, 0) % count;
}

/** Null for a vendor that has no zone of its own here. */
export const knownZoneOf = (name: string): number | null => ZONES.find(({ names }) => names.test(name))?.hue ?? null;

export function zoneOf(hardware: string | null): number {
  if (hardware === null) return UNKNOWN_HARDWARE_HUE;
  return knownZoneOf(hardware) ?? OTHER_VENDOR_HUE;
}

export function shadeOf(hue: number, step: number, theme: Theme): string {
  const shades = shadesIn(theme);
  const shade = shades[step % shades.length] as (typeof shades)[number];
  const l = (theme === 'dark' ? 0.68 : 0.58) + shade.lightness;
  return hexOf(l, 0.15, hue + shade.hue);
}

export const hexOf = (l: number, c: number, h: number): string =>
  formatHex(clampChroma({ mode: 'oklch', l, c, h }, 'oklch'));

/** A colour for each series. The first in a vendor's zone has its hardware's own colour; the rest are shades. */
export function seriesColors(hardware: readonly (string | null)[], theme: Theme): string[] {
  const names = hardware.map((name) => name?.toLowerCase() ?? null);
  const zones = names.map(zoneOf);
  return names.map((name, index) => {
    const earlier = zones.slice(0, index).filter((zone) => zone === zones[index]).length;
    return shadeOf(zoneOf(name) + stableIndex(name ?? '', 17) - 8, earlier, theme);
  });
}

/** The first three shades differ most, so the others are given out only when those are taken. */
const TIER = 3;

/**
 * Each machine's colour by its id, in its vendor's zone. The id picks the shade, so it holds whatever the order and
 * whoever else is there, unless another machine has that shade first.
 */
export function machineColors(machines: readonly { id: string; vendor: string }[], theme: Theme): Map<string, string> {
  const count = shadesIn(theme).length;
  const taken = new Map<number, Set<number>>();
  const entries = machines
    .toSorted((a, b) => (a.id < b.id ? -1 : 1))
    .map(({ id, vendor }): [string, string] => {
      const zone = zoneOf(vendor);
      const used = taken.get(zone) ?? new Set();
      if (used.size === count) used.clear();
      const tier = used.size - (used.size % TIER);
      let shade = tier + stableIndex(id, TIER);
      while (used.has(shade)) shade = tier + ((shade + 1) % TIER);
      taken.set(zone, used.add(shade));
      return [id, shadeOf(zone, shade, theme)];
    });
  return new Map(entries);
}
