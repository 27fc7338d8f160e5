// Which of a run's server logs are of a result's job. A wrong log is worse than none.
import { modelOf } from '../../core/dashboard/names.ts';
import { lengthsOf, type Registry } from '../../core/registry/registry.ts';
import { resolveNames } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import { parseArtifactName } from '../../ingest/names/artifact.ts';

export interface LogHead {
  id: string;
  /** The job's name, and then the file's path in its artifact. */
  name: string;
  isOfRun: boolean;
}

const jobOf = ({ name }: LogHead): string => name.split('/')[0] as string;

/** What a job's name calls each part of a layout. */
const LAYOUT = { tp: 'tp', ep: 'ep', pp: 'pp', dcp: 'dcp_size', pcp: 'pcp_size', nw: 'workers' };

/** `pool` is such as `tp8-ep1-dpafalse`. A result that does not state a part has one of it. */
function isPoolOf(pool: string, side: string, { setup }: Result): boolean {
  const isAlike = Object.entries(LAYOUT).every(([letters, field]) => {
    const named = new RegExp(`(?:^|[_-])${letters}(\\d+)`).exec(pool)?.[1];
    return named === undefined || Number(named) === Number(setup[side + field] ?? 1);
  });
  const attention = /dpa?_?(true|false)/.exec(pool)?.[1];
  return isAlike && (attention === undefined || attention === `${setup[`${side}dp_attention`] ?? false}`);
}

function hasLayoutOf(job: string, result: Result): boolean {
  const [, prefill, decode] = /_prefill-([^_]+)_decode-([^_]+)/.exec(job) ?? [];
  if (!prefill || !decode)
    return /_tp\d/.test(job) && isPoolOf(job.replace(/_conc[\dx]+_[^_]+(_\d+)?$/, ''), '', result);
  if (result.disagg) return isPoolOf(prefill, 'prefill_', result) && isPoolOf(decode, 'decode_', result);
  return ['', 'prefill_'].some((side) => isPoolOf(prefill, side, result));
}

function agrees(name: string, result: Result, registry: Registry): boolean {
  const job = name.toLowerCase();
  const { model, sequence, precision, framework, runner } = parseArtifactName(`server_logs_${job}`) ?? {};
  if (!model || !precision || !framework || !runner || job.startsWith('eval_')) return false;
  const raw = { hardware_raw: runner.text, framework_raw: framework.text, precision_raw: precision.text };
  const names = resolveNames({ ...raw, model_raw: model.text, model_prefix: model.text }, registry);
  const lengths = sequence ? lengthsOf(sequence.text) : null;
  const loads = /_(?:conc|users)([\dx]+)/.exec(job)?.[1]?.split('x').map(Number) ?? [];
  const speculation = /_spec(?:-|decode_)(draft_model|[a-z\d]+)/.exec(job)?.[1] ?? 'none';
  const offloads = /_(?:offload|kv)(?!none)/.test(job);
  return (
    modelOf({ ...names, model_prefix: model.text }) === modelOf(result) &&
    (['hardware', 'framework', 'precision'] as const).every((field) => names[field] === result[field]) &&
    (lengths?.isl ?? null) === result.isl &&
    (lengths?.osl ?? null) === result.osl &&
    loads.includes(result.concurrency ?? Number.NaN) &&
    speculation === (result.spec_method?.toLowerCase() ?? 'none') &&
    offloads === (result.setup.offloading === true) &&
    hasLayoutOf(job, result)
  );
}

/** By the log or the job that its source names. A row of an aggregate names neither, so it goes by each job's name. */
export function logsOfJob(result: Result, logs: LogHead[], registry: Registry): { logs: LogHead[]; isByName: boolean } {
  const ofRun = logs.filter(({ isOfRun }) => isOfRun);
  const job = result.source?.artifact?.replace(/^bmk_(agentic_)?/, '');
  const stated = [
    ...logs.filter(({ name }) => name === result.details.server_log),
    ...ofRun.filter((log) => jobOf(log) === job),
  ];
  if (stated.length > 0) return { logs: stated, isByName: false };
  const named = ofRun.filter((log) => agrees(jobOf(log), result, registry));
  return { logs: named, isByName: named.length > 0 };
}
