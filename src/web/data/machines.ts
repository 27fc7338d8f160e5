// Changes to the fleet. Those that a control shows are shown at once, and put back if the hub refuses.
import { useMutation } from '@tanstack/react-query';
import type { MachinesReply } from '../../core/api.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Action } from './actions.ts';
import { machinePath, request } from './http.ts';
import { queryClient, refresh } from './queries.ts';

function useChange<Input>(
  send: (input: Input) => Promise<unknown>,
  foresee: (machines: MemberView[], input: Input) => MemberView[],
): Action<Input, unknown> {
  return useMutation({
    mutationKey: ['machines'],
    // One after another, so that the last press is the one that stays.
    scope: { id: 'machines' },
    mutationFn: send,
    onMutate: (input) => {
      void queryClient.cancelQueries({ queryKey: ['machines'], exact: true }, { revert: false, silent: true });
      queryClient.setQueryData<MachinesReply>(['machines'], (old) => old && { machines: foresee(old.machines, input) });
    },
    onSettled: () => {
      if (queryClient.isMutating({ mutationKey: ['machines'] }) === 1) void refresh('machines');
    },
  });
}

/** Sends a body to `PATCH /api/machines/{id}`. */
export function usePatchMachine(id: string): Action<Record<string, unknown>, unknown> {
  return useChange(
    (patch) => request('PATCH', machinePath(id), patch),
    (machines, { excluded }) =>
      machines.map((one) => (one.id === id && typeof excluded === 'boolean' ? { ...one, excluded } : one)),
  );
}

/** Takes every machine's id, in the new order. */
export function useOrderMachines(): Action<string[], unknown> {
  return useChange(
    (ids) => request('PUT', '/api/machines/order', { ids }),
    (machines, ids) => machines.toSorted((a, b) => ids.indexOf(a.id) - ids.indexOf(b.id)),
  );
}

export function useExcludeMachines(): Action<{ ids: string[]; excluded: boolean }, unknown> {
  return useChange(
    async ({ ids, excluded }) => {
      for (const id of ids) await request('PATCH', machinePath(id), { excluded });
    },
    (machines, { ids, excluded }) => machines.map((one) => (ids.includes(one.id) ? { ...one, excluded } : one)),
  );
}
