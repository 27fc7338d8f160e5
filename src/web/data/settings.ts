import { type UseMutationResult, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { Preferences } from '../../core/preferences.ts';
import { request } from './http.ts';
import { queryClient } from './queries.ts';

const PATH = '/api/settings';
const queryKey = ['settings'];
const read = (): Promise<Preferences> => request('GET', PATH);

export function useSettings(): UseQueryResult<Preferences> {
  return useQuery({ queryKey, queryFn: read });
}

type Change = (stored: Preferences) => Partial<Preferences>;

/** A change is made to what is stored now, so that it does not undo one from another browser. */
export function useChangeSettings(): UseMutationResult<Preferences, Error, Change> {
  return useMutation({
    mutationFn: async (change: Change) => {
      const stored = await read();
      return request<Preferences>('PUT', PATH, { ...stored, ...change(stored) });
    },
    onSuccess: (saved) => queryClient.setQueryData(queryKey, saved),
  });
}
