// AIPerf's profile_export_aiperf.json, and the export of genai-perf, which it succeeded and imitates.
import { isObject } from '../../../core/json.ts';
import { sum } from '../../../core/stats.ts';
import { oneLine } from '../../../core/text.ts';
import { timeOf } from '../../dates.ts';
import { type Item, type Json, type JsonFormat, type ParsedResult, RowError, type RowReader } from '../../format.ts';
import type { Input } from '../../input.ts';
import { booleanOf, countOf, figureOf, nameOf } from '../../values.ts';
import { askedOf, isWarmUp, phaseOf } from './aiperf-config.ts';
import { at, objectOf, objectsOf, stated } from './fields.ts';
import { type Figures, type Said, servingResult } from './serving.ts';

const MS_IN = new Map(Object.entries({ ns: 1e-6, us: 1e-3, ms: 1, s: 1000, sec: 1000, seconds: 1000 }));
const STATISTICS = { mean: 'avg', median: 'p50', std: 'std', p75: 'p75', p90: 'p90', p95: 'p95', p99: 'p99' };
const STREAMED = { ttft: 'time_to_first_token', tpot: 'inter_token_latency', itl: 'inter_chunk_latency' };
const MARKS = ['request_latency', 'request_throughput', 'time_to_first_token'];

function plain(metrics: Json, name: string, statistic = 'avg'): number | null {
  return figureOf(at(metrics[name], statistic), `${name}.${statistic}`);
}

function inUnit(
  metrics: Json,
  name: string,
  statistic: string,
  factorOf: (unit: string) => number | undefined,
): number | null {
  const value = plain(metrics, name, statistic);
  if (value === null) return null;
  const unit = nameOf(at(metrics[name], 'unit'), `${name}.unit`) ?? '';
  const factor = factorOf(unit.toLowerCase());
  if (factor !== undefined) return value * factor;
  throw new RowError(`${name} is in "${oneLine(unit, 30)}", which is no unit that Pitwall knows for it.`);
}

function milliseconds(metrics: Json, name: string, statistic = 'avg'): number | null {
  return inUnit(metrics, name, statistic, (unit) => MS_IN.get(unit));
}

function perSecond(metrics: Json, name: string, statistic = 'avg'): number | null {
  return inUnit(metrics, name, statistic, (unit) =>
    /^(tokens|requests)\/s(ec)?(\/user)?$/.test(unit) ? 1 : undefined,
  );
}

function countsOf(row: Json, metrics: Json): Figures {
  const count = (name: string): number | null => countOf(plain(metrics, name), name);
  const errors = objectsOf(row.error_summary).map((error) => countOf(error.count, 'error_summary.count') ?? 0);
  const failed = count('error_request_count') ?? (Array.isArray(row.error_summary) ? sum(errors) : null);
  // Where every request failed it writes no count of the others.
  return { completed: count('request_count') ?? (failed && !metrics.request_latency ? 0 : null), failed };
}

function figuresOf(metrics: Json, { concurrency, setup }: Pick<ParsedResult, 'concurrency' | 'setup'>): Figures {
  const prefill = 'prefill_throughput' in metrics ? 'prefill_throughput' : 'prefill_throughput_per_user';
  const figures: Figures = {
    duration_s: (milliseconds(metrics, 'benchmark_duration') ?? Number.NaN) / 1000,
    total_input_tokens: plain(metrics, 'total_isl'),
    total_output_tokens: plain(metrics, 'total_osl'),
    mean_input_tokens: plain(metrics, 'input_sequence_length'),
    mean_output_tokens: plain(metrics, 'output_sequence_length'),
    request_throughput: perSecond(metrics, 'request_throughput'),
    output_throughput: perSecond(metrics, 'output_token_throughput'),
    total_token_throughput: perSecond(metrics, 'total_token_throughput'),
    request_goodput: perSecond(metrics, 'goodput') ?? perSecond(metrics, 'request_goodput'),
    median_first_answer_ms: milliseconds(metrics, 'time_to_first_output_token', 'p50'),
    // Each request's speed, then averaged, which is not the inverse of a TPOT statistic.
    mean_request_tok_s: perSecond(metrics, 'output_token_throughput_per_user'),
    // With more streams, part of a TTFT is waiting.
    prefill_tok_s: concurrency === 1 ? perSecond(metrics, prefill, 'p50') : null,
  };
  const { output_throughput: output, request_throughput: requests, mean_input_tokens: input } = figures;
  if (output && requests && input) figures.total_token_throughput ??= output + requests * input;
  for (const [ours, theirs] of Object.entries({
    e2el: 'request_latency',
    ...(setup.streaming !== false && STREAMED),
  })) {
    for (const [statistic, key] of Object.entries(STATISTICS)) {
      figures[`${statistic}_${ours}_ms`] = milliseconds(metrics, theirs, key);
    }
  }
  return figures;
}

function statusOf(row: Json): Partial<ParsedResult> {
  if (booleanOf(row.was_cancelled, 'was_cancelled')) return { status: 'cancelled' };
  if (booleanOf(row.is_complete, 'is_complete') !== false) return {};
  return { status: 'failed', error: 'AIPerf marked the run as incomplete.' };
}

/** Telemetry names the GPUs that were watched, which need not be those that served. */
function watchedGpus(row: Json): string | null {
  const gpus = Object.values(objectOf(at(row, 'telemetry_data.endpoints'))).flatMap((endpoint) =>
    Object.values(objectOf(at(endpoint, 'gpus'))),
  );
  return [...new Set(gpus.flatMap((gpu) => nameOf(at(gpu, 'gpu_name'), 'gpu_name') ?? []))].sort().join(' + ') || null;
}

function read(row: Json, number: number, input: Input): Item[] {
  const phase = phaseOf(row, input.path);
  if (phase && isWarmUp(phase)) return [{ type: 'skipped', reason: 'It is the warm-up of an AIPerf run.' }];
  const config = objectOf(row.input_config);
  const metrics = isObject(row.records) ? row.records : row;
  const asked = askedOf(config, phase);
  const firstSent = milliseconds(metrics, 'min_request_timestamp');
  const started = timeOf(firstSent && Math.round(firstSent), 'min_request_timestamp');
  const local = timeOf(row.start_time, 'start_time');
  const said: Said = {
    ...asked,
    ...statusOf(row),
    method: 'perf_analyzer' in config || 'service_kind' in config ? 'genai-perf' : 'aiperf',
    date: (started ?? local)?.slice(0, 10),
    details: stated({
      started_at: started,
      local_time: local?.slice(0, 19),
      tool_version: nameOf(row.aiperf_version, 'aiperf_version'),
      watched_gpus: watchedGpus(row),
    }),
  };
  const result = servingResult(said, { ...countsOf(row, metrics), ...figuresOf(metrics, asked) });
  return [{ type: 'result', row: number, result }];
}

export const aiperf: JsonFormat = {
  name: 'aiperf',
  detect: (row: Json): boolean =>
    ('input_config' in row && 'was_cancelled' in row) ||
    MARKS.some((name) => isObject(row[name]) && 'unit' in row[name]),
  reader(input: Input): RowReader {
    return (row: Json, number: number): Item[] => read(row, number, input);
  },
};
