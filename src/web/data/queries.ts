import { QueryCache, QueryClient, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { MachinesReply, RunDetail, RunsPage, SessionReply } from '../../core/api.ts';
import { hasStatus, queryString, request, runPath } from './http.ts';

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

export async function refresh(subject: 'session' | 'machines' | 'runs'): Promise<void> {
  // A first fetch in flight would otherwise be kept, though it may have read the store before the change.
  await queryClient.cancelQueries({ queryKey: [subject] });
  await queryClient.invalidateQueries({ queryKey: [subject] });
}

async function fetchSession(): Promise<SessionReply | null> {
  try {
    return await request<SessionReply>('GET', '/api/session');
  } catch (error) {
    if (hasStatus(error, 401)) return null;
    throw error;
  }
}

/** Its data is null when signed out. */
export function useSession(): UseQueryResult<SessionReply | null> {
  return useQuery({ queryKey: ['session'], queryFn: fetchSession, refetchOnMount: false });
}

export function useIsAdmin(): boolean {
  return useSession().data?.role === 'admin';
}

/** Listing the engines sends each of them requests, so it is not repeated while they are `busy` being timed. */
export function useMachines(busy = false): UseQueryResult<MachinesReply> {
  return useQuery({
    queryKey: ['machines'],
    queryFn: () => request<MachinesReply>('GET', '/api/machines'),
    staleTime: busy ? Number.POSITIVE_INFINITY : 0,
  });
}

export function useRuns(filter: { kind?: string; limit: number; cursor?: string }): UseQueryResult<RunsPage> {
  return useQuery({
    queryKey: ['runs', 'list', filter],
    queryFn: () => request<RunsPage>('GET', `/api/runs${queryString(filter)}`),
    refetchInterval: 2 * POLL_MS,
    // Pages pick "the latest run" from a list, and one kept from an earlier visit would name the wrong run.
    gcTime: 0,
  });
}

/** A stored run, polled while it runs unless its events are `streamed`. */
export function useRunDetail(id: string, streamed: boolean): UseQueryResult<RunDetail> {
  return useQuery({
    queryKey: ['runs', 'detail', id],
    queryFn: () => request<RunDetail>('GET', runPath(id)),
    refetchInterval: ({ state }) => !streamed && state.data?.run.status === 'running' && POLL_MS,
  });
}
