// Files in the layouts of other benchmark tools, with figures that can be checked by hand.
import { join } from 'node:path';
import { folderOf, importer } from './importing.ts';

/** Imports one file into a new store. Its name says nothing of it. */
export async function imported(content: unknown, name = 'file.json') {
  const { run, results, store } = await importer();
  const report = await run(join(folderOf({ [`x/y/${name}`]: content }), 'x/y', name));
  const all = await results();
  return {
    report,
    all,
    first: all[0] as (typeof all)[number],
    reasons: report.rejected.map((one) => one.reason),
    store,
  };
}

/** 20 requests of 1,000 tokens in and 100 out, in 10 seconds. */
export const vllmFile = (more = {}) => ({
  date: '20260301-235900',
  backend: 'vllm',
  label: null,
  model_id: 'acme/Tiny-1B',
  tokenizer_id: 'acme/Tiny-1B',
  num_prompts: 20,
  request_rate: 'inf',
  burstiness: 1,
  max_concurrency: 4,
  duration: 10,
  completed: 20,
  total_input_tokens: 20_000,
  total_output_tokens: 2000,
  request_throughput: 2,
  request_goodput: null,
  output_throughput: 200,
  total_token_throughput: 2200,
  mean_ttft_ms: 110,
  median_ttft_ms: 100,
  std_ttft_ms: 0,
  mean_tpot_ms: 25,
  median_tpot_ms: 20,
  'p99.9_tpot_ms': 40,
  median_itl_ms: 19,
  ...more,
});

export const sglangFile = (more = {}) => ({
  backend: 'sglang',
  dataset_name: 'random',
  request_rate: 2,
  max_concurrency: null,
  sharegpt_output_len: null,
  random_input_len: 1000,
  random_output_len: 100,
  random_range_ratio: 1,
  duration: 10,
  completed: 20,
  total_input_tokens: 20_000,
  total_output_tokens: 2000,
  total_output_tokens_retokenized: 1990,
  output_throughput: 200,
  median_e2e_latency_ms: 2080,
  median_ttft_ms: 100,
  median_itl_ms: 19,
  ...more,
});

const spread = (mean: number, median = mean, count = 20) => ({
  successful: { mean, median, std_dev: 0, total_sum: mean * count, percentiles: { p99: median * 2 } },
  total: { mean: 999, median: 999, total_sum: 999 },
});

export const guidellmMetrics = () => ({
  requests_per_second: spread(2.1),
  request_latency: spread(2.5, 2),
  prompt_token_count: spread(1000),
  output_token_count: spread(100),
  time_to_first_token_ms: spread(110, 100),
  time_per_output_token_ms: spread(26, 21),
  inter_token_latency_ms: spread(25, 20),
  output_tokens_per_second: spread(210),
  tokens_per_second: spread(2300),
});

export const guidellmBenchmark = (strategy: object, totals = {}, more = {}) => ({
  type_: 'generative_benchmark',
  config: { strategy, profile: { max_concurrency: null }, backend: { model: 'acme/Tiny-1B', api_key: 'SECRET' } },
  metrics: { request_totals: { successful: 20, errored: 0, incomplete: 0, ...totals }, ...guidellmMetrics() },
  start_time: Date.UTC(2026, 2, 1, 12) / 1000,
  duration: 10,
  ...more,
});

export const guidellmFile = (...benchmarks: object[]) => ({
  metadata: { version: 2, guidellm_version: '0.8.1' },
  config: {
    spec: {
      backend: { target: 'http://me:SECRET@host' },
      data: [{ kind: 'synthetic_text', first_prompt_tokens: 7, prompt_tokens: 1000, output_tokens: 100 }],
    },
  },
  benchmarks,
});

export const aiperfFile = (more = {}) => ({
  request_throughput: { unit: 'requests/sec', avg: 2 },
  request_latency: { unit: 'ms', avg: 2500, p50: 2080 },
  request_count: { unit: 'requests', avg: 20 },
  time_to_first_token: { unit: 'ms', avg: 110, p50: 100, p99: 150, std: 5 },
  inter_token_latency: { unit: 'ms', avg: 25, p50: 20 },
  inter_chunk_latency: { unit: 'ms', avg: 50, p50: 40 },
  output_token_throughput: { unit: 'tokens/sec', avg: 200 },
  output_token_throughput_per_user: { unit: 'tokens/sec/user', avg: 45, p50: 51 },
  input_sequence_length: { unit: 'tokens', avg: 1000 },
  output_sequence_length: { unit: 'tokens', avg: 100 },
  benchmark_duration: { unit: 'sec', avg: 10 },
  total_isl: { unit: 'tokens', avg: 20_000 },
  total_osl: { unit: 'tokens', avg: 2000 },
  min_request_timestamp: { unit: 'ns', avg: Date.UTC(2026, 2, 2, 1) * 1e6 },
  error_request_count: null,
  input_config: {
    endpoint: { model_names: ['acme/Tiny-1B'], type: 'chat', streaming: true, api_key: 'SECRET' },
    input: { headers: [['x-key', 'SECRET']], prompt: { input_tokens: { mean: 1000 }, output_tokens: { mean: 100 } } },
    loadgen: { concurrency: 4 },
    cli_command: 'aiperf profile --api-key SECRET',
  },
  was_cancelled: false,
  error_summary: [],
  start_time: '2026-03-01T17:00:00.5',
  ...more,
});

export const llamaBenchTest = (more = {}) => ({
  build_commit: 'abc1234',
  build_number: 7000,
  cpu_info: 'Acme CPU',
  gpu_info: 'Acme GPU',
  backends: 'CUDA',
  model_filename: 'tiny.gguf',
  model_type: 'llama 1B Q4_K - Medium',
  n_threads: 8,
  n_gpu_layers: 99,
  split_mode: 'layer',
  main_gpu: 0,
  flash_attn: true,
  tensor_split: '0.00',
  n_prompt: 0,
  n_gen: 100,
  n_depth: 0,
  test_time: '2026-03-01T23:00:00Z',
  avg_ns: 2e9,
  avg_ts: 50.5,
  stddev_ts: 1.5,
  ...more,
});

export const lmEvalFile = (more = {}) => ({
  results: {
    gsm8k: {
      alias: 'gsm8k',
      'exact_match,flexible-extract': 0.9,
      'exact_match_stderr,flexible-extract': 0.02,
      'exact_match,strict-match': 0.8,
      'exact_match_stderr,strict-match': 0.01,
    },
  },
  'n-shot': { gsm8k: 5 },
  higher_is_better: { gsm8k: { exact_match: true } },
  'n-samples': { gsm8k: { original: 1319, effective: 100 } },
  config: {
    model: 'local-completions',
    model_args: 'model=acme/Tiny-1B,api_key=SECRET,base_url=http://me:SECRET@host',
  },
  date: Date.UTC(2026, 2, 1, 12) / 1000,
  lm_eval_version: '0.4.9',
  ...more,
});

export const benchRaceRun = (machines: object[], more = {}) => ({
  run_id: '20260301-120000_abcdef',
  timestamp: '2026-03-01T12:00:00.123456+00:00',
  model: 'tiny:1b',
  prompt_text: 'Hello',
  prompt_hash: 'ab12',
  settings: { max_tokens: 256, temperature: 0.2, num_ctx: 4096, repeat: 3 },
  machines,
  ...more,
});
