import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { codesOf } from '../../../../test/support/flags.ts';
import { folderOf, importer } from '../../../../test/support/importing.ts';
import {
  aiperfFile,
  guidellmBenchmark,
  guidellmFile,
  guidellmMetrics,
  imported,
  sglangFile,
  vllmFile,
} from '../../../../test/support/tool-files.ts';
import { servingResult } from './serving.ts';

/** What every tool's file of the same run must come to. */
const SAME_RUN = {
  completed: 20,
  duration_s: 10,
  mean_input_tokens: 1000,
  mean_output_tokens: 100,
  request_throughput: 2,
  output_throughput: 200,
  total_token_throughput: 2200,
  median_ttft_ms: 100,
};
const TPOT = { mean_tpot_ms: 25, median_tpot_ms: 20, mean_intvty: 40, median_intvty: 50 };
const lines = (...rows: object[]) => rows.map((row) => JSON.stringify(row)).join('\n');

test('totals, means and rates agree, and a time that nothing had is absent', () => {
  const count = fc.integer({ min: 1, max: 1e6 });
  fc.assert(
    fc.property(count, count, count, count, (completed, input, output, duration_s) => {
      const totals = { completed, duration_s, total_input_tokens: input, total_output_tokens: output };
      const times = { mean_ttft_ms: 5, std_ttft_ms: 0, mean_tpot_ms: 0, 'p99.9_tpot_ms': 0 };
      const { metrics: got } = servingResult({ method: 'any' }, { ...totals, ...times });
      const tokens = (got.mean_input_tokens ?? 0) + (got.mean_output_tokens ?? 0);
      expect((tokens * (got.request_throughput ?? 0)) / (got.total_token_throughput ?? 0)).toBeCloseTo(1, 9);
      expect(Object.keys(got).filter((name) => name.endsWith('_ms'))).toEqual(['mean_ttft_ms', 'std_ttft_ms']);
    }),
    { seed: 1 },
  );
});

describe('vllm bench serve', () => {
  test('its backend is no engine, an infinite rate is none, and no request’s text is kept', async () => {
    const { first } = await imported(vllmFile({ generated_texts: ['SECRET'], itls: [[1]], api_key: 'SECRET' }));
    expect(first).toMatchObject({
      method: 'vllm-bench',
      model_raw: 'acme/Tiny-1B',
      date: '2026-03-01',
      concurrency: 4,
    });
    expect(first).toMatchObject({ framework: null, rate: null, isl: null, gpus: null, flags: [] });
    expect(first.metrics).toMatchObject({ ...SAME_RUN, ...TPOT, failed: 0, std_ttft_ms: 0, 'p99.9_intvty': 25 });
    expect(JSON.stringify(first)).not.toMatch(/SECRET|itls/);
  });

  test('InferenceX’s fork is its method, and its Unix time the date', async () => {
    const fork = { benchmark_start_time_unix: Date.UTC(2026, 2, 2, 7) / 1000 + 0.5, 'request_goodput:': 1.5 };
    const { first } = await imported(vllmFile(fork));
    expect(first).toMatchObject({ method: 'inferencex', date: '2026-03-02', metrics: { request_goodput: 1.5 } });
  });

  test('appended runs are each a result, with their failures', async () => {
    const none = { completed: 0, total_output_tokens: 0, output_throughput: 0, mean_ttft_ms: 0, median_ttft_ms: 0 };
    const { all } = await imported(lines(vllmFile({ request_rate: 3, num_prompts: 23 }), vllmFile(none)));
    const [ok, failed] = ['ok', 'failed'].map((status) => all.find((one) => one.status === status));
    expect([ok?.rate, ok?.metrics.failed, codesOf(ok)]).toEqual([3, 3, ['failures']]);
    expect(failed?.metrics).toEqual({ completed: 0, failed: 20 });
  });

  test('metadata and a sweep’s settings are read by name', async () => {
    const added = { hardware: 'h100', gpus: '2', 'random-input-len': 1000, '--max-num-seqs': 64, tp: 'many' };
    const { first } = await imported(vllmFile(added));
    expect(first).toMatchObject({ hardware_raw: 'h100', gpus: 2, isl: 1000, metrics: { tput_per_gpu: 1100 } });
    expect(first.setup).toEqual({ max_num_seqs: 64, protocol: 'vllm' });
  });

  test('a file without figures, or with a wrong one, is rejected with the reason', async () => {
    const { reasons } = await imported([{ model_id: 'm', num_prompts: 5 }, vllmFile({ median_ttft_ms: '1,5' })]);
    expect(reasons).toEqual([
      expect.stringContaining('no latency'),
      expect.stringContaining('median_ttft_ms is "1,5"'),
    ]);
  });
});

