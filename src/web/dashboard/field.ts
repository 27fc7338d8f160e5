// Everything that a link puts on a chart: one model and workload, and any of the user's own series beside them.
import type { UseQueryResult } from '@tanstack/react-query';
import { useMemo, useState } from 'react';
import type { Catalog, Curves, Series } from '../../core/dashboard/curves.ts';
import { joined, only } from '../../core/dashboard/editions.ts';
import { type Names, UNKNOWN } from '../../core/dashboard/names.ts';
import type { Terms } from '../../core/dashboard/rates.ts';
import { type Choice, choose, widened } from './choice.ts';
import { type CurvesAsk, useCatalog, useCurves, useNames } from './data.ts';
import { termsOf } from './terms.ts';
import { listOf, type View } from './view.ts';

export interface Field {
  names: Names;
  catalog: Catalog;
  terms: Terms;
  choice: Choice;
  /** The chosen precisions of the slice, and the user's series that `mine` names, with any overlay's. */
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

/** An overlay adds to what can be chosen, and is what opens when the link asks for nothing. */
export function useChoice(
  { model, seq, prec }: View,
  kind = 'sweep',
  overlay: Curves | null = null,
): { catalog?: Catalog; choice: Choice | null } {
  const [names, stored] = [useNames().data, useCatalog().data];
  const catalog = useMemo(() => (stored && overlay ? widened(stored, overlay) : stored), [stored, overlay]);
  const choice = useMemo(() => {
    if (!names || !catalog) return null;
    const series = overlay?.series.filter((one) => one.kind === kind) ?? [];
    const latest_sweep = series.length > 0 ? { run_id: '', series } : catalog.latest_sweep;
    return choose({ model, seq, prec }, { ...catalog, latest_sweep }, names, kind);
  }, [model, seq, prec, catalog, names, kind, overlay]);
  return { catalog, choice };
}

/** `date` and `run` reach only the slice: the user's other series stay at their newest, and an overlay as it is. */
export function useField(
  view: View,
  { kind = 'sweep', ...span }: Pick<CurvesAsk, 'kind' | 'date' | 'run' | 'pool'> = {},
  overlay: Curves | null = null,
): FieldState {
  const [namesQuery, catalogQuery] = [useNames(), useCatalog()];
  const names = namesQuery.data;
  const { mine, prices, tier, price, power } = view;
  const { catalog, choice } = useChoice(view, kind, overlay);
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
    const isChosen = (series: Series): boolean =>
      series.kind === choice.slice.kind &&
      series.model === choice.slice.model &&
      series.workload === choice.slice.workload &&
      choice.precisions.includes(series.precision ?? UNKNOWN);
    const others = (own.data ?? NONE).series.filter((series) => !isChosen(series));
    const added = only(
      own.data ?? NONE,
      others.filter(({ key }) => listOf(mine).includes(key)),
    );
    const chosen = [slice.data, overlay ?? NONE].map((curves) => only(curves, curves.series.filter(isChosen)));
    // A run may be both stored and overlaid, and what is stored says more of it.
    return { others, curves: joined([...chosen.reverse(), added]) };
  }, [choice, slice.data, own.data, mine, overlay]);
  const shown = useLast(slice.isPlaceholderData ? null : fresh);

  const yours = hasOwn ? own.data : NONE;
  const told = useMemo(() => {
    const lost = listOf(mine).filter((key) => yours?.series.every((series) => series.key !== key)).length;
    return choice && lost > 0 ? { ...choice, missed: [...choice.missed, `${lost} of your series`] } : choice;
  }, [choice, mine, yours]);

  if (!names || !terms) return { status: 'waiting', query: namesQuery };
  if (!catalog) return { status: 'waiting', query: catalogQuery };
  if (!told) return { status: 'empty', names, catalog };
  if (!shown || (slice.error && !slice.data)) return { status: 'waiting', query: slice };
  return { status: 'ready', names, catalog, terms, choice: told, ...shown, isStale: slice.isPlaceholderData };
}

/** The latest value that was not null. */
function useLast<T>(value: T | null): T | null {
  const [last, setLast] = useState(value);
  if (value !== null && value !== last) setLast(value);
  return value ?? last;
}
