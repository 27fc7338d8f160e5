import { createHash } from 'node:crypto';
import { isLoopback } from '../core/address.ts';
import { canonical } from '../core/canonical.ts';
import { BUILTIN } from '../core/defaults.ts';
import { plural } from '../core/format.ts';
import { COMFYUI } from '../core/image/defaults.ts';
import { type Graph, workOf } from '../core/image/workflow.ts';
import type { Flag, RawResult } from '../core/result.ts';
import { isText, isTimed, methodOf } from '../core/run-spec.ts';
import type { Lane, Spec, TextSpec, TimedSpec } from '../core/spec.ts';
import { missesOf } from '../core/verdicts/slo-verdict.ts';
import type { SessionFacts } from '../engines/engine.ts';
import { flagsOf } from '../measure/flags.ts';
import { intervalsOf } from '../measure/intervals.ts';
import type { Measurement } from '../measure/measurement.ts';
import { metricsOf } from '../measure/metrics.ts';
import type { Workload } from '../measure/workload/workload.ts';
import type { Order } from './job.ts';
import type { Placement } from './placement.ts';
import type { Point } from './points.ts';

/** What a lane's results have in common. `facts` is null when its model never loaded. */
export interface Setting {
  index: number;
  lane: Lane;
  facts: SessionFacts | null;
  placement: Placement;
  sizing?: Workload['sizing'];
}

type Names = Pick<RawResult, 'hardware_raw' | 'gpus' | 'framework_raw' | 'precision_raw'>;

/** What the user declares wins on a lone lane. Among several it fills gaps, since it cannot be true of all. */
function namesOf(spec: Spec, { facts, placement }: Setting): Names {
  const choose = <T>(declared: T | null, detected: T | null): T | null =>
    spec.lanes.length === 1 ? (declared ?? detected) : (detected ?? declared);
  if (spec.kind === 'compute')
    return { hardware_raw: placement.hardware_raw, gpus: 0, framework_raw: null, precision_raw: null };
  const text = isText(spec) ? spec : { framework: COMFYUI, precision: null };
  const hardware = choose(spec.hardware, placement.hardware_raw);
  // "No GPUs" may be only an inference from this machine, which naming other hardware overturns.
  const gpus = hardware !== placement.hardware_raw && !facts?.backend ? null : placement.gpus;
  return {
    hardware_raw: hardware,
    gpus: choose(spec.gpus, gpus),
    framework_raw: choose(text.framework, facts?.framework ?? null),
    precision_raw: choose(text.precision, facts?.quantization ?? null),
  };
}

export function contradiction({ gpus }: Names, { backend, flags }: SessionFacts): Flag[] {
  if (!gpus || backend !== 'cpu' || flags.some(({ code }) => code === 'cpu_fallback')) return [];
  const message =
    'A GPU was declared, but the engine says that it ran on the CPU. Its build or the driver does not suit the ' +
    'GPU: fix that, or leave out --hardware and --gpus.';
  return [{ code: 'cpu_fallback', message }];
}

/** A loopback address means another engine on each machine of a fleet, so there it cannot name what did the work. */
function machineOf({ lane: { machine, engine }, placement }: Setting): string | null {
  const isThere = machine !== undefined && (engine === BUILTIN || isLoopback(new URL(engine).hostname));
  return isThere ? machine : placement.machine;
}

const hashOf = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 24);

function workloadOf(spec: TextSpec, { engine }: Lane, { prompt, rate }: Point): RawResult['workload'] {
  const sweep = spec.kind === 'sweep' ? spec : null;
  return {
    api: spec.api,
    temperature: spec.temperature,
    prompt: prompt && hashOf(prompt),
    dataset: sweep?.dataset?.sha256 ?? null,
    shared_prefix: sweep?.shared_prefix ?? 0,
    arrival: rate === null ? null : (sweep?.arrival ?? null),
    extra_body: engine === BUILTIN ? null : spec.extra_body,
  };
}

