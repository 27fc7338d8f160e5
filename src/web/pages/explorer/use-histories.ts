import { type UseQueryResult, useQueries } from '@tanstack/react-query';
import { useMemo } from 'react';
import type { Curves, Series } from '../../../core/dashboard/curves.ts';
import { type Edition, editionsOf, joined } from '../../../core/dashboard/editions.ts';
import { dashboardQuery, historyAsk } from '../../dashboard/data.ts';

export interface Histories {
  /** By series, oldest first. */
  editions: Map<string, Edition[]>;
  curves: Curves;
  isPending: boolean;
  error: Error | null;
}

interface Replies extends Pick<Histories, 'isPending' | 'error'> {
  replies: Curves[];
}

/** Plain data, which keeps its identity across a poll that brings nothing new. */
function combine(queries: UseQueryResult<Curves>[]): Replies {
  return {
    replies: queries.flatMap(({ data }) => data ?? []),
    isPending: queries.some(({ isPending }) => isPending),
    error: queries.find(({ error, data }) => error && !data)?.error ?? null,
  };
}

/** Every run of these series. */
export function useHistories(series: readonly Series[]): Histories {
  const queries = series.map((one) => dashboardQuery<Curves>('curves', historyAsk(one)));
  const { replies, ...state } = useQueries({ queries, combine });
  const found = useMemo(() => {
    const curves = joined(replies);
    return { curves, editions: editionsOf(curves) };
  }, [replies]);
  return { ...found, ...state };
}