describe('SGLang', () => {
  const server = { model_path: 'acme/Tiny-1B', tp_size: 2, dp_size: 2, pp_size: 1, speculative_algorithm: null };

  test('an old file has no model, engine or TPOT', async () => {
    const { first } = await imported(
      JSON.stringify(sglangFile()).replace('"request_rate":2', '"request_rate":Infinity'),
    );
    expect(first).toMatchObject({
      model: null,
      framework: null,
      rate: null,
      date: null,
      isl: 1000,
      osl: 100,
      flags: [],
    });
    expect(first.metrics).toMatchObject({ ...SAME_RUN, median_e2el_ms: 2080, median_itl_ms: 19 });
    expect(Object.keys(first.metrics).join()).not.toMatch(/tpot|intvty|failed/);
  });

  test('lengths are those asked for, and only where the dataset used them', async () => {
    const drawn = sglangFile({ random_input_len: 2000, random_output_len: 200, random_range_ratio: 0 });
    const { all } = await imported(lines(drawn, sglangFile({ dataset_name: 'sharegpt' })));
    const [random, chats] = ['random', 'sharegpt'].map((name) => all.find((one) => one.setup.dataset === name));
    expect([random?.isl, random?.setup.range_ratio, codesOf(random)]).toEqual([2000, 0, ['nominal_lengths']]);
    expect([chats?.isl, chats?.osl, chats?.setup.range_ratio]).toEqual([null, null, undefined]);
  });

  test('server_info names what served, and its key is not kept', async () => {
    const info = {
      ...server,
      api_key: 'SECRET',
      quantization: 'fp8',
      speculative_algorithm: 'EAGLE',
      version: '0.5.5',
    };
    const { first } = await imported(
      sglangFile({ server_info: info, accept_length: 2.5, concurrency: 3.9, errors: ['', 'x'] }),
    );
    expect(first).toMatchObject({
      framework: 'sglang',
      precision: 'fp8',
      spec_method: 'eagle',
      gpus: 4,
      disagg: false,
    });
    expect(first).toMatchObject({ concurrency: null, rate: 2, details: { version: '0.5.5' } });
    expect(first.metrics).toMatchObject({
      tput_per_gpu: 550,
      mean_concurrency: 3.9,
      median_token_gap_ms: 19,
      failed: 1,
    });
    expect(JSON.stringify(first)).not.toMatch(/SECRET|_itl_/);
  });

  test.each([
    [{ ...server, enable_dp_attention: true, ep_size: 2 }, 2, false],
    [{ ...server, device: 'cpu' }, 0, false],
    [{ prefill: [server], decode: [server, server] }, 12, true],
    [{ ...server, disaggregation_mode: 'decode' }, null, true],
  ])('GPUs are counted once: %#', async (server_info, gpus, disagg) => {
    expect((await imported(sglangFile({ server_info }))).first).toMatchObject({ gpus, disagg, spec_method: 'none' });
  });
});

describe('GuideLLM', () => {
  const four = { type_: 'concurrent', streams: 4 };

  test('its inter-token latency is TPOT, and its own TPOT is kept apart', async () => {
    const { first } = await imported(guidellmFile(guidellmBenchmark(four)));
    expect(first).toMatchObject({ model_raw: 'acme/Tiny-1B', date: '2026-03-01', isl: 1000, osl: 100, concurrency: 4 });
    expect(first.metrics).toMatchObject({ ...SAME_RUN, ...TPOT, median_e2el_ms: 2000, median_e2el_per_token_ms: 21 });
    expect(JSON.stringify(first)).not.toMatch(/SECRET|_itl_/);
  });

  test('each benchmark has its own load and outcome', async () => {
    const { all, reasons } = await imported(
      guidellmFile(
        guidellmBenchmark({ type_: 'synchronous' }, { successful: 0, errored: 5 }),
        guidellmBenchmark({ type_: 'constant', rate: 2, max_concurrency: 512 }, { incomplete: 8 }),
        guidellmBenchmark({ type_: 'throughput', max_concurrency: 64 }, {}, { warmup_duration: 2 }),
        guidellmBenchmark(four, {}, { metrics: {} }),
      ),
    );
    const rows = all.map((one) => [
      one.setup.strategy,
      one.concurrency,
      one.rate,
      one.metrics.output_throughput,
      codesOf(one),
    ]);
    expect(rows.sort()).toEqual([
      ['constant', null, 2, 200, ['unfinished']],
      ['synchronous', 1, null, undefined, []],
      ['throughput', 64, null, 210, []],
    ]);
    expect(reasons).toEqual([expect.stringMatching(/^Benchmark 4: It gives no latency/)]);
  });

  test.each([
    [
      '0.4',
      { args: { data: ['{"prompt_tokens": 1000, "output_tokens": 100}'] }, benchmarks: [guidellmBenchmark(four)] },
    ],
    [
      '0.2',
      {
        benchmarks: [
          {
            type_: 'generative_benchmark',
            args: { strategy: four },
            worker: { backend_model: 'acme/Tiny-1B', backend_info: { headers: { Authorization: 'SECRET' } } },
            request_loader: { data: 'prompt_tokens=1000,output_tokens=100' },
            request_totals: { successful: 20, errored: 0 },
            metrics: guidellmMetrics(),
            duration: 10,
          },
        ],
      },
    ],
  ])('the layout of %s gives the same', async (_version, report) => {
    const { first } = await imported(report);
    expect(first).toMatchObject({
      model_raw: 'acme/Tiny-1B',
      isl: 1000,
      osl: 100,
      concurrency: 4,
      metrics: { ...SAME_RUN, ...TPOT },
    });
    expect(JSON.stringify(first)).not.toContain('SECRET');
  });

  test('a dataset’s address is not kept', async () => {
    const { first } = await imported({
      args: { data: ['https://host/a?sig=SECRET'] },
      benchmarks: [guidellmBenchmark(four)],
    });
    expect([first.isl, first.setup.dataset]).toEqual([null, 'custom']);
  });
});

