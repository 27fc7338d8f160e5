// Compute and image runs with times of the test's choosing, made as the jobs make theirs.
import { randomUUID } from 'node:crypto';
import type { RunWithResults } from '../../src/core/api.ts';
import type { RawResult } from '../../src/core/result.ts';
import type { Run } from '../../src/core/run.ts';
import { type Lane, parseSpec, type TimedSpec } from '../../src/core/spec.ts';
import { WHOLE_WORK } from '../../src/jobs/points.ts';
import { emptyResult } from '../../src/jobs/result.ts';
import { timedFigures } from '../../src/measure/timed.ts';
import { beginRun } from '../../src/services/record/record-run.ts';
import { saveResult } from '../../src/store/results.ts';
import { endRun } from '../../src/store/runs.ts';
import type { Store } from '../../src/store/schema.ts';
import { MACHINE } from './jobs.ts';
import { resolved } from './records.ts';

export const COMFY_LANE = { engine: 'http://127.0.0.1:1', model: 'Tiny-fp16.safetensors' };

export const aCompute = (fields: object = {}) =>
  parseSpec({ kind: 'compute', lanes: [{}], n: 1e9, ...fields }) as TimedSpec;
export const anImage = (fields: object = {}) =>
  parseSpec({ kind: 'image', lanes: [COMFY_LANE], ...fields }) as TimedSpec;

/** A lane whose repeats take about `ms`. The rest is laid over its result, `metrics` and `details` key by key. */
export type Timing = Partial<RawResult> & { ms?: number; repeats?: number[] };

const machineNamed = (name: string) => ({ ...MACHINE, id: `id-${name}`, name });

function resultOf(run: Run, index: number, { ms = 1000, repeats, metrics, details, ...fields }: Timing): RawResult {
  const spec = run.spec as TimedSpec;
  const lane = spec.lanes[index] as Lane;
  const { name, id } = lane.machine ? machineNamed(lane.machine) : MACHINE;
  const placement = { machine: name, machine_id: id, hardware_raw: 'Test CPU', gpus: 0 };
  const setting = { index, lane, facts: null, placement };
  const empty = emptyResult({ run_id: run.id, date: '2026-01-02', spec }, setting, WHOLE_WORK, null);
  if (fields.status === 'failed')
    return { ...empty, details: { ...details }, metrics: { completed: 0, failed: 1 }, ...fields };
  const times = repeats ?? [0.995, 1, 1.005].map((share) => share * ms);
  const primes = 50_847_534;
  const [work, own, said] =
    spec.kind === 'compute'
      ? [{ primes_per_s: primes }, { primes, threads: spec.threads ?? 8 }, { node: '20.19.5' }]
      : [
          { images_per_min: 60 * spec.count, steps_per_s: spec.steps * spec.count },
          { images: spec.count * times.length, image_ms: ms, sample_ms: 0.8 * ms, decode_ms: 0.1 * ms },
          { torch: '2.9.0+cu130' },
        ];
  const figures = timedFigures(times, work as Record<string, number>);
  const engine = {
    kind: 'comfyui',
    url: lane.engine,
    model: lane.model,
    version: '0.3.64',
    backend: 'cpu',
    context: null,
  };
  return {
    ...{ ...empty, ...figures, status: 'ok', engine: spec.kind === 'image' ? engine : null },
    metrics: { ...figures.metrics, ...own, ...metrics } as RawResult['metrics'],
    details: { ...said, ...details },
    ...fields,
  };
}

function machinesOf({ lanes }: TimedSpec) {
  return lanes[0]?.machine ? lanes.map(({ machine }) => machineNamed(machine as string)) : undefined;
}

/** One timing for each lane. */
export function timedRun(spec: TimedSpec, ...timings: Timing[]): RunWithResults {
  const started_at = '2026-01-02T03:04:05.000Z';
  const run: Run = {
    ...{ id: randomUUID(), kind: spec.kind, status: 'ok', error: null, label: null, started_at, ended_at: started_at },
    ...{ spec, method: 'pitwall', machine: MACHINE, machines: machinesOf(spec), pitwall_version: '0.1.0' },
  };
  return { run, results: spec.lanes.map((_, lane) => resolved(resultOf(run, lane, timings[lane] ?? {}))) };
}

export async function storeTimed(store: Store, spec: TimedSpec, ...timings: Timing[]) {
  const run = await beginRun(store, spec, MACHINE, { machines: machinesOf(spec) });
  const results = spec.lanes.map((_, lane) => resultOf(run, lane, timings[lane] ?? {}));
  for (const result of results) await saveResult(store, result, []);
  await endRun(store, { ...run, status: 'ok', ended_at: new Date().toISOString() });
  return { id: run.id, results };
}

const benchRace = (run_id: string, type: string, settings: object, machine: object) => ({
  ...{ run_id, type, settings, timestamp: '2026-03-01T12:00:00+00:00', prompt_hash: 'ab12' },
  machines: [{ machine_id: 'box', status: 'complete', ...machine }],
});

export const benchRaceCompute = (id: string, elapsed_ms: number, n = 1e9) =>
  benchRace(
    id,
    'compute',
    { algorithm: 'segmented_sieve', n },
    { threads_used: 1, ok: true, primes_found: 50_847_534, elapsed_ms },
  );

export const benchRaceImage = (id: string, gen_time_ms: number, more: object = {}) =>
  benchRace(
    id,
    'image',
    { checkpoint_filename: COMFY_LANE.model, steps: 20, width: 512, height: 512, sampler: 'Euler', seed: 1, ...more },
    { gen_time_ms, total_ms: gen_time_ms + 50 },
  );
