// GuideLLM's JSON report, from 0.2 on. Its settings moved in 0.4 and again in 0.7, so each has several paths.
import { plural } from '../../../core/format.ts';
import { isObject } from '../../../core/json.ts';
import type { Flag } from '../../../core/result.ts';
import { timeOf } from '../../dates.ts';
import { type Item, type Json, type JsonFormat, type ParsedResult, RowError, type RowReader } from '../../format.ts';
import { countOf, figureOf, nameOf } from '../../values.ts';
import { at, datasetOf, objectOf, objectsOf, partOf, settings, stated } from './fields.ts';
import { type Figures, type Said, servingResult } from './serving.ts';

const STATISTICS = {
  mean: 'mean',
  median: 'median',
  std: 'std_dev',
  p75: 'percentiles.p75',
  p90: 'percentiles.p90',
  p95: 'percentiles.p95',
  p99: 'percentiles.p99',
  'p99.9': 'percentiles.p999',
};

const TIMES: [theirs: string, ours: string, toMs: number][] = [
  ['time_to_first_token_ms', 'ttft', 1],
  ['inter_token_latency_ms', 'tpot', 1],
  ['request_latency', 'e2el', 1000],
  // It includes the wait for the first token, so it is no TPOT.
  ['time_per_output_token_ms', 'e2el_per_token', 1],
];

function figuresOf(benchmark: Json): Figures {
  const figure = (path: string): number | null => figureOf(at(benchmark, path), path);
  const metric = (name: string, statistic = 'mean'): number | null => figure(`metrics.${name}.successful.${statistic}`);
  const count = (status: string): number | null =>
    countOf(at(benchmark, `metrics.request_totals.${status}`, `request_totals.${status}`), `request_totals.${status}`);
  const seconds = figure('duration');
  const figures: Figures = {
    completed: count('successful'),
    failed: count('errored'),
    unfinished: count('incomplete') || null,
    duration_s: seconds,
    // It counts 0 where the server gave no counts.
    total_input_tokens: metric('prompt_token_count', 'total_sum') || null,
    total_output_tokens: metric('output_token_count', 'total_sum') || null,
    mean_input_tokens: metric('prompt_token_count') || null,
    mean_output_tokens: metric('output_token_count') || null,
    mean_concurrency: metric('request_concurrency'),
    request_goodput: metric('request_goodput'),
    reported_output_throughput: metric('output_tokens_per_second') || null,
  };
  for (const [theirs, ours, toMs] of TIMES) {
    for (const [statistic, path] of Object.entries(STATISTICS)) {
      figures[`${statistic}_${ours}_ms`] = (metric(theirs, path) ?? Number.NaN) * toMs;
    }
  }
  // Some versions start their rates at the first token, so totals over the duration are used. But a request that
  // straddles a warm-up or cool-down is whole in those totals, and only its own rates leave out what fell outside.
  const trimmed = (figure('warmup_duration') ?? 0) + (figure('cooldown_duration') ?? 0);
  if (seconds && figures.total_output_tokens && trimmed < seconds / 100) return figures;
  return {
    ...figures,
    request_throughput: metric('requests_per_second'),
    output_throughput: figures.reported_output_throughput,
    total_token_throughput: metric('tokens_per_second') || null,
  };
}

function loadOf(benchmark: Json): Pick<ParsedResult, 'concurrency' | 'rate' | 'setup'> {
  const strategy = objectOf(at(benchmark, 'config.strategy', 'args.strategy'));
  const type = nameOf(strategy.type_, 'strategy.type_')?.toLowerCase();
  const rate = figureOf(strategy.rate, 'strategy.rate') || null;
  // At a rate the strategy holds a cap even where the user set none.
  const cap = rate
    ? at(benchmark, 'config.profile.max_concurrency', 'args.profile.max_concurrency')
    : strategy.max_concurrency;
  const concurrency = type === 'synchronous' ? 1 : countOf(strategy.streams ?? cap, 'strategy.streams') || null;
  return { concurrency, rate, setup: stated({ strategy: type, scenario: type === 'trace' ? type : null }) };
}

/** Synthetic data is described by an object, by JSON, or as `prompt_tokens=256,output_tokens=128`. */
function workloadOf(report: Json, benchmark: Json): Pick<ParsedResult, 'isl' | 'osl' | 'setup'> {
  const sources = [at(report, 'config.spec.data', 'args.data') ?? at(benchmark, 'request_loader.data')].flat();
  const [data] = sources;
  const text = sources.length > 1 ? '' : typeof data === 'string' ? data : JSON.stringify(data ?? '');
  const asked = (name: string): number | null =>
    countOf(new RegExp(`(?<!\\w)${name}['"]? ?[=:] ?['"]?(\\d+)`, 'i').exec(text)?.[1], name);
  const isl = asked('prompt_tokens');
  const named = sources.length > 1 ? sources : isObject(data) ? at(data, 'source', 'path', 'kind') : data;
  const setup = stated({
    dataset: isl ? 'synthetic' : datasetOf(named),
    isl_deviation: asked('prompt_tokens_stdev'),
    osl_deviation: asked('output_tokens_stdev'),
    shared_prefix: asked('prefix_tokens'),
    turns: asked('turns'),
  });
  return { isl, osl: asked('output_tokens'), setup };
}

function unfinishedFlag({ completed, unfinished }: Figures): Flag[] {
  if (!unfinished || unfinished < (completed ?? 0) / 10) return [];
  const message =
    `${plural(unfinished, 'request')} had not ended when time ran out. Throughput leaves out their tokens, and ` +
    'latency the slowest requests. Measure for longer.';
  return [{ code: 'unfinished', message }];
}

function resultOf(report: Json, benchmark: Json): ParsedResult {
  const figures = figuresOf(benchmark);
  const [load, workload] = [loadOf(benchmark), workloadOf(report, benchmark)];
  const started = timeOf(benchmark.start_time, 'start_time');
  const model = at(benchmark, 'config.backend.model', 'worker.backend_model') || at(report, 'args.model');
  const said: Said = {
    ...load,
    ...workload,
    method: 'guidellm',
    date: started?.slice(0, 10),
    model_raw: nameOf(model, 'model'),
    setup: { ...load.setup, ...workload.setup, ...settings({ streaming: at(benchmark, 'config.backend.stream') }) },
    details: stated({ started_at: started, tool_version: nameOf(at(report, 'metadata.guidellm_version'), 'version') }),
    flags: figures.completed ? unfinishedFlag(figures) : [],
  };
  return servingResult(said, figures);
}

function read(report: Json, number: number): Item[] {
  const benchmarks = objectsOf(report.benchmarks);
  if (benchmarks.length === 0) throw new RowError('It is a GuideLLM report with no benchmarks. Run GuideLLM again.');
  if (benchmarks.some((one) => 'benchmarks' in one)) {
    throw new RowError('It is a report of GuideLLM 0.1, whose layout is not read. Measure with 0.2 or later.');
  }
  return benchmarks.map((one, index) => partOf(number, `Benchmark ${index + 1}`, () => resultOf(report, one)));
}

export const guidellm: JsonFormat = {
  name: 'guidellm',
  detect: (row: Json): boolean =>
    Array.isArray(row.benchmarks) &&
    (at(row, 'metadata.guidellm_version', 'benchmarks.0.benchmarks.0.mode') !== undefined ||
      at(row, 'benchmarks.0.type_') === 'generative_benchmark'),
  reader: (): RowReader => read,
};
