import { type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { Arrival, Enrolment, EnrolmentReply } from '../../../../core/fleet/enrolment.ts';
import type { MemberReply, NewMember } from '../../../../core/fleet/member-change.ts';
import type { Action } from '../../../data/actions.ts';
import { hasStatus, machinePath, request } from '../../../data/http.ts';
import { refresh } from '../../../data/queries.ts';

const POLL_MS = 1000;

export function useAddMachine(): Action<NewMember, MemberReply> {
  return useMutation({
    mutationFn: (member) => request<MemberReply>('POST', '/api/machines', member),
    onSuccess: () => void refresh('machines'),
  });
}

export function useRemoveMachine(id: string): Action<{ force: boolean }, void> {
  return useMutation({
    mutationFn: ({ force }) => request<void>('DELETE', `${machinePath(id)}?force=${force}`),
    onSettled: () => void refresh('machines'),
  });
}

/** One token for each `key`, however often it is drawn. It waits while the hub's own machine is too busy to pack. */
export function useEnrolment(machine: string | undefined, key: string): UseQueryResult<Enrolment> {
  return useQuery({
    queryKey: ['enrolment', machine, key],
    queryFn: async () => (await request<EnrolmentReply>('POST', '/api/enrolments', { machine })).enrolment,
    retry: (_, error) => hasStatus(error, 409),
    retryDelay: POLL_MS,
    staleTime: Number.POSITIVE_INFINITY,
    gcTime: 0,
  });
}

/** Asked even while the page is hidden, since the user is then in a terminal. */
export function useArrival(id: string): UseQueryResult<Arrival> {
  return useQuery({
    queryKey: ['arrival', id],
    queryFn: () => request<Arrival>('GET', `/api/enrolments/${id}`),
    refetchInterval: ({ state }) => ['waiting', 'enrolled'].includes(state.data?.status ?? 'waiting') && POLL_MS,
    refetchIntervalInBackground: true,
  });
}
