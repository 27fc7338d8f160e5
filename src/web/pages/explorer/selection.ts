// Which series are drawn: the few that a view opens on, or those that its link names.
import { frontierOf } from '../../../core/dashboard/along.ts';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { isFromTool, isPublished } from '../../../core/dashboard/differences.ts';
import { entryOf, type Names, UNKNOWN } from '../../../core/dashboard/names.ts';
import { groupBy } from '../../../core/lists.ts';
import { listOf, type View } from '../../dashboard/view.ts';

const FEW = 5;
const LEAST_PUBLISHED = 3;

/** The area under a series' frontier of interactivity and throughput. It ignores the axes, so they change no choice. */
function meritOf(points: readonly Point[]): number {
  const placed = points.flatMap(({ figures }) => {
    const x = figures.median_intvty ?? figures.p90_intvty ?? figures.mean_intvty;
    const y = figures.tput_total ?? figures.tput_output;
    return x && y ? [{ x, y }] : [];
  });
  const steps = frontierOf(placed, 'higher', 'higher');
  const area = steps.reduce((sum, { x, y }, at) => sum + (x - (steps[at - 1]?.x ?? 0)) * y, 0);
  // One or two points make a poor curve, however high they are.
  return area * Math.min(1, steps.length / 3) ** 2;
}

/** Those that have points, the best first. */
export function ranked(series: readonly Series[], points: readonly Point[]): Series[] {
  const merits = new Map([...groupBy(points, (point) => point.series)].map(([key, some]) => [key, meritOf(some)]));
  const merit = ({ key }: Series): number => merits.get(key) ?? 0;
  return series.filter(({ key }) => merits.has(key)).sort((a, b) => merit(b) - merit(a) || a.key.localeCompare(b.key));
}

export const firstOfEach = (series: readonly Series[], keyOf: (one: Series) => string | null): Series[] =>
  [...groupBy(series, (one) => keyOf(one) ?? '').values()].map(([first]) => first as Series);

export const vendorOf = ({ hardware }: Series, names: Names): string | null =>
  entryOf(names, 'gpu', hardware)?.vendor ?? null;

const precisionOf = ({ precision }: Series): string => precision ?? UNKNOWN;

/** Of ranked series, the best of each GPU, taking the vendors in turn. */
function spanning(best: readonly Series[], names: Names, count: number): Series[] {
  const leaders = firstOfEach(best, ({ hardware }) => hardware);
  const turns = [...groupBy(leaders, (one) => vendorOf(one, names) ?? '').values()].flatMap((ofVendor) =>
    ofVendor.map((series, turn) => ({ series, turn })),
  );
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, count)
    .map(({ series }) => series);
}

export interface Pool {
  /** All of the choice, whether or not a filter has left them any point. */
  series: readonly Series[];
  /** Those with points, the best first. */
  best: readonly Series[];
  /** The keys of the user's latest sweep. */
  latest: readonly string[];
  names: Names;
}

/** As InferenceX's links name a configuration. */
const configOf = ({ hardware, framework, spec_method }: Series): string =>
  [hardware, framework, spec_method].filter(Boolean).join('_');

function usualOf({ best, latest, names }: Pool): Series[] {
  // Another tool's series is the user's, and is not to be crowded out by published ones.
  const brought = best.some(isPublished) ? best.filter(isFromTool) : [];
  const own = [...best.filter(({ origin }) => origin === 'own'), ...brought];
  const newest = own.filter(({ key }) => latest.includes(key));
  const yours = [...new Set([...newest, ...own])].slice(0, Math.max(FEW, newest.length));
  const imported = best.filter((series) => series.origin === 'imported' && !brought.includes(series));
  const overlaid = best.filter(({ origin }) => origin === 'overlay');
  // An overlay is mostly a new run of something stored, to be held against that.
  const twins = imported.filter((one) =>
    overlaid.some((other) => configOf(other) === configOf(one) && other.precision === one.precision),
  );
  if (twins.length > 0) return [...yours, ...twins.slice(0, FEW)];
  if (best.length <= FEW) return [...yours, ...imported];
  const published = groupBy(imported, precisionOf);
  const room = Math.max(LEAST_PUBLISHED, FEW - yours.length - overlaid.length);
  const each = Math.max(2, Math.ceil(room / published.size));
  return [...yours, ...[...published.values()].flatMap((some) => spanning(some, names, each))];
}

/** What was put on the chart on purpose stays there until it is taken off. */
const isAdded = ({ key, origin }: Series, { mine }: View): boolean =>
  origin === 'overlay' || listOf(mine).includes(key);

/**
 * `series` lists keys, GPUs (`h200`), configurations (`b200_trt_mtp`), precisions (for the best few of each), or
 * `all` or `none`. `-KEY` takes one off.
 */
export function selectionOf(view: View, pool: Pool): { keys: Set<string>; missed: string[] } {
  const words = listOf(view.series?.toLowerCase());
  const asked = words.filter((word) => !word.startsWith('-'));
  const usual = usualOf(pool);
  const meant = (word: string): Series[] => [
    ...pool.series.filter((one) => ['all', one.key, one.hardware, configOf(one)].includes(word)),
    ...usual.filter((one) => precisionOf(one) === word),
  ];
  const named = asked.flatMap(meant);
  const chosen = named.length > 0 || asked.includes('none') ? named : usual;
  const keys = [...chosen, ...pool.series.filter((one) => isAdded(one, view))].map(({ key }) => key);
  const lost = asked.filter((word) => word !== 'none' && word !== 'all' && meant(word).length === 0).length;
  return {
    keys: new Set(keys.filter((key) => !words.includes(`-${key}`))),
    missed: lost > 0 ? [`${lost} of its series`] : [],
  };
}

/** The `series` of a link that shows just these. */
export function spelled(keys: ReadonlySet<string>, series: readonly Series[], view: View): string {
  const hidden = series.filter(({ key }) => !keys.has(key));
  const off = (some: Series[]): string[] => some.map(({ key }) => `-${key}`);
  if (view.series?.startsWith('all') && hidden.length < keys.size) return ['all', ...off(hidden)].join(',');
  const shown = series.filter((one) => keys.has(one.key) && !isAdded(one, view)).map(({ key }) => key);
  return [...(shown.length > 0 ? shown : ['none']), ...off(hidden.filter((one) => isAdded(one, view)))].join(',');
}

/** Keeps the curves that were picked by hand, and gives each precision that joins them its best few. */
export function afterPrecisions(view: View, shown: readonly Series[], before: string[], after: string[]): View {
  if (!view.series || view.series.startsWith('all')) return { series: view.series && 'all' };
  const kept = shown.filter((one) => after.includes(precisionOf(one)) && !isAdded(one, view)).map(({ key }) => key);
  return { series: [...kept, ...after.filter((one) => !before.includes(one))].join(',') || undefined };
}
