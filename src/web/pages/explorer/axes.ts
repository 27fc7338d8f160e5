// Which measures a link puts on the axes, or the nearest that the data has.
import type { Curves, Point } from '../../../core/dashboard/curves.ts';
import { type Measure, measured, measureOf, X_MEASURES, Y_MEASURES } from '../../../core/dashboard/measures.ts';
import type { View } from '../../dashboard/view.ts';

export interface Axes {
  x: Measure;
  y: Measure;
  /** What these curves can be drawn against. */
  offered: { x: Measure[]; y: Measure[] };
  /** What the link asked for in vain, in words. */
  missed: string[];
}

/** Agentic results turn on how many sessions share the cache. */
const LOAD: Measure = {
  ...{ key: 'concurrency', group: 'Load', title: 'Concurrency', unit: 'users', better: 'higher' },
  // At a rate it is only a cap.
  formula: (reading): number | undefined =>
    ((reading as Point).rate === null && (reading as Point).concurrency) || undefined,
};

/** All that llama-bench's prompt tests measure. */
const PROMPT: Measure = {
  ...{ key: 'prefill', group: 'More', title: 'Prompt processing of one request', unit: 'tok/s', better: 'higher' },
  formula: ({ figures }): number | undefined => figures.prefill_tok_s,
};

const ACROSS = [...X_MEASURES, LOAD];
const UP = [...Y_MEASURES, PROMPT];

/** Stands in for any price and power: a measure that lacks only those is offered, since the user can give them. */
const ANY_RATE = { usd_per_hour: 1, kw: 1, basis: null };

/** Where as many points have each. Agentic results are published at p90. */
const PREFERRED = ['median', 'p90', 'mean'];

function placeOf({ key }: Measure): number {
  const at = PREFERRED.findIndex((statistic) => key.startsWith(statistic));
  return at < 0 ? PREFERRED.length : at;
}

export function axesOf(view: View, { series, points }: Pick<Curves, 'series' | 'points'>): Axes {
  const byKey = new Map(series.map((one) => [one.key, one]));
  const has =
    (measure: Measure) =>
    (point: Point): boolean => {
      const own = byKey.get(point.series);
      return own !== undefined && measured(measure, point, ANY_RATE, own) !== undefined;
    };
  const present = (all: Measure[]): Measure[] => all.filter((measure) => points.some(has(measure)));
  const offered = { x: present(ACROSS), y: present(UP) };

  /** The statistic that the most points have. */
  function fullest(group: string | undefined): Measure | undefined {
    const counted = offered.x
      .filter((measure) => measure.group === group)
      .map((measure) => ({ measure, count: points.filter(has(measure)).length }));
    return counted.sort((a, b) => b.count - a.count || placeOf(a.measure) - placeOf(b.measure))[0]?.measure;
  }

  const asked = { x: measureOf(view.x?.toLowerCase(), ACROSS), y: measureOf(view.y?.toLowerCase(), UP) };
  const x =
    offered.x.find((one) => one === asked.x) ??
    fullest(asked.x?.group) ??
    fullest(offered.x[0]?.group) ??
    asked.x ??
    (ACROSS[0] as Measure);
  const y = offered.y.find((one) => one === asked.y) ?? offered.y[0] ?? asked.y ?? (Y_MEASURES[0] as Measure);
  const missed = (['x', 'y'] as const).flatMap((side) =>
    view[side] && asked[side] !== { x, y }[side] ? [`the measure “${asked[side]?.title ?? view[side]}”`] : [],
  );
  return { x, y, offered, missed };
}
