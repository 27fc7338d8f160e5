import type { JobEvent } from '../../src/core/events.ts';
import type { Machine } from '../../src/core/machine.ts';
import type { RawResult, RequestRecord } from '../../src/core/result.ts';
import { parseSpec } from '../../src/core/spec.ts';
import type { Workbench } from '../../src/jobs/job.ts';
import { runJob } from '../../src/jobs/run-job.ts';
import { codesOf } from './flags.ts';

export const MACHINE: Machine = {
  id: 'machine-1',
  name: 'bench',
  os: 'linux',
  arch: 'x64',
  cpu: 'Test CPU',
  cores: 2,
  memory_bytes: 2 ** 34,
  host: null,
  bandwidth_gb_s: null,
  gpus: [],
  overridden: [],
};

export interface Extras {
  keys?: Record<string, string>;
  extras?: Workbench['extras'];
  flags?: Workbench['flags'];
  onEvent?(event: JobEvent, cancel: () => void): void;
}

/** Runs a job in this process. */
export async function job(spec: object, { keys = {}, extras, flags, onEvent }: Extras = {}) {
  const events: JobEvent[] = [];
  const controller = new AbortController();
  const emit = (event: JobEvent) => {
    events.push(event);
    onEvent?.(event, () => controller.abort());
  };
  const order = { run_id: 'run-1', date: '2026-01-02', spec: parseSpec(spec) };
  await runJob({ ...order, machine: MACHINE, keys, extras, flags, emit, signal: controller.signal });
  const points = events.filter((event) => event.type === 'result');
  // A busy test machine may rightly raise it, which says nothing of the engine under test.
  const results = points.map(({ result }) => ({
    ...result,
    flags: result.flags.filter(({ code }) => code !== 'client_saturated'),
  }));
  const result = results[0] as RawResult;
  const records = events
    .slice(0, events.indexOf(points[0] as JobEvent))
    .flatMap((event) => (event.type === 'records' && event.lane === result.lane ? event.records : []))
    .sort((a, b) => a.position - b.position)
    .map(({ json }): RequestRecord => JSON.parse(json));
  return {
    events,
    results,
    result,
    metrics: result.metrics,
    records,
    flags: codesOf(result),
  };
}

/** One small point against the model `fake`. */
export function sweep(url: string, fields: object = {}, extras?: Extras) {
  const defaults = { isl: 16, osl: 5, concurrency: [1], requests: 1, warmup: 0 };
  return job({ kind: 'sweep', lanes: [{ engine: url, model: 'fake' }], ...defaults, ...fields }, extras);
}

export function race(url: string, fields: object = {}, extras?: Extras) {
  return job({ kind: 'race', lanes: [{ engine: url, model: 'fake' }], max_tokens: 5, ...fields }, extras);
}
