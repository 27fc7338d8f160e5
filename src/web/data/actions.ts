import { type UseMutationResult, useMutation } from '@tanstack/react-query';
import { useNavigate } from '@tanstack/react-router';
import type { RunReply } from '../../core/api.ts';
import type { Ownership } from '../../core/doctor.ts';
import type { SpecInput } from '../../core/spec.ts';
import { runLink } from '../run/link.ts';
import { machinePath, request, runPath } from './http.ts';
import { refresh } from './queries.ts';

export type Action<Input, Reply = RunReply> = UseMutationResult<Reply, Error, Input>;

/** Opens the page of the run that `launch` starts. */
export function useLaunch<Input>(launch: (input: Input) => Promise<RunReply>): Action<Input> {
  const navigate = useNavigate();
  return useMutation({ mutationFn: launch, onSuccess: ({ run }) => navigate(runLink(run)) });
}

/** Starts a run and opens its page. */
export function useStartRun(): Action<SpecInput> {
  return useLaunch((spec) => request('POST', '/api/runs', spec));
}

/** Repeats the run with this id and opens the new one's page. */
export function useRunAgain(): Action<string> {
  return useLaunch((id) => request('POST', `${runPath(id)}/again`));
}

export function useCancelRun(): Action<string> {
  return useMutation({ mutationFn: (id) => request('POST', `${runPath(id)}/cancel`) });
}

/** Makes a run the baseline of its kind, or stops it being that. */
export function usePinRun(): Action<{ id: string; pin: boolean }, void> {
  return useMutation({
    mutationFn: ({ id, pin }) => request<void>(pin ? 'PUT' : 'DELETE', `${runPath(id)}/baseline`),
    onSuccess: () => refresh('runs'),
  });
}

/** All of them, or none. */
export function useDeleteRuns(): Action<string[], unknown> {
  return useMutation({
    mutationFn: (ids) => request('POST', '/api/runs/delete', { ids }),
    onSuccess: () => refresh('runs'),
  });
}

/** Stores what a machine costs, or with null forgets it. Its results are priced as they are read. */
export function useSetOwnership(machineId: string): Action<Ownership | null, void> {
  const path = `${machinePath(machineId)}/ownership`;
  return useMutation({
    mutationFn: (ownership) => request<void>(ownership ? 'PUT' : 'DELETE', path, ownership ?? undefined),
    onSuccess: () => Promise.all([refresh('machines'), refresh('runs')]),
  });
}
