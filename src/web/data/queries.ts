import {
  QueryCache,
  QueryClient,
  type QueryFilters,
  skipToken,
  type UseQueryResult,
  useQuery,
} from '@tanstack/react-query';
import { useEffect } from 'react';
import type {
  BaselinesReply,
  ImportedRunDetail,
  ImportedRunsPage,
  MachinesReply,
  PointProfile,
  RunDetail,
  RunsPage,
  SessionReply,
} from '../../core/api.ts';
import type { Result } from '../../core/result.ts';
import type { Run } from '../../core/run.ts';
import { hasStatus, queryString, request, runPath } from './http.ts';
import { shared } from './shared.ts';

/** Runs from the command line are not on the live stream, so the store is asked at this interval. */
const POLL_MS = 2000;

export const queryClient: QueryClient = new QueryClient({
  // The hub is usually on this machine, so it answers even when the browser thinks it is offline.
  defaultOptions: { queries: { networkMode: 'always', retry: false }, mutations: { networkMode: 'always' } },
  queryCache: new QueryCache({
    onError: (error) => {
      if (hasStatus(error, 401)) void refresh('session');
    },
  }),
});

/** A page that has only just loaded `sparesCharts`, whose replies are large and are polled anyway. */
export async function refresh(subject: 'session' | 'machines' | 'runs', sparesCharts = false): Promise<void> {
  const wanted: QueryFilters = {
    queryKey: [subject],
    predicate: ({ queryKey }): boolean => !sparesCharts || queryKey[1] !== 'dashboard',
  };
  // A first fetch in flight would otherwise be kept, though it may have read the store before the change.
  await queryClient.cancelQueries(wanted);
  await queryClient.invalidateQueries(wanted);
}

async function fetchSession(): Promise<SessionReply | null> {
  try {
    return await request<SessionReply>('GET', '/api/session');
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}

export const SESSION = { queryKey: ['session'], queryFn: fetchSession };

/** Its data is null when signed out. */
export function useSession(): UseQueryResult<SessionReply | null> {
  return useQuery({ ...SESSION, refetchOnMount: false });
}

export function useIsAdmin(): boolean {
  return useSession().data?.role === 'admin';
}

export const MACHINES = {
  queryKey: ['machines'],
  queryFn: (): Promise<MachinesReply> => request('GET', '/api/machines'),
};

const PRESENCE_MS = 3000;

/** Asks who is there from what the hub already knows, which touches no engine. */
const watchPresence = shared(() => {
  async function look(): Promise<void> {
    const before = queryClient.getQueryState(['machines']);
    if (document.hidden || before?.fetchStatus !== 'idle' || queryClient.isMutating() > 0) return;
    const reply = await request<MachinesReply>('GET', '/api/machines?probe=false').catch(() => null);
    // Whatever changed the list meanwhile is newer than this.
    if (reply && queryClient.getQueryState(['machines']) === before) queryClient.setQueryData(['machines'], reply);
  }
  const timer = window.setInterval(look, PRESENCE_MS);
  return (): void => window.clearInterval(timer);
});

/**
 * The fleet in the user's order, kept fresh as machines come and go. Listing the engines sends each of them requests,
 * so it is not repeated while they are `busy` being timed.
 */
export function useMachines(busy = false): UseQueryResult<MachinesReply> {
  useEffect(watchPresence, []);
  return useQuery({ ...MACHINES, staleTime: busy ? Number.POSITIVE_INFINITY : 0 });
}

type RunFilter = { kind?: string; limit: number; cursor?: string };

/** A page of nightly plans would otherwise be tens of megabytes at each poll. */
const MOST_RESULTS = 2000;

/** The kind `imported` gives an `ImportedRunsPage`. */
export function useRuns<Page extends RunsPage | ImportedRunsPage = RunsPage>(filter: RunFilter): UseQueryResult<Page> {
  return useQuery({
    queryKey: ['runs', 'list', filter],
    queryFn: () => request<Page>('GET', `/api/runs${queryString({ ...filter, most_results: MOST_RESULTS })}`),
    refetchInterval: 2 * POLL_MS,
    // Pages pick "the latest run" from a list, and one kept from an earlier visit would name the wrong run.
    gcTime: 0,
  });
}

/** The newest run of any of these kinds. Its data is null when there is none. */
export function useLatestRun(kinds: readonly string[]): UseQueryResult<Run | null> {
  async function fetchLatest(): Promise<Run | null> {
    const pages = await Promise.all(
      kinds.map((kind) => request<RunsPage>('GET', `/api/runs${queryString({ kind, limit: 1 })}`)),
    );
    const runs = pages.flatMap((page) => page.runs.map(({ run }) => run));
    return runs.sort((a, b) => b.started_at.localeCompare(a.started_at))[0] ?? null;
  }
  return useQuery({
    queryKey: ['runs', 'latest', kinds],
    queryFn: fetchLatest,
    refetchInterval: 2 * POLL_MS,
    gcTime: 0,
  });
}

export function useBaselines(): UseQueryResult<BaselinesReply> {
  return useQuery({ queryKey: ['runs', 'baselines'], queryFn: () => request<BaselinesReply>('GET', '/api/baselines') });
}

/** Asked for once, as the hub reads every record of the point to answer, and called off when it is closed. */
export function usePointProfile({ id, run_id, metrics }: Result): UseQueryResult<PointProfile> {
  const path = `${runPath(run_id)}/results/${encodeURIComponent(id)}/profile`;
  return useQuery({
    queryKey: ['profile', id, metrics],
    queryFn: ({ signal }) => request<PointProfile>('GET', path, undefined, signal),
    staleTime: Number.POSITIVE_INFINITY,
  });
}

/** Something else measured the run, so it has no spec to draw it by. */
export class ImportedRunError extends Error {
  readonly id: string;
  /** Its first ones. */
  readonly results: Result[];

  constructor({ run, results }: ImportedRunDetail) {
    super(`Run ${run.id} was imported from another tool.`);
    this.id = run.id;
    this.results = results;
  }
}

async function fetchRun(id: string): Promise<RunDetail> {
  const reply = await request<RunDetail | ImportedRunDetail>('GET', runPath(id));
  if ('outputs' in reply) return reply;
  throw new ImportedRunError(reply);
}

/** A stored run, polled while it runs unless its events are `streamed`. Nothing is asked without an id. */
export function useRunDetail(id: string | null, streamed: boolean): UseQueryResult<RunDetail> {
  return useQuery({
    queryKey: ['runs', 'detail', id],
    queryFn: id === null ? skipToken : (): Promise<RunDetail> => fetchRun(id),
    refetchInterval: ({ state }) => !streamed && state.data?.run.status === 'running' && POLL_MS,
  });
}
