import fc from 'fast-check';
import { beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { API, CONFIG, mirrored, POOLS, runUrl, SCORES, TWO_POOLS, V1 } from '../../../../test/support/inferencex.ts';
import { aResult } from '../../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../../test/support/stored-runs.ts';
import { type Row, v1Hub } from '../../../../test/support/v1.ts';
import { namedResult } from '../../../core/registry/resolve.ts';
import { complete } from '../../../ingest/complete.ts';
import { benchmarkOf } from '../../../ingest/formats/inferencex/benchmarks.ts';
import { rowConfigOf } from '../../../services/v1/config.ts';
import { readGpuArtifacts } from '../../../services/v1/gpu-metrics.ts';
import { benchmarkRowOf } from '../../../services/v1/rows.ts';
import * as schemas from '../../../services/v1/schema.ts';
import { shippedRegistry } from '../../../store/registry.ts';
import { Views } from '../../../store/views/views.ts';

const DSR1 = 'model=DeepSeek-R1-0528';
const EVAL = { ...CONFIG, task: 'gsm8k', conc: 4, metrics: SCORES, date: '2026-03-04', run_url: runUrl(71) };

/** Its throughput tells it from the others. */
const row = (tput_per_gpu: number, run: number, date: string, fields = {}) => ({
  ...API,
  ...{ metrics: { median_tpot: 0.02, mean_tpot: 0.03, tput_per_gpu }, date, run_url: `${runUrl(run)}/attempts/1` },
  ...fields,
});
const figuresOf = (rows: Row[]) => rows.map(({ metrics }) => metrics.tput_per_gpu);

describe('with runs of several days', () => {
  const hub = v1Hub();
  const runInfo = { id: 71, name: 'Nightly', url: runUrl(71), createdAt: '2026-03-04T09:00:00Z', branch: 'try' };
  const samples = [0, 1, 2, 3].flatMap((second) =>
    [0, 1].map((index) => ({ timestamp: `2026-03-04T09:00:0${second}.250Z`, index, power: 70 + second, gpuUtil: 0 })),
  );
  const artifacts = [{ name: 'gpu_metrics_job', data: samples }];
  beforeAll(() =>
    hub.addFiles({
      'rows.json': [
        row(1, 9, '2026-03-03'),
        row(2, 9, '2026-03-03', { conc: 4 }),
        row(4, 100, '2026-03-04'),
        row(3, 71, '2026-03-04'),
        row(5, 101, '2026-03-05', { conc: 64, isl: 1024 }),
        row(6, 101, '2026-03-05', { isl: null, osl: null, benchmark_type: 'agentic_traces', offload_mode: 'on' }),
        row(7, 101, '2026-03-05', { model: 'glm5' }),
        row(8, 101, '2026-03-05', { model: 'glm5.1' }),
        row(9, 101, '2026-03-05', { model: 'constructor' }),
        row(10, 102, '2026-03-06', { error: 'It crashed.' }),
      ],
      'undated.json': { ...V1, conc: 512 },
      'evals.json': [
        { ...EVAL, id: '5', config_id: 2 },
        { ...EVAL, id: '5', config_id: 2, hardware: 'b200', run_url: runUrl(100) },
      ],
      'log.json': { id: 42, serverLog: 'Started.' },
      'telemetry.json': { runInfo, artifacts },
    }),
  );

  it.each([
    ['', [2, 4, 5, 6]],
    ['&date=', [2, 4, 5, 6]],
    ['&date=2026-03-03', [2, 1]],
    ['&date=2026-03-04', [2, 4]],
    ['&date=2026-03-04&exact=true', [4]],
    ['&date=2026-03-04&runId=71', [2, 3]],
    ['&runId=71&exactRun=true', [3]],
    ['&runId=404&exactRun=true', []],
    ['&date=2026-03-04&runId=nonsense', [2, 4]],
    ['&date=2020-01-01', []],
  ])('gives the newest row of each point for %j', async (query, figures) => {
    expect(figuresOf(await hub.get(`benchmarks?${DSR1}${query}`)).sort()).toEqual(figures.toSorted());
  });

  it.each([
    ['GLM-5', [7, 8]],
    ['glm5.1', [8]],
    ['constructor', [9]],
    ['gpt-oss-120b', []],
  ])('takes the model %s', async (model, figures) => {
    expect(figuresOf(await hub.get(`benchmarks?model=${model}`))).toEqual(figures);
  });

  it('gives a history by date and concurrency, without means or images', async () => {
    const history = await hub.get(`benchmarks/history?${DSR1}&isl=8192&osl=1024`);
    expect([figuresOf(history).slice(0, 2), figuresOf(history).slice(2).sort()].flat()).toEqual([2, 1, 3, 4]);
    expect(history[0].metrics).toEqual({ median_tpot: 0.02, median_intvty: 50, tput_per_gpu: 2 });
    expect(history[0]).not.toHaveProperty('image');
    expect(await hub.get(`benchmarks/history?${DSR1}&benchmarkType=agentic_traces`)).toMatchObject([
      { isl: null, benchmark_type: 'agentic_traces', offload_mode: 'on', metrics: { total_tput_tps: 48 } },
    ]);
  });

  it("lists a day's runs in order, and counts what they measured", async () => {
    expect(await hub.get('workflow-info?date=2026-03-04')).toMatchObject({
      runs: [
        { github_run_id: '71', name: 'Nightly', created_at: '2026-03-04T09:00:00Z' },
        { github_run_id: '100', name: 'Run 100', created_at: '2026-03-04', conclusion: null },
      ],
      configs: [{ model: 'dsr1', isl: 8192, hardware: 'h200' }],
      runConfigs: [{ github_run_id: '71' }, { github_run_id: '100' }],
    });
    const { summary, volume } = await hub.get('submissions');
    expect(volume.map(({ datapoints }: Row) => datapoints)).toEqual([2, 2, 5]);
    const counts = { total_datapoints: 2, distinct_sequences: 1, distinct_concurrencies: 2, max_concurrency: 16 };
    expect(summary.at(-1)).toMatchObject({ date: '2026-03-03', ...counts, num_decode_gpu: 8, image: API.image });
  });

  it("keeps a site's ids for evals, unless two sites gave the same", async () => {
    const evals: Row[] = await hub.get('evaluations');
    expect(evals.map(({ hardware }) => hardware)).toEqual(['b200', 'h200']);
    expect(evals.filter(({ id, config_id }) => id === '5' && config_id === 2)).toHaveLength(1);
    expect(new Set(evals.flatMap(({ id, config_id }) => [id, config_id])).size).toBe(4);
  });

  it("serves an imported run, its telemetry and a site's log", async () => {
    const run = await hub.get('/api/unofficial-run?runId=71');
    expect(run).toMatchObject({ runInfo: { ...runInfo, isNonMainBranch: true }, evaluations: [{ hardware: 'h200' }] });
    expect(figuresOf((await hub.get('/api/unofficial-run?runId=100,71')).benchmarks)).toEqual([4, 3]);
    expect((await hub.get('/api/gpu-metrics?runId=71')).artifacts).toEqual(artifacts);
    const [thinned] = await readGpuArtifacts((await hub.opening).store, '71', 4);
    expect(thinned?.data).toEqual(samples.filter(({ power }) => power % 2 === 0));
    expect(await hub.get('server-log?id=42')).toEqual({ id: 42, serverLog: 'Started.' });
  });

  it.each([
    [`benchmarks?${DSR1}`, schemas.benchmarkRowSchema.array()],
    ['evaluations', schemas.evalRowSchema.array()],
    ['availability', schemas.availableSchema.array()],
    ['submissions', schemas.submissionsSchema],
    ['workflow-info?date=2026-03-04', schemas.workflowInfoSchema],
    ['workflow-info', schemas.workflowInfoSchema],
    ['/api/unofficial-run?runId=71', schemas.unofficialRunSchema],
    ['/api/gpu-metrics?runId=71', schemas.gpuMetricsSchema],
  ])('answers %s as OpenAPI says', async (route, schema) => {
    const reply = await hub.get(route);
    expect(schema.parse(reply)).toEqual(reply);
  });

  it.each([
    ['benchmarks', 400, 'Unknown model'],
    ['benchmarks?model=__proto__', 400, 'Unknown model'],
    [`benchmarks?${DSR1}&date=2026-02-30`, 400, 'Invalid date format (YYYY-MM-DD required)'],
    [`benchmarks?${DSR1}&exact=true&exact=true`, 400, 'Invalid exact'],
    ['benchmarks/history?isl=1&osl=1', 400, 'model, isl, and osl are required'],
    [`benchmarks/history?${DSR1}&isl=1k&osl=1024`, 400, 'model, isl, and osl are required'],
    ['benchmarks/history?model=none&isl=1&osl=1', 400, 'Unknown model'],
    ['workflow-info?date=today', 400, 'Invalid date format (YYYY-MM-DD required)'],
    ['server-log?id=0', 400, 'id is required (benchmark_result_id)'],
    ['server-log?id=43', 404, 'Not found'],
    ['/api/unofficial-run?runId=x', 400, 'runId must be a numeric value'],
    ['/api/unofficial-run?runId=71,404', 404, 'Not found'],
    ['/api/gpu-metrics', 400, 'runId must be a numeric workflow run ID'],
    ['/api/gpu-metrics?runId=100', 404, 'No gpu_metrics artifacts found for this run'],
  ])('refuses %s', async (route, status, error) => {
    expect(await hub.ask(route)).toEqual({ status, json: { error, hint: expect.any(String) } });
  });
});

it('agrees with an assistant on the newest rows, where values conflict and where one run has two set-ups', async () => {
  const hub = v1Hub(onTestFinished);
  const recipe = (digit: string) => ({ conc: 4, recipe_fingerprint: digit.repeat(16) });
  await hub.addFiles({
    'a.json': [row(1, 9, '2026-03-03'), row(2, 9, '2026-03-03', recipe('a')), row(3, 9, '2026-03-03', recipe('b'))],
  });
  await hub.addFiles({ 'b.json': [row(4, 9, '2026-03-03'), row(5, 8, '2026-03-03', recipe('c'))] });
  const views = new Views((await hub.opening).store, hub.home);
  const sql = 'select tput_per_gpu from latest_benchmarks order by 1';
  const seen: Row[] = await views.read(({ copy }) => copy.database.prepare(sql).all());
  views.discard();
  expect(seen.map(({ tput_per_gpu }) => tput_per_gpu)).toEqual([1, 2, 3]);
  expect(figuresOf(await hub.get(`benchmarks?${DSR1}`)).sort()).toEqual([1, 2, 3]);
});

it("serves a dump's log by its row's id", async () => {
  const hub = v1Hub(onTestFinished);
  const { isl, osl, metrics, date } = API;
  const result = { config_id: 1, workflow_run_id: 1, isl, osl, metrics, date };
  await hub.addFiles({
    'configs.json': [{ id: 1, ...CONFIG }],
    'workflow_runs.json': [{ id: 1, github_run_id: 71, date }],
    'benchmark_results.json': [1, 2].map((id) => ({ ...result, id, conc: id, server_log_id: id })),
    'server_logs.json': [1, 2].map((id) => ({ id, server_log: `Serving ${id}.` })),
  });
  const [, { id }] = await hub.get(`benchmarks?${DSR1}`);
  expect(await hub.get(`server-log?id=${id}`)).toEqual({ id: Number(id), serverLog: 'Serving 2.' });
});

it('serves the log of artifacts that were downloaded by hand, and so name no run', async () => {
  const hub = v1Hub(onTestFinished);
  const job = 'dsr1_8k1k_fp8_sglang_tp8_conc16_h200-nv_0';
  await hub.addFiles({
    [`bmk_${job}/agg_${job}.json`]: { ...V1, date: API.date },
    [`server_logs_${job}/server.log`]: 'Serving.',
  });
  const [{ id }] = await hub.get(`benchmarks?${DSR1}`);
  expect((await hub.get(`server-log?id=${id}`)).serverLog).toBe('Serving.');
});

it("serves the user's sweeps that a row can describe, beside published rows, and another hub keeps them apart", async () => {
  const [hub, mirror] = [v1Hub(onTestFinished), v1Hub(onTestFinished)];
  await hub.addFiles({ 'rows.json': [{ ...API, ...mirrored(2, 1) }] });
  const flags = [{ code: 'noisy', message: 'It varied.' }];
  const own = {
    ...{ model_raw: 'dsr1', hardware_raw: 'h200', framework_raw: 'sglang', precision_raw: 'fp8', gpus: 2, flags },
    ...{ isl: 8192, osl: 1024, concurrency: 16, date: '2026-04-01' },
    metrics: { tput_per_gpu: 7, median_ttft_ms: 250, load_ms: 9, mean_power_w: 600, completed: 9, failed: 1 },
    metered: { energy: 'gpu' as const, memory: null, gpus: [0, 1] },
  };
  const { workload, engine } = aResult();
  await storeRun(hub.home, aSweep(), [
    own,
    { ...own, concurrency: 1, gpus: 0, metrics: { total_token_throughput: 7 } },
    { ...own, concurrency: 2, rate: 1 },
    { ...own, concurrency: 3, workload: workload && { ...workload, shared_prefix: 4000 } },
    { ...own, concurrency: 4, engine: { ...engine, backend: 'cpu' } as typeof engine },
    { ...own, concurrency: 5, status: 'cancelled' },
    { ...own, concurrency: 6, kind: 'race' },
  ]);
  const rows: Row[] = await hub.get(`benchmarks?${DSR1}`);
  const pitwall = { method: 'pitwall', machine: 'bench', flags };
  expect(rows).toMatchObject([{ date: API.date }, { decode_tp: 2, num_decode_gpu: 2, run_url: null, pitwall }]);
  const requests = { num_requests_successful: 9, num_requests_total: 10 };
  expect(rows[1]?.metrics).toEqual({ tput_per_gpu: 7, median_ttft: 0.25, avg_power_w: 300, ...requests });
  expect((await hub.get('availability')).map(({ date }: Row) => date)).toEqual([API.date, own.date]);

  await mirror.addFiles({ 'rows.json': rows });
  const marks = (await mirror.get(`benchmarks?${DSR1}`)).map((one: Row) => [one.pitwall, one.num_decode_gpu]);
  expect(marks).toEqual([
    [undefined, 2],
    [pitwall, 2],
  ]);
});

it('serves any deployment as a row that imports as the same result', () => {
  const width = fc.constantFrom(1, 2, 4, 8);
  const single = fc
    .record({ tp: width, ep: width, pp: width, dp_attention: fc.boolean() })
    .map((widths) => ({ ...V1, ...widths }));
  const pools = fc.tuple(width, width, fc.boolean(), fc.boolean()).map(([prefill, decode, disagg, isEarly]) => {
    const gpus = 4 * (prefill + decode);
    const rates = {
      tput_per_gpu: 27_000 / gpus,
      input_tput_per_gpu: 6000 / prefill,
      output_tput_per_gpu: 750 / decode,
    };
    if (isEarly) return { ...API, ...mirrored(gpus, 1), disagg: true, metrics: rates };
    const counts = {
      prefill_num_workers: prefill,
      decode_num_workers: decode,
      num_prefill_gpu: 4 * prefill,
      num_decode_gpu: 4 * decode,
    };
    return { ...API, ...POOLS, ...counts, disagg, metrics: rates };
  });
  const onePool = width.map((workers) => ({
    ...{ ...API, ...POOLS, prefill_num_workers: workers, num_prefill_gpu: 4 * workers },
    ...{ decode_num_workers: 0, num_decode_gpu: 0 },
  }));
  const unsolved = fc.constant({ ...API, ...mirrored(13, 1), disagg: true, metrics: TWO_POOLS });
  function parsed(given: Row) {
    const item = benchmarkOf({ date: API.date, ...given }, { row: 1, credit: '' });
    if (item.type !== 'result') throw new Error('It is no result.');
    complete(item.result, {});
    return item.result;
  }
  const source = { format: 'inferencex-api' } as never;
  function served(given: Row) {
    const shared = namedResult({ ...parsed(given), id: 'a', run_id: 'r', source }, shippedRegistry());
    return benchmarkRowOf({ shared, config: rowConfigOf(shared) }, { ...shared, conc: given.conc as number }, false);
  }
  const property = fc.property(fc.oneof(single, pools, onePool, unsolved), (given) => {
    const once = served(given);
    const { gpus, disagg, metrics } = parsed(given);
    expect(parsed(once)).toMatchObject({ gpus, disagg, metrics });
    expect(served(once)).toEqual(once);
    if (disagg) expect(once.num_prefill_gpu + once.num_decode_gpu).toBe(gpus);
  });
  fc.assert(property, { seed: 7, numRuns: 300 });
});
