// How a series is drawn: hardware is the colour, precision the marker, and a dash tells apart what is left.

import { hexOf, knownZoneOf, shadeOf, stableIndex, type Theme, zoneOf } from '../colors.ts';
import type { Entry } from '../registry/entries.ts';
import { dashesOf } from '../strokes.ts';
import type { Series } from './curves.ts';
import { entryOf, type Names, UNKNOWN } from './names.ts';

export type Shape = NonNullable<Entry<'precision'>['shape']>;

export interface Look {
  color: string;
  shape: Shape;
  /** In pixels; empty for a solid line. */
  dashes: number[];
}

/** In a box from 0 to 12. */
export const SHAPE_PATHS: Record<Shape, string> = {
  circle: 'M6 0a6 6 0 1 0 0 12a6 6 0 1 0 0-12z',
  square: 'M1 1h10v10H1z',
  triangle: 'M6 0l6 12H0z',
  diamond: 'M6 0l6 6l-6 6l-6-6z',
  star: 'M6 0l1.8 4l4.2.5l-3.1 3l.8 4.5L6 9.8L2.3 12l.8-4.5L0 4.5l4.2-.5z',
  cross: 'M4 0h4v4h4v4H8v4H4V8H0V4h4z',
  pin: 'M0 0h12L6 12z',
  arrow: 'M0 0l12 6l-12 6l3-6z',
};

const BUILT_IN: Partial<Record<Shape, string>> = {
  circle: 'circle',
  square: 'rect',
  triangle: 'triangle',
  diamond: 'diamond',
};

/** For ECharts. */
export const symbolOf = (shape: Shape): string => BUILT_IN[shape] ?? `path://${SHAPE_PATHS[shape]}`;

/** The four that published results use are left to them. */
const SPARE_SHAPES: Shape[] = ['cross', 'star', 'pin', 'arrow'];

/** The registry's. A precision that has none there takes a spare one, always the same. */
export function shapeOf(precision: string | null, names: Names): Shape {
  return (
    entryOf(names, 'precision', precision)?.shape ??
    (SPARE_SHAPES[stableIndex(precision ?? UNKNOWN, SPARE_SHAPES.length)] as Shape)
  );
}

/** Between the known vendors' zones, those least like a green or a red first. */
const SPARE_HUES = [80, 278, 50, 195, 348, 114];

const vendorOf = ({ vendor }: Entry<'gpu'>): string | undefined => vendor?.toLowerCase();

/** Vendors with no zone take the spare hues in the registry's order, in which the user's come last. */
function hueOf(vendor: string, names: Names): number {
  const all = Object.values(names.entries.gpu).flatMap((entry) => vendorOf(entry) ?? []);
  const others = [...new Set(all)].filter((one) => knownZoneOf(one) === null);
  return knownZoneOf(vendor) ?? (SPARE_HUES[others.indexOf(vendor) % SPARE_HUES.length] as number);
}

/**
 * One for each GPU of a vendor that has published results, and none that a machine has. Each is how far its lightness
 * is from the panel's, its turn within the zone, and its chroma.
 */
const SHADES = [
  [0.28, 6, 0.22],
  [0, 26, 0.21],
  [0.9, -26, 0.21],
  [0, -13, 0.21],
  [0.9, 26, 0.21],
  [0.42, -21, 0.21],
  [0.05, -26, 0.09],
  [0.42, 30, 0.21],
] as const;

function gpuShade(hue: number, step: number, theme: Theme): string {
  const [depth, turn, chroma] = SHADES[step % SHADES.length] as (typeof SHADES)[number];
  // At full chroma a light green glares.
  if (theme === 'dark') return hexOf(0.66 + 0.27 * depth, chroma * (1 - 0.35 * depth), hue + turn);
  return hexOf(0.63 - 0.28 * depth, chroma, hue + turn);
}

/** The one colour that a GPU has on every page. Its place among its vendor's picks the shade, so neighbours differ. */
export function hardwareColor(hardware: string | null, names: Names, theme: Theme): string {
  const entry = entryOf(names, 'gpu', hardware);
  const vendor = entry && vendorOf(entry);
  if (!vendor) return shadeOf(zoneOf(hardware), stableIndex(hardware ?? '', 3), theme);
  const kin = Object.values(names.entries.gpu).filter((other) => vendorOf(other) === vendor);
  return gpuShade(hueOf(vendor, names), kin.indexOf(entry), theme);
}

/** Hues as far apart as they can be, whatever the vendor. */
export const contrasting = (at: number, theme: Theme): string => shadeOf(25 + at * 137.5, at % 2 ? 2 : 0, theme);

interface Context {
  names: Names;
  theme: Theme;
  /** By machine id. */
  machines: ReadonlyMap<string, string>;
}

/** By key. Hand it every series that a chart may show, so that hiding one changes no other. */
export function looksOf(all: readonly Series[], { names, theme, machines }: Context): Map<string, Look> {
  return new Map(
    all.map((series, at) => {
      const color = machines.get(series.machine_id ?? '') ?? hardwareColor(series.hardware, names, theme);
      return [series.key, { color, shape: shapeOf(series.precision, names), dashes: dashesOf(at) }];
    }),
  );
}

const WORDS = new Intl.Collator('en', { numeric: true });

/** The user's first, then in the registry's order of hardware. */
export function inOrder(all: readonly Series[], names: Names): Series[] {
  const places = new Map(Object.keys(names.entries.gpu).map((key, at) => [key, at]));
  const placeOf = ({ hardware }: Series): number => places.get(hardware ?? '') ?? places.size;
  const sortOf = ({ hardware }: Series): number => entryOf(names, 'gpu', hardware)?.sort ?? Number.MAX_SAFE_INTEGER;
  const restOf = (one: Series): string =>
    [one.machine, one.hardware, one.framework, one.spec_method, one.precision, one.conditions, one.key].join(' ');
  return all.toSorted(
    (a, b) =>
      Number(a.origin === 'imported') - Number(b.origin === 'imported') ||
      sortOf(a) - sortOf(b) ||
      placeOf(a) - placeOf(b) ||
      WORDS.compare(restOf(a), restOf(b)),
  );
}
