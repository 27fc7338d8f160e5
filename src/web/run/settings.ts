// A spec in words. A setting that was not used is left out.
import { formatCount, plural } from '../../core/format.ts';
import type { RaceSpec, Spec, SweepSpec } from '../../core/spec.ts';
import { oneLine } from '../../core/text.ts';
import type { Facts } from '../ui/fact-list.tsx';
import { describeLoad, formatCounts } from './describe.ts';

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
    Load: describeLoad(spec).replace(/^./, (first) => first.toUpperCase()),
    ...(rate.length > 0 ? { Arrival: (arrival === 'poisson' ? 'Poisson' : 'Constant') + cap } : { Ramp: rampOf(spec) }),
    ...(duration_s !== null && { Duration: `${seconds(duration_s)} per point` }),
    ...(requests !== null && { Requests: `${formatCount(requests)} per point` }),
    ...(requests === null && duration_s === null && { Requests: 'Scaled with the load' }),
    ...(slo !== null && { SLO: slo }),
    ...(workers !== null && { Workers: formatCount(workers) }),
  };
}

export function settingFacts(spec: Spec): Facts {
  return {
    ...(spec.kind === 'race' ? raceWork(spec) : { ...sweepWork(spec), ...sweepLoad(spec) }),
    Repeats: formatCount(spec.repeat),
    'Warm-up': spec.warmup === null ? 'Scaled with the load' : plural(spec.warmup, 'request'),
    Temperature: String(spec.temperature),
    Seed: spec.seed === null ? 'Not fixed' : String(spec.seed),
    API: spec.api,
    ...(spec.start_deadline_s !== undefined && { 'Start waits': `At most ${seconds(spec.start_deadline_s)}` }),
    ...(spec.tokenizer !== null && { Tokenizer: spec.tokenizer }),
    ...(spec.extra_body && { 'Extra body': oneLine(JSON.stringify(spec.extra_body), 1000) }),
    ...(spec.header_names.length > 0 && { Headers: `${spec.header_names.join(', ')} (values are not stored)` }),
  };
}
