import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { DoctorReply } from '../../../core/doctor.ts';
import type { MemberView } from '../../../core/fleet/member.ts';
import type { Ownerships } from '../../../core/fleet/member-change.ts';
import { queryString, request } from '../../data/http.ts';

/** A check runs the vendors' tools and questions each engine, so it is not repeated while they are `busy`. */
export function useDoctor({ id, online }: MemberView, busy: boolean): UseQueryResult<DoctorReply> {
  return useQuery({
    queryKey: ['machines', 'doctor', id],
    queryFn: () => request<DoctorReply>('GET', `/api/doctor${queryString({ machine: id })}`),
    enabled: online,
    staleTime: busy ? Number.POSITIVE_INFINITY : 0,
    refetchOnWindowFocus: false,
  });
}

export function useOwnerships(): UseQueryResult<Ownerships> {
  return useQuery({ queryKey: ['machines', 'ownership'], queryFn: () => request<Ownerships>('GET', '/api/ownership') });
}
