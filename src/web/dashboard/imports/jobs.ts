// The hub's imports, as this page starts and watches them.
import { type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { DroppedFile } from '../../../core/data/drop.ts';
import type { FetchOrder, ImportJob, JobsReply } from '../../../core/data/imports.ts';
import { request } from '../../data/http.ts';
import { queryClient, useIsAdmin } from '../../data/queries.ts';
import { refreshDashboard } from '../data.ts';

const PATH = '/api/imports/jobs';
const KEY = ['import-jobs'];
const POLL_MS = { running: 500, idle: 10_000 };

/** By job, so that it can be sent again with what its files lacked. A reload forgets it. */
export const sent = new Map<string, DroppedFile[] | FetchOrder>();

const awaited = new Set<string>();

export const isRunning = ({ status }: ImportJob): boolean => status === 'running';

async function fetchJobs(): Promise<JobsReply> {
  const reply = await request<JobsReply>('GET', PATH);
  for (const { id } of reply.jobs.filter(isRunning)) awaited.add(id);
  const ended = reply.jobs.filter((job) => !isRunning(job) && awaited.delete(job.id));
  // Waited for, so that a job is never shown as ended beside a page that lacks its results.
  if (ended.length > 0) await refreshDashboard();
  return reply;
}

/** A reader asks nothing. */
export function useJobs(): UseQueryResult<JobsReply> {
  return useQuery({
    queryKey: KEY,
    queryFn: fetchJobs,
    enabled: useIsAdmin(),
    refetchInterval: ({ state }): number => (state.data?.jobs.some(isRunning) ? POLL_MS.running : POLL_MS.idle),
  });
}

export async function refreshJobs(): Promise<void> {
  await queryClient.cancelQueries({ queryKey: KEY });
  await queryClient.invalidateQueries({ queryKey: KEY });
}

export async function follow(job: ImportJob, what: DroppedFile[] | FetchOrder): Promise<ImportJob> {
  sent.set(job.id, what);
  awaited.add(job.id);
  await refreshJobs();
  return job;
}

export const startFetch = async (order: FetchOrder): Promise<ImportJob> =>
  follow(await request<ImportJob>('POST', PATH, order), order);

export const cancelJob = (id: string): Promise<void> => request('POST', `${PATH}/${id}/cancel`).then(refreshJobs);

export const dismissJob = (id: string): Promise<void> => request('DELETE', `${PATH}/${id}`).then(refreshJobs);
