// What a link asks of a trend, or the nearest that is valid.
import { DEFAULT_THRESHOLD } from '../../../core/compare/comparison.ts';
import type { Catalog, Slice } from '../../../core/dashboard/curves.ts';
import { type Measure, measureOf } from '../../../core/dashboard/measures.ts';
import { TARGET_LIMITS, THRESHOLD_LIMITS, trendMeasures } from '../../../core/dashboard/trend/measures.ts';
import type { Trend } from '../../../core/dashboard/trend/trend.ts';
import { oneOf, type View } from '../../dashboard/view.ts';
import { amountIn, type Limits } from '../../fields/amount.ts';

export const TARGET: Limits = { ...TARGET_LIMITS, unit: 'tok/s per user', example: '50' };
export const THRESHOLD: Limits = { ...THRESHOLD_LIMITS, unit: 'percent', example: '5' };

export type Kind = 'sweep' | 'race';

export interface Asked {
  kind: Kind;
  by: Trend['by'];
  measure: Measure;
  target?: number;
  threshold: number;
}

export function askedOf(view: View, catalog: Catalog | undefined): Asked {
  const has = (kind: Kind): boolean => catalog?.slices.some((slice) => slice.kind === kind) ?? false;
  const kind = oneOf(view.kind, ['sweep', 'race']) ?? (has('race') && !has('sweep') ? 'race' : 'sweep');
  const measures = trendMeasures(kind);
  return {
    kind,
    by: oneOf(view.by, ['date', 'version']) ?? 'date',
    measure: measureOf(view.y, measures) ?? (measures[0] as Measure),
    target: kind === 'race' ? undefined : amountIn(view.target, TARGET),
    threshold: amountIn(view.threshold, THRESHOLD) ?? DEFAULT_THRESHOLD,
  };
}

/** The dated slice with the most results, and so most likely a history. Of races, the one that was last run. */
export function fullest(catalog: Catalog, kind: Kind): Slice | undefined {
  const sizeOf = ({ own, imported }: Slice): number => own + imported;
  const recency = (a: Slice, b: Slice): number =>
    kind === 'race' ? (b.latest ?? '').localeCompare(a.latest ?? '') : 0;
  return catalog.slices
    .filter((slice) => slice.kind === kind && slice.latest !== null)
    .sort((a, b) => recency(a, b) || sizeOf(b) - sizeOf(a))[0];
}
