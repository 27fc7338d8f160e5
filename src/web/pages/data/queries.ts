import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { PastImport } from '../../../core/data/imports.ts';
import type { InboxItem, ListedEntry, Volume } from '../../../core/data/registry.ts';
import { dashboardQuery, refreshDashboard } from '../../dashboard/data.ts';
import { request } from '../../data/http.ts';
import { queryClient } from '../../data/queries.ts';

export const useVolume = (): UseQueryResult<Volume> => useQuery(dashboardQuery<Volume>('volume'));

export const useInbox = (): UseQueryResult<{ items: InboxItem[] }> =>
  useQuery(dashboardQuery<{ items: InboxItem[] }>('inbox'));

export const useEntries = (): UseQueryResult<{ entries: ListedEntry[] }> =>
  useQuery(dashboardQuery<{ entries: ListedEntry[] }>('entries'));

/** For an admin. Its key is the dashboard's, so that whatever refreshes that refreshes this. */
export function usePastImports(): UseQueryResult<{ imports: PastImport[] }> {
  return useQuery({
    queryKey: ['runs', 'dashboard', 'imports'],
    queryFn: (): Promise<{ imports: PastImport[] }> => request('GET', '/api/imports'),
  });
}

/** A change to the store. It is pending until the page shows the change, and then `onDone` is called. */
export function useWrite<Reply, Asked = void>(
  write: (asked: Asked) => Promise<Reply>,
  onDone?: (reply: Reply) => void,
): UseMutationResult<Reply, Error, Asked> {
  return useMutation({
    mutationFn: write,
    async onSuccess(reply: Reply): Promise<void> {
      // An overlay's names were resolved when it was read.
      queryClient.removeQueries({ queryKey: ['overlay'] });
      await queryClient.cancelQueries({ queryKey: ['runs', 'dashboard'] });
      await refreshDashboard();
      onDone?.(reply);
    },
  });
}
