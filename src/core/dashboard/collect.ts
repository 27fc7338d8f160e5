// Turns results into a chart's series and points.
import { canonical } from '../canonical.ts';
import { hasFlag } from '../flags.ts';
import { groupBy } from '../lists.ts';
import { idOfMachine } from '../machine-id.ts';
import { seriesOf } from '../pareto.ts';
import { misfitOf, ownershipOf, throughputOf } from '../registry/cost.ts';
import { MODEL_MISMATCH } from '../registry/doubts.ts';
import { ownCostOf } from '../registry/own-cost.ts';
import type { Registry } from '../registry/registry.ts';
import type { Result } from '../result.ts';
import { askedInWords, isOwn, setUpsOf } from './conditions.ts';
import type { Curves, Figures, Point, Series } from './curves.ts';
import { LATENCIES, STATISTICS } from './measures.ts';
import { modelOf } from './names.ts';
import { parallelismOf } from './parallelism.ts';
import { workloadKey } from './workload.ts';

/** Short enough for a link. At 52 bits, two series of one store are not expected to meet. */
function shortKey(text: string): string {
  let [high, low] = [0x811c9dc5, 0x9e3779b9];
  for (let at = 0; at < text.length; at++) {
    high = Math.imul(high ^ text.charCodeAt(at), 0x01000193);
    low = Math.imul(low ^ text.charCodeAt(at) ^ (high >>> 15), 0x85ebca6b);
  }
  return ((high >>> 0) * 2 ** 20 + (low >>> 12)).toString(36).padStart(11, '0');
}

/** A sweep of a remote H200 by InferenceX's method is alike in all else, and must not take a published curve's place. */
const identityOf = (result: Result): string => `${isOwn(result)} ${seriesOf(result)}`;

const KEPT = [
  ...STATISTICS.flatMap((statistic) => LATENCIES.map((latency) => `${statistic}_${latency}`)),
  'input_tput_per_prefill_gpu',
  'output_tput_per_decode_gpu',
  'server_gpu_cache_hit_rate',
  'request_throughput',
  'prefill_tok_s',
];

function figuresOf(result: Result, registry: Registry): Figures {
  const { metrics } = result;
  const { per, total, input, output } = throughputOf(metrics);
  const units = per === 'gpu' ? (result.gpus ?? Number.NaN) : 1;
  const ownership = ownershipOf(result, registry);
  const own = ownership && ownCostOf(result, ownership);
  const derived = {
    tput_total: total,
    tput_input: input,
    tput_output: output,
    measured_j_total: metrics.measured_j_per_token ?? metrics.joules_per_total_token,
    measured_j_input: metrics.joules_per_input_token,
    measured_j_output: metrics.measured_j_per_output_token ?? metrics.joules_per_output_token,
    measured_w: (per === 'gpu' ? metrics.avg_power_w : undefined) ?? (metrics.mean_power_w ?? Number.NaN) / units,
    own_usd_per_hour: own && (own.hardware_usd_per_hour + (own.electricity_usd_per_hour ?? 0)) / units,
    // What was metered is not all-in.
    own_kw: (ownership?.power_w ?? Number.NaN) / 1000 / units,
  };
  const figures: Figures = {};
  for (const name of KEPT) if (metrics[name] !== undefined) figures[name] = metrics[name];
  for (const [name, value] of Object.entries(derived)) if (Number.isFinite(value)) figures[name] = value as number;
  return figures;
}

function variantOf(result: Result): string | null {
  const { setup } = result;
  const words = [
    hasFlag(result, 'mixed_hardware') && `${setup.prefill_hw} → ${setup.decode_hw}`,
    hasFlag(result, MODEL_MISMATCH) && result.model_raw,
    (result.gpus === 0 || hasFlag(result, 'cpu_fallback')) && 'CPU',
  ];
  return words.filter(Boolean).join(' · ') || null;
}

function describe(result: Result, key: string, origin: Series['origin'], registry: Registry): Series {
  const { kind, hardware, framework, precision, isl, osl, method, machine } = result;
  const { per } = throughputOf(result.metrics);
  const ownership = ownershipOf(result, registry);
  const [machine_id, variant] = [idOfMachine(result), variantOf(result)];
  const is_listed = !ownership && misfitOf(result, registry) === null;
  const isPlain = is_listed && per === 'gpu' && machine_id === null;
  const speculation = result.spec_method?.toLowerCase() ?? 'none';
  return {
    ...{ key, origin, kind, model: modelOf(result), workload: workloadKey(result), hardware, framework, precision },
    ...{ spec_method: speculation === 'none' ? null : speculation, disagg: result.disagg ?? false, isl, osl, method },
    ...{ machine, machine_id, variant, per, is_listed, ...(ownership && { ownership }) },
    // A price for one GPU must never reach a series that counts by the machine, or one that ran on its CPU.
    price_key: (isPlain && hardware) || shortKey(JSON.stringify([machine_id ?? machine, hardware, per, variant])),
  };
}

function pointOf(result: Result, id: string, series: string, registry: Registry): Point {
  const { run_id, date, gpus, concurrency, rate, engine, details } = result;
  const version = [engine?.version, details.image, details.version].find((one) => typeof one === 'string') ?? null;
  const flags = result.flags.map(({ code }) => code);
  const [parallelism, figures] = [parallelismOf(result), figuresOf(result, registry)];
  return { id, series, run_id, date, gpus, concurrency, rate, parallelism, version, flags, figures };
}

export interface Identified {
  result: Result;
  /** The same for the results of one series. */
  identity: string;
  /** What sets that series apart beyond its names and lengths, or empty. */
  conditions: string;
}

/** Of the results that succeeded. */
export function identified(results: Iterable<Result>): Identified[] {
  const succeeded = [...results].filter(({ status }) => status === 'ok');
  return [...groupBy(succeeded, identityOf)].flatMap(([named, alike]) => {
    const setUps = setUpsOf(alike);
    return alike.map((result) => {
      const conditions = [...askedInWords(result), ...(setUps.get(result) ?? [])].join(' · ');
      const identity = conditions ? `${named} ${conditions} ${canonical(result.workload?.extra_body)}` : named;
      return { result, identity, conditions };
    });
  });
}

/** Of the results that succeeded. An overlay's series and points have keys of their own, so both can be drawn. */
export function collect(results: Iterable<Result>, registry: Registry, isOverlay = false): Omit<Curves, 'runs'> {
  const known = new Map<string, Series>();
  const mark = isOverlay ? 'o' : '';
  const points = identified(results).map(({ result, identity, conditions }) => {
    const origin = isOverlay ? 'overlay' : isOwn(result) ? 'own' : 'imported';
    const series = known.get(identity) ?? {
      ...describe(result, mark + shortKey(identity), origin, registry),
      ...(conditions && { conditions }),
    };
    known.set(identity, series);
    return pointOf(result, mark + result.id, series.key, registry);
  });
  return { series: [...known.values()], points };
}