/** What was asked, under the names that bench-race's imported results have. Results that differ here are unlike. */
function setupOf(spec: TimedSpec): RawResult['setup'] {
  if (spec.kind === 'compute') return { algorithm: spec.algorithm, n: spec.n, threads: spec.threads };
  const { workflow, prompt, negative_prompt, steps, width, height, sampler, scheduler, cfg, count } = spec;
  if (workflow) return { workflow: hashOf(canonical(workOf(workflow as Graph))), count };
  return {
    prompt: hashOf(JSON.stringify([prompt, negative_prompt])),
    steps,
    width,
    height,
    sampler,
    scheduler,
    cfg,
    count,
  };
}

/** A point with no figures. Its id depends only on its place in its run, so it survives any copying. */
export function emptyResult(order: Order, setting: Setting, point: Point, error: string | null): RawResult {
  const { spec, run_id, date } = order;
  const { index, lane, facts, placement, sizing = null } = setting;
  const { isl, osl, concurrency, rate } = point;
  const identity = JSON.stringify([run_id, index, isl, osl, concurrency, ...(rate === null ? [] : [rate])]);
  return {
    id: hashOf(identity),
    run_id,
    kind: spec.kind,
    status: error === null ? 'cancelled' : 'failed',
    error,
    date,
    label: spec.label,
    lane: index,
    method: methodOf(spec),
    machine: machineOf(setting),
    machine_id: placement.machine_id,
    model_raw: spec.kind === 'compute' ? null : lane.model,
    model_prefix: null,
    model_digest: facts?.digest ?? null,
    ...namesOf(spec, setting),
    spec_method: facts?.specMethod ?? null,
    disagg: facts?.disagg ?? null,
    isl,
    osl,
    concurrency,
    rate,
    workload: isText(spec) ? workloadOf(spec, lane, point) : null,
    engine: facts && {
      kind: facts.kind,
      url: lane.engine === BUILTIN ? null : lane.engine,
      model: facts.model,
      version: facts.version,
      backend: facts.backend,
      context: facts.context,
      sizing,
    },
    setup: isTimed(spec) ? setupOf(spec) : {},
    details: {},
    source: null,
    metered: null,
    flags: [],
    metrics: { completed: 0, failed: 0 },
    intervals: {},
  };
}

export function measuredResult(
  order: Order,
  setting: Setting & { facts: SessionFacts },
  point: Point,
  measurement: Measurement,
  cancelled: boolean,
): RawResult {
  const { repeats, cutShort } = measurement;
  const sweep = order.spec.kind === 'sweep' ? order.spec : null;
  const { facts } = setting;
  const empty = emptyResult(order, setting, point, null);
  const metrics = metricsOf(measurement, empty.gpus);
  const { completed = 0, failed = 0 } = metrics;
  // Part of a point is not the workload that it names, so it keeps its records and no figures.
  if (cancelled) return { ...empty, metrics: { completed, failed } };
  if (completed === 0)
    return { ...empty, status: 'failed', error: repeats[0]?.requests[0]?.error ?? cutShort, metrics };
  if (cutShort) {
    const error = `The engine stopped answering after ${plural(completed, 'request')}. ${cutShort}`;
    return { ...empty, status: 'failed', error, metrics: { completed, failed } };
  }
  const evidence = { measurement, metrics, facts, ...point, sharedPrefix: sweep?.shared_prefix ?? 0 };
  const result: RawResult = {
    ...empty,
    status: 'ok',
    flags: [...flagsOf(evidence), ...contradiction(empty, facts)],
    metrics: facts.loadMs === null ? metrics : { ...metrics, load_ms: facts.loadMs },
    intervals: intervalsOf(repeats, metrics, point),
  };
  if (sweep?.slo) result.metrics.slo_met = Number(missesOf(result, sweep.slo).length === 0);
  return result;
}
