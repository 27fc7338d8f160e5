// Everything that a link puts on a chart: one model and workload, and any of the user's own series beside them.
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Catalog, Curves, Series } from '../../core/dashboard/curves.ts';
import { joined, narrowed } from '../../core/dashboard/editions.ts';
import { type Names, UNKNOWN } from '../../core/dashboard/names.ts';
import type { Terms } from '../../core/dashboard/rates.ts';
import { type Choice, choose } from './choice.ts';
import { type CurvesAsk, useCatalog, useCurves, useNames } from './data.ts';
import { termsOf } from './terms.ts';
import { listOf, type View } from './view.ts';

export interface Field {
  names: Names;
  catalog: Catalog;
  terms: Terms;
  choice: Choice;
  /** The chosen precisions of the slice, and the user's series that `mine` names. */
  curves: Curves;
  /** The user's series that are outside the choice, whether or not `mine` names them. */
  others: Series[];
  /** `curves` is still of the choice before. */
  isStale: boolean;
}

export type FieldState =
  | { status: 'waiting'; query: UseQueryResult }
  | { status: 'empty'; names: Names; catalog: Catalog }
  | ({ status: 'ready' } & Field);

const NONE: Curves = { series: [], points: [], runs: [] };

/** `date` and `run` reach only the slice: the user's other series stay at their newest. */
export function useField(
  view: View,
  { kind = 'sweep', ...span }: Pick<CurvesAsk, 'kind' | 'date' | 'run' | 'pool'> = {},
): FieldState {
  const [namesQuery, catalogQuery] = [useNames(), useCatalog()];
  const [names, catalog] = [namesQuery.data, catalogQuery.data];
  const { model, seq, prec, mine, prices, tier, price, power } = view;
  const choice = useMemo(
    () => (names && catalog ? choose({ model, seq, prec }, catalog, names, kind) : null),
    [model, seq, prec, catalog, names, kind],
  );
  const terms = useMemo(
    () => names && termsOf({ prices, tier, price, power }, names),
    [prices, tier, price, power, names],
  );

  // Every precision is fetched, so that a change of precision waits for nothing.
  const slice = useCurves(choice && { kind, model: choice.slice.model, workload: choice.slice.workload, ...span });
  const hasOwn = catalog?.slices.some((one) => one.kind === kind && one.own > 0);
  const own = useCurves(hasOwn ? { kind, own: true, pool: span.pool } : null);

  const fresh = useMemo(() => {
    if (!choice || !slice.data) return null;
    const isChosen = ({ model, workload, precision }: Series): boolean =>
      model === choice.slice.model &&
      workload === choice.slice.workload &&
      choice.precisions.includes(precision ?? UNKNOWN);
    const only = (curves: Curves, series: Series[]): Curves => {
      const keys = new Set(series.map(({ key }) => key));
      return narrowed(
        curves,
        curves.points.filter((point) => keys.has(point.series)),
      );
    };
    const others = (own.data ?? NONE).series.filter((series) => !isChosen(series));
    const added = only(
      own.data ?? NONE,
      others.filter(({ key }) => listOf(mine).includes(key)),
    );
    return { others, curves: joined([only(slice.data, slice.data.series.filter(isChosen)), added]) };
  }, [choice, slice.data, own.data, mine]);
  const shown = useLast(slice.isPlaceholderData ? null : fresh);

  if (!names || !terms) return { status: 'waiting', query: namesQuery };
  if (!catalog) return { status: 'waiting', query: catalogQuery };
  if (!choice) return { status: 'empty', names, catalog };
  if (!shown || (slice.error && !slice.data)) return { status: 'waiting', query: slice };
  return { status: 'ready', names, catalog, terms, choice, ...shown, isStale: slice.isPlaceholderData };
}

/** The latest value that was not null. */
function useLast<T>(value: T | null): T | null {
  const [last, setLast] = useState(value);
  if (value !== null && value !== last) setLast(value);
  return value ?? last;
}
