// One point's detail, and its logs.
import { logSchema, type PointDetail, type ServerLog } from '../../core/dashboard/point-detail.ts';
import { PitwallError } from '../../core/errors.ts';
import { oneLine } from '../../core/text.ts';
import { logsNear, logWithId, rowsWithIds } from '../../store/dashboard/point.ts';
import { loadRegistry } from '../../store/registry.ts';
import { resultsOf } from '../../store/results.ts';
import type { Store } from '../../store/schema.ts';
import { logsOfJob } from './job-logs.ts';

const gone = (what: string, id: string): PitwallError =>
  new PitwallError(
    'not_found',
    `There is no ${what} "${oneLine(id, 80)}". Its run may have been deleted: reload the chart.`,
  );

export async function readPoint(store: Store, id: string): Promise<PointDetail> {
  const registry = await loadRegistry(store);
  const [result] = resultsOf(await rowsWithIds(store, [id]), registry);
  if (!result) throw gone('result', id);
  const { model_raw, label, setup, flags, metrics, intervals, workload, engine } = result;
  const { logs, isByName } = logsOfJob(result, await logsNear(store, result.run_id), registry);
  return {
    ...{ model_raw, label, setup, flags, intervals },
    // The page works costs out from the link's own prices.
    metrics: Object.fromEntries(Object.entries(metrics).filter(([name]) => !name.startsWith('usd_'))),
    api: workload?.api ?? null,
    backend: engine?.backend ?? null,
    logs: logs.map((log) => ({ id: log.id, name: log.name })),
    is_log_by_name: isByName,
  };
}

export async function readLog(store: Store, id: string): Promise<ServerLog> {
  const log = await logWithId(store, id);
  // An export from another Pitwall may hold any JSON here.
  const { data } = logSchema.safeParse({ omitted: 0, ...(log?.data as object), name: log?.name });
  if (!data) throw gone('server log', id);
  return data;
}
