// A run's settings and machines as lists of facts, for its page and for a report. A setting that was not used is left out.
import { ALGORITHM_NAMES } from './compute/defaults.ts';
import type { ComputeSpec } from './compute/spec.ts';
import { formatBytes, formatCount, plural } from './format.ts';
import type { ImageSpec } from './image/spec.ts';
import type { Machine } from './machine.ts';
import { describeLoad, describeSize, formatCounts } from './run-words.ts';
import type { RaceSpec, Spec, SweepSpec, TextSpec } from './spec.ts';
import { capitalized, oneLine } from './text.ts';

/** A null value is unknown. */
export type Facts = Record<string, string | null | undefined>;

const seconds = (value: number): string => `${value.toLocaleString('en-US')} s`;

function raceWork(spec: RaceSpec): Facts {
  return {
    Input: spec.isl.length > 0 ? `${formatCounts(spec.isl)} tokens` : 'A written prompt',
    Output: `Up to ${plural(spec.max_tokens, 'token')}`,
  };
}

function sweepWork({ method, isl, osl, dataset, shared_prefix }: SweepSpec): Facts {
  const length = (tokens: number | null): string => {
    if (tokens === null) return "The dataset's own";
    return `${method === 'inferencex' ? 'Drawn at random, up to ' : ''}${plural(tokens, 'token')}`;
  };
  return {
    Method: method === 'inferencex' ? "InferenceX's" : "Pitwall's",
    ...(dataset && {
      Dataset: `${dataset.path} (${plural(dataset.prompts, 'prompt')}, ${dataset.sha256.slice(0, 12)})`,
    }),
    Input: length(isl),
    Output: length(osl),
    'Shared prefix': shared_prefix > 0 ? plural(shared_prefix, 'token') : 'None',
  };
}

function rampOf({ ramp_s }: SweepSpec): string {
  if (ramp_s === null) return 'Scaled with the load';
  return ramp_s === 0 ? 'None' : seconds(ramp_s);
}

function sweepLoad(spec: SweepSpec): Facts {
  const { rate, arrival, concurrency, requests, duration_s, slo, workers } = spec;
  const cap = concurrency.map((most) => `, at most ${formatCount(most)} in flight`).join('');
  return {
    Load: capitalized(describeLoad(spec)),
    ...(rate.length > 0 ? { Arrival: (arrival === 'poisson' ? 'Poisson' : 'Constant') + cap } : { Ramp: rampOf(spec) }),
    ...(duration_s !== null && { Duration: `${seconds(duration_s)} per point` }),
    ...(requests !== null && { Requests: `${formatCount(requests)} per point` }),
    ...(requests === null && duration_s === null && { Requests: 'Scaled with the load' }),
    ...(slo !== null && { SLO: slo }),
    ...(workers !== null && { Workers: formatCount(workers) }),
  };
}

function textFacts(spec: TextSpec): Facts {
  return {
    ...(spec.kind === 'race' ? raceWork(spec) : { ...sweepWork(spec), ...sweepLoad(spec) }),
    Repeats: formatCount(spec.repeat),
    'Warm-up': spec.warmup === null ? 'Scaled with the load' : plural(spec.warmup, 'request'),
    Temperature: String(spec.temperature),
    Seed: spec.seed === null ? 'Not fixed' : String(spec.seed),
    API: spec.api,
    ...(spec.tokenizer !== null && { Tokenizer: spec.tokenizer }),
    ...(spec.extra_body && { 'Extra body': oneLine(JSON.stringify(spec.extra_body), 1000) }),
    ...(spec.header_names.length > 0 && { Headers: `${spec.header_names.join(', ')} (values are not stored)` }),
  };
}

function computeFacts({ algorithm, n, threads, repeat, warmup }: ComputeSpec): Facts {
  return {
    Algorithm: ALGORITHM_NAMES[algorithm],
    N: formatCount(n),
    Threads: threads === null ? 'All that a machine has' : formatCount(threads),
    Repeats: formatCount(repeat),
    'Warm-up': plural(warmup, 'round'),
  };
}

function imageFacts(spec: ImageSpec): Facts {
  const { workflow, steps, sampler, scheduler, cfg, seed } = spec;
  return {
    ...(workflow
      ? { Workflow: `Your own, of ${plural(Object.keys(workflow).length, 'node')}` }
      : { Size: describeSize(spec), Steps: formatCount(steps), Sampler: `${sampler}, ${scheduler}`, CFG: String(cfg) }),
    Seed: seed === null ? 'Drawn for the run' : String(seed),
    Images: `${formatCount(spec.count)} in each repeat`,
    Repeats: formatCount(spec.repeat),
    'Warm-up': plural(spec.warmup, 'image'),
    Timeout: `${seconds(spec.timeout_s)} for each image`,
  };
}

export function settingFacts(spec: Spec): Facts {
  return {
    ...(spec.kind === 'compute' ? computeFacts(spec) : spec.kind === 'image' ? imageFacts(spec) : textFacts(spec)),
    ...(spec.start_deadline_s !== undefined && { 'Start waits': `At most ${seconds(spec.start_deadline_s)}` }),
  };
}

/** A plan's lanes have settings of their own. Those that they all have are said once. */
export function splitShared(lanes: readonly Facts[]): { shared: Facts; own: Facts[] } {
  const part = (facts: Facts, isShared: boolean): Facts =>
    Object.fromEntries(
      Object.entries(facts).filter(([name, value]) => lanes.every((other) => other[name] === value) === isShared),
    );
  return { shared: part(lanes[0] ?? {}, true), own: lanes.map((facts) => part(facts, false)) };
}

export function machineFacts({ name, os, arch, cpu, cores, memory_bytes, gpus }: Machine): Facts {
  const cards = (gpus ?? []).map(
    (gpu) => `${gpu.name}${gpu.memory_bytes ? ` (${formatBytes(gpu.memory_bytes)})` : ''}`,
  );
  const counted = [...new Set(cards)].map((card) => `${cards.filter((one) => one === card).length} × ${card}`);
  const drivers = [...new Set(gpus?.flatMap(({ driver }) => driver ?? []))];
  return {
    Name: name,
    System: `${os}, ${arch}`,
    CPU: [cpu, plural(cores, 'thread')].filter(Boolean).join(', '),
    Memory: formatBytes(memory_bytes),
    GPUs: gpus && (counted.join(', ') || 'None'),
    ...(drivers.length > 0 && { Driver: drivers.join(', ') }),
  };
}
