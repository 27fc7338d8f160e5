import { createHash } from 'node:crypto';
import { BUILTIN } from '../core/defaults.ts';
import type { RawResult } from '../core/result.ts';
import { METHOD } from '../core/run.ts';
import type { Lane } from '../core/spec.ts';
import type { SessionFacts } from '../engines/engine.ts';
import { flagsOf } from '../measure/flags.ts';
import { metricsOf } from '../measure/metrics.ts';
import type { Measurement } from '../measure/record.ts';
import type { Order } from './job.ts';
import type { Placement } from './placement.ts';

/** One workload under one load. */
export interface Point {
  isl: number | null;
  /** The written prompt, when `isl` is null. */
  prompt: string | null;
  osl: number;
  concurrency: number;
}

/** What a lane's results have in common. `facts` is null when its model never loaded. */
export interface Setting {
  index: number;
  lane: Lane;
  facts: SessionFacts | null;
  placement: Placement;
}

/** A point with no figures. Its id depends only on its place in its run, so it survives any copying. */
export function emptyResult(order: Order, setting: Setting, point: Point, error: string | null): RawResult {
  const { spec, run_id, date } = order;
  const { index, lane, facts, placement } = setting;
  const { isl, osl, concurrency } = point;
  const identity = JSON.stringify([run_id, index, isl, osl, concurrency]);
  // Neither Ollama nor the built-in engine speculates or disaggregates; other servers do not say.
  const isPlain = facts !== null && facts.kind !== 'openai';
  return {
    id: createHash('sha256').update(identity).digest('hex').slice(0, 24),
    run_id,
    kind: spec.kind,
    status: error === null ? 'cancelled' : 'failed',
    error,
    date,
    label: spec.label,
    lane: index,
    method: METHOD,
    machine: placement.machine,
    machine_id: placement.machine_id,
    model_raw: lane.model,
    model_digest: facts?.digest ?? null,
    hardware_raw: spec.hardware ?? placement.hardware_raw,
    framework_raw: spec.framework ?? facts?.framework ?? null,
    precision_raw: spec.precision ?? facts?.quantization ?? null,
    spec_method: isPlain ? 'none' : null,
    disagg: isPlain ? false : null,
    // A count detected for other hardware than the user named cannot be trusted.
    gpus: spec.gpus ?? (spec.hardware !== null && placement.gpus === 0 && !facts?.backend ? null : placement.gpus),
    isl,
    osl,
    concurrency,
    engine: facts && {
      kind: facts.kind,
      url: lane.engine === BUILTIN ? null : lane.engine,
      model: facts.model,
      version: facts.version,
      backend: facts.backend,
      context: facts.context,
    },
    flags: [],
    metrics: { completed: 0, failed: 0 },
  };
}

export function measuredResult(
  order: Order,
  setting: Setting & { facts: SessionFacts },
  point: Point,
  measurement: Measurement,
  cancelled: boolean,
): RawResult {
  const { records } = measurement;
  const { facts } = setting;
  const empty = emptyResult(order, setting, point, null);
  const metrics = metricsOf(measurement, empty.gpus);
  const { completed = 0, failed = 0 } = metrics;
  // Part of a point is not the workload that it names, so it keeps its records and no figures.
  if (cancelled) return { ...empty, metrics: { completed, failed } };
  if (completed === 0) return { ...empty, status: 'failed', error: records[0]?.error ?? null, metrics };
  return {
    ...empty,
    status: 'ok',
    flags: flagsOf({ records, facts, ...point }),
    metrics: facts.loadMs === null ? metrics : { ...metrics, load_ms: facts.loadMs },
  };
}
