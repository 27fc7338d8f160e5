import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import type { Curves, Series } from '../../../core/dashboard/curves.ts';
import { type Edition, editionsOf, joined } from '../../../core/dashboard/editions.ts';
import { UNKNOWN } from '../../../core/dashboard/names.ts';
import { dashboardQuery } from '../../dashboard/data.ts';

export interface Histories {
  /** By series, oldest first. */
  editions: Map<string, Edition[]>;
  curves: Curves;
  isPending: boolean;
  error: Error | null;
}

function combine(queries: UseQueryResult<Curves>[]): Histories {
  const curves = joined(queries.flatMap(({ data }) => data ?? []));
  const error = queries.find((query) => query.error && !query.data)?.error ?? null;
  return { editions: editionsOf(curves), curves, isPending: queries.some(({ isPending }) => isPending), error };
}

/** Every run of these series. */
export function useHistories(series: readonly Series[]): Histories {
  const queries = series.map(({ key, kind, model, workload, precision }) =>
    dashboardQuery<Curves>('curves', {
      kind,
      model,
      workload,
      precision: precision ?? UNKNOWN,
      series: key,
      pool: true,
    }),
  );
  return useQueries({ queries, combine });
}