describe('AIPerf', () => {
  test('its inter-token latency is TPOT, its chunk latency ITL, and its speed per user neither', async () => {
    const { first } = await imported(aiperfFile());
    expect(first).toMatchObject({ method: 'aiperf', model_raw: 'acme/Tiny-1B', isl: 1000, osl: 100, concurrency: 4 });
    expect(first.date).toBe('2026-03-02');
    expect(first.metrics).toMatchObject({ ...SAME_RUN, ...TPOT, failed: 0, median_itl_ms: 40, mean_request_tok_s: 45 });
    expect(JSON.stringify(first)).not.toContain('SECRET');
  });

  test('a time is read in its unit, and an unknown unit is refused', async () => {
    const timed = (unit: string) => aiperfFile({ time_to_first_token: { unit, p50: 0.25 } });
    const { first, reasons } = await imported([timed('Sec'), timed('ticks')]);
    expect(first.metrics.median_ttft_ms).toBe(250);
    expect(reasons).toEqual([expect.stringContaining('time_to_first_token is in "ticks"')]);
  });

  test('the configuration of 0.13 gives the measured phase’s load', async () => {
    const input_config = {
      models: { items: [{ name: 'acme/Tiny-1B' }] },
      datasets: [{ type: 'synthetic', prompts: { isl: { mean: 2000 }, osl: { mean: 200 } } }],
      phases: [
        { name: 'warmup', kind: 'warmup', type: 'concurrency', concurrency: 1 },
        { name: 'profiling', type: 'poisson', rate: 2, concurrency: 8 },
      ],
    };
    const { first } = await imported(aiperfFile({ input_config }));
    expect(first).toMatchObject({ model_raw: 'acme/Tiny-1B', isl: 2000, osl: 200, rate: 2, concurrency: 8 });
    expect(codesOf(first)).toEqual(['short_output', 'prompt_truncated']);
  });

  test('the exports of single phases add no warm-up and no second copy', async () => {
    const phases = [
      { name: 'first', kind: 'warmup', concurrency: 4, requests: 2 },
      { name: 'main', kind: 'profiling', concurrency: 4, requests: 20 },
    ];
    const of = (requests: number, more = {}) =>
      aiperfFile({ input_config: { phases }, request_count: { unit: 'requests', avg: requests }, ...more });
    const { run } = await importer();
    const files = { 'all.json': of(20, { warmup_metrics: {} }), 'phases/main/a.json': of(20) };
    const report = await run(folderOf({ ...files, 'phases/first/a.json': of(1), 'moved.json': of(2) }));
    expect(report).toMatchObject({
      new: 1,
      duplicate: 1,
      skipped: [{}, { reason: expect.stringContaining('warm-up') }],
    });
  });

  test('a run that failed or was cancelled keeps only its counts', async () => {
    const none = {
      input_config: {},
      was_cancelled: false,
      error_summary: [{ error_details: { message: 'SECRET' }, count: 7 }],
    };
    const { all } = await imported([none, aiperfFile({ was_cancelled: true })]);
    expect(Object.fromEntries(all.map((one) => [one.status, one.metrics]))).toEqual({
      failed: { completed: 0, failed: 7 },
      cancelled: { completed: 20, failed: 0 },
    });
  });

  test.each([
    { model: ['m'], service_kind: 'openai', concurrency: 4, synthetic_input_tokens_mean: 1000, output_tokens_mean: -1 },
    {
      model_names: ['m'],
      perf_analyzer: { stimulus: { concurrency: 4 } },
      input: { synthetic_tokens: { mean: 1000 } },
    },
  ])('genai-perf is a method of its own: %#', async (input_config) => {
    const absent = {
      was_cancelled: undefined,
      benchmark_duration: undefined,
      total_isl: undefined,
      total_osl: undefined,
    };
    const { first } = await imported(aiperfFile({ input_config, ...absent }));
    expect(first).toMatchObject({ method: 'genai-perf', model_raw: 'm', isl: 1000, osl: null, concurrency: 4 });
    expect(first.metrics).toMatchObject({ ...TPOT, total_token_throughput: 2200 });
  });
});
