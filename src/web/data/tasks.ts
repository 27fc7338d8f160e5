// Work on a machine that takes a while, such as a download: started by a request, and then asked after.
import { skipToken, type UseQueryResult, useMutation, useQuery } from '@tanstack/react-query';
import type { Fix } from '../../core/fleet/preflight.ts';
import type { Task } from '../../core/fleet/task.ts';
import type { Action } from './actions.ts';
import { hasStatus, request } from './http.ts';
import { refresh } from './queries.ts';

const POLL_MS = 500;

const taskPath = (id: string): string => `/api/tasks/${encodeURIComponent(id)}`;

async function fetchTask(id: string): Promise<Task> {
  const { task } = await request<{ task: Task }>('GET', taskPath(id));
  if (task.status !== 'running') void refresh('machines');
  return task;
}

/** Follows a task to its end, when everything under the `machines` key is asked for again. */
function useTask(id: string | null): UseQueryResult<Task> {
  return useQuery({
    queryKey: ['task', id],
    queryFn: id === null ? skipToken : (): Promise<Task> => fetchTask(id),
    // A hub that was restarted has forgotten it.
    refetchInterval: ({ state }) =>
      (state.data?.status ?? 'running') === 'running' && !hasStatus(state.error, 404) && POLL_MS,
    staleTime: Number.POSITIVE_INFINITY,
  });
}

export function useCancelTask(): Action<string, void> {
  return useMutation({ mutationFn: (id) => request<void>('POST', `${taskPath(id)}/cancel`) });
}

interface Order {
  method: Fix['method'] | 'DELETE';
  path: string;
  body?: unknown;
}

interface Errand {
  send(order: Order): void;
  /** Null until the hub has answered with one, and where the request needed none. */
  task: Task | null;
  /** From the request until the end of its task. */
  working: boolean;
  /** The hub's refusal. A task that failed says why itself. */
  error: Error | null;
}

/** Sends a request that may answer `{task}`, and follows that task. */
export function useErrand(): Errand {
  const sent = useMutation({
    mutationFn: async ({ method, path, body }: Order) =>
      (await request<{ task?: Task } | undefined>(method, path, body ?? undefined))?.task ?? null,
    onSuccess: (task) => task ?? refresh('machines'),
  });
  const followed = useTask(sent.data?.id ?? null);
  const task = hasStatus(followed.error, 404) ? null : (followed.data ?? sent.data ?? null);
  return {
    send: sent.mutate,
    task,
    working: sent.isPending || task?.status === 'running',
    error: sent.error ?? followed.error,
  };
}
