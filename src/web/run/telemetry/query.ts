import { keepPreviousData, skipToken, type UseQueryResult, useQuery } from '@tanstack/react-query';
import type { Run } from '../../../core/run.ts';
import type { RunTelemetry } from '../../../core/telemetry/timeline.ts';
import { queryString, request, runPath } from '../../data/http.ts';

/** The hub stores samples about this often. Asking and drawing take the cores that are being measured. */
const POLL_MS = 2000;
const LONG_POLL_MS = 10_000;
const LONG_RUN_MS = 600_000;

const fetchTelemetry = (id: string, range: object = {}): Promise<RunTelemetry> =>
  request<RunTelemetry>('GET', `${runPath(id)}/telemetry${queryString({ ...range })}`);

function useRecorded({ id, status, started_at }: Run, part: object, enabled = true): UseQueryResult<RunTelemetry> {
  const isLong = Date.now() - Date.parse(started_at) > LONG_RUN_MS;
  return useQuery({
    // Under 'runs', since a machine that delivers late brings its samples too.
    queryKey: ['runs', 'telemetry', id, status, part],
    queryFn: () => fetchTelemetry(id, part),
    enabled,
    refetchInterval: status === 'running' && (isLong ? LONG_POLL_MS : POLL_MS),
    // So that nothing blinks as the run ends.
    placeholderData: keepPreviousData,
  });
}

/** Every span, and the samples of the machine at that place among a fleet's. */
export function useRunTelemetry(run: Run, machine?: number): UseQueryResult<RunTelemetry> {
  return useRecorded(run, { machine });
}

/** Of every machine, as many samples as a sparkline shows. */
export function useRunTraces(run: Run, enabled: boolean): UseQueryResult<RunTelemetry> {
  return useRecorded(run, { limit: 60 }, enabled);
}

/** A stretch that has ended, thinned no more than its own length needs. Nothing is asked without one. */
export function useStretch(
  id: string,
  range: { from: number; to: number; machine?: number } | undefined,
): UseQueryResult<RunTelemetry> {
  return useQuery({
    queryKey: ['telemetry of a stretch', id, range],
    queryFn: range ? (): Promise<RunTelemetry> => fetchTelemetry(id, range) : skipToken,
    staleTime: Number.POSITIVE_INFINITY,
  });
}
