// What the charts ask the hub for. An unchanged reply costs the hub little, so all of it is polled.
import {
  keepPreviousData,
  queryOptions,
  skipToken,
  type UseQueryOptions,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import type { Catalog, Curves, Days, Series } from '../../core/dashboard/curves.ts';
import { type Names, UNKNOWN } from '../../core/dashboard/names.ts';
import { queryString, request } from '../data/http.ts';
import { queryClient } from '../data/queries.ts';

const POLL_MS = 10_000;

type Parameters = Record<string, string | boolean | undefined>;

/** For a route under /api/dashboard/. Null asks nothing. */
export function dashboardQuery<Reply>(route: string, parameters: Parameters | null = {}): UseQueryOptions<Reply> {
  const path = `/api/dashboard/${route}${queryString(parameters ?? {})}`;
  return queryOptions<Reply>({
    // Under `runs`, so that a run that ends or is deleted refreshes it.
    queryKey: ['runs', 'dashboard', path, parameters === null],
    queryFn: parameters === null ? skipToken : (): Promise<Reply> => request<Reply>('GET', path),
    staleTime: 2000,
    refetchInterval: POLL_MS,
  });
}

/** After an import, or a change to the registry. */
export const refreshDashboard = (): Promise<void> => queryClient.invalidateQueries({ queryKey: ['runs', 'dashboard'] });

export const useNames = (): UseQueryResult<Names> => useQuery(dashboardQuery<Names>('names'));

export const useCatalog = (): UseQueryResult<Catalog> => useQuery(dashboardQuery<Catalog>('catalog'));

export type CurvesAsk = {
  kind?: string;
  model?: string;
  workload?: string;
  /** One or more, parted by commas. */
  precision?: string;
  own?: true;
  date?: string;
  run?: string;
  pool?: true;
  series?: string;
};

/** Every run of one series. A precision only narrows what the hub reads, and one with a comma would be taken for two. */
export function historyAsk({ key, kind, model, workload, precision }: Series): CurvesAsk {
  const narrow = precision?.includes(',') ? undefined : (precision ?? UNKNOWN);
  return { kind, model, workload, precision: narrow, series: key, pool: true };
}

/** The last answer stays until the next has come, and `isPlaceholderData` says so. */
export function useCurves(ask: CurvesAsk | null): UseQueryResult<Curves> {
  return useQuery({ ...dashboardQuery<Curves>('curves', ask), placeholderData: ask ? keepPreviousData : undefined });
}

export function useDays(
  ask: Pick<CurvesAsk, 'kind' | 'model' | 'workload' | 'precision'> | null,
): UseQueryResult<Days> {
  return useQuery(dashboardQuery<Days>('days', ask));
}

const MOST_AHEAD = 8;

/** For while the user chooses among these. One at a time, so that the chosen one never waits behind many. */
export async function fetchAhead(asks: readonly CurvesAsk[]): Promise<void> {
  for (const ask of asks.slice(0, MOST_AHEAD)) {
    await queryClient.prefetchQuery({ ...dashboardQuery<Curves>('curves', ask), staleTime: Number.POSITIVE_INFINITY });
  }
}
