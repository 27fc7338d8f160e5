import fc from 'fast-check';
import { expect, it } from 'vitest';
import { folderOf, importer } from '../../../test/support/importing.ts';
import { API, imported, mirrored, POOLS, runUrl, TWO_POOLS, V1 } from '../../../test/support/inferencex.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { vllmFile } from '../../../test/support/tool-files.ts';
import { newestOf } from '../../core/dashboard/editions.ts';
import { seriesLabels } from '../../core/dashboard/names.ts';
import { loadRegistry } from '../../store/registry.ts';
import { namesOf, readCatalog } from './catalog.ts';
import { readCurves, readDays } from './curves.ts';

const SLICE = { kind: 'sweep', model: 'dsr1', workload: '8k1k' };

const row = (run: number, day: number, conc: number, more = {}) => ({
  ...API,
  conc,
  date: `2026-03-0${day}`,
  run_url: runUrl(run),
  ...more,
});

const drawn = ({ points }: Awaited<ReturnType<typeof readCurves>>) =>
  points.map(({ run_id, concurrency }) => `${run_id}:${concurrency}`).sort();

it("takes each curve from its series' newest run, on request as of a day, and pools them all", async () => {
  const other = { hardware: 'b200' };
  const rows = [row(9, 1, 4), row(9, 1, 8), row(9, 1, 4, other), row(10, 2, 16), row(11, 2, 32, mirrored(4, 1))];
  const { store } = await imported({ 'rows.json': rows, 'undated.json': [{ ...V1, conc: 64 }] });

  expect(drawn(await readCurves(store, SLICE))).toEqual(['11:32', '9:4']);
  expect(drawn(await readCurves(store, { ...SLICE, until: '2026-03-01' }))).toEqual(['9:4', '9:4', '9:8']);
  expect(drawn(await readCurves(store, { ...SLICE, runId: '10' }))).toEqual(['10:16']);
  const pooled = await readCurves(store, { ...SLICE, isPooled: true });
  expect([pooled.series.length, pooled.points.length]).toEqual([2, 6]);
  expect(pooled.runs.find(({ id }) => id === '9')).toMatchObject({ url: runUrl(9), is_append_only: false });
  expect((await readDays(store, SLICE)).days).toMatchObject([
    { date: '2026-03-02', run_id: '11', results: 1 },
    { date: '2026-03-02', run_id: '10', results: 1 },
    { date: '2026-03-01', run_id: '9', results: 3 },
    { date: null, results: 1 },
  ]);
});

it('finds the same newest runs by its short cut as by reading the whole history', async () => {
  const aRow = fc.record({
    run: fc.integer({ min: 1, max: 18 }),
    conc: fc.constantFrom(4, 8, 16),
    tp: fc.constantFrom(4, 8),
    hardware: fc.constantFrom('h200', 'h200-cw', 'b200'),
    spec_method: fc.constantFrom('none', 'mtp'),
  });
  const property = fc.asyncProperty(fc.array(aRow, { minLength: 1, maxLength: 40, size: 'max' }), async (some) => {
    const rows = some.map(({ run, conc, tp, ...names }) =>
      row(run, Math.ceil(run / 2), conc, { ...names, ...mirrored(tp, 1) }),
    );
    const { store } = await imported({ 'rows.json': rows });
    const ids = ({ points }: Awaited<ReturnType<typeof readCurves>>) => points.map(({ id }) => id).sort();
    expect(ids(await readCurves(store, SLICE))).toEqual(
      ids(newestOf(await readCurves(store, { ...SLICE, isPooled: true }))),
    );
  });
  await fc.assert(property, { numRuns: 8 });
});

it.each([
  ['acme/sglang:1.0', ['1:4', '1:8', '20000000002:16']],
  ['acme/sglang:2.0', ['20000000002:16']],
])('lets an append-only run on %s extend only a curve of its own image', async (image, expected) => {
  const entries = [{ 'config-keys': ['dsr1-fp8-h200-sglang'], description: 'More load', 'append-only': true }];
  const { store } = await imported({
    'rows.json': [row(1, 1, 4), row(1, 1, 8), row(20000000002, 2, 16, { image })],
    '2026-03-02/Sweep_20000000002/artifacts/changelog-metadata/changelog_metadata.json': {
      base_ref: 'a',
      head_ref: 'b',
      entries,
    },
  });
  expect(drawn(await readCurves(store, SLICE))).toEqual(expected);
});

it.each([2, 7])('follows a curve back through %i append-only runs, and no further', async (count) => {
  const entries = [{ 'config-keys': ['dsr1-fp8-h200-sglang'], description: 'More load', 'append-only': true }];
  const added = Array.from({ length: count }, (_, at) => ({ id: 20000000003 + at, day: 3 + at }));
  const changelogs = added.map(({ id, day }) => [
    `2026-03-0${day}/Sweep_${id}/artifacts/changelog-metadata/changelog_metadata.json`,
    { base_ref: 'a', head_ref: `${id}`, entries },
  ]);
  const rows = [row(1, 1, 1), row(2, 2, 2), ...added.map(({ id, day }) => row(id, day, day))];
  const { store } = await imported({ 'rows.json': rows, ...Object.fromEntries(changelogs) });
  expect(drawn(await readCurves(store, SLICE))).toEqual([...added.map(({ id, day }) => `${id}:${day}`), '2:2']);
});

it("keeps the user's sweep by InferenceX's method apart from the published series that it is like", async () => {
  const { store, home, run } = await importer();
  await run(folderOf({ 'rows.json': [row(1, 1, 4)] }));
  const names = { model_raw: 'dsr1', hardware_raw: 'h200', framework_raw: 'sglang', precision_raw: 'fp8' };
  const remote = { machine: null, machine_id: null, gpus: 8, isl: 8192, osl: 1024, date: '2026-04-01' };
  const metrics = { median_intvty: 40, tput_per_gpu: 700 };
  const like = { ...names, ...remote, method: 'inferencex', workload: null, engine: null, disagg: false, metrics };
  const id = await storeRun(home, aSweep(), [like]);

  const { series } = await readCurves(store, SLICE);
  const labels = seriesLabels(series, namesOf(await loadRegistry(store)));
  expect([...labels.values()].sort()).toEqual(['H200 · SGLang', 'H200 · SGLang · yours']);
  expect((await readCurves(store, { kind: 'sweep', isOwn: true })).series).toMatchObject([{ origin: 'own' }]);
  expect(await readCatalog(store)).toMatchObject({
    slices: [{ ...SLICE, own: 1, imported: 1, precisions: { fp8: 2 }, latest: '2026-04-01' }],
    latest_sweep: { run_id: id, series: [{ origin: 'own', model: 'dsr1' }] },
  });
});

it("says that a tool's file lacks its lengths, and counts it apart from published results once it has them", async () => {
  const { store, run } = await importer();
  const folder = folderOf({ 'rows.json': [row(1, 1, 4)], 'mine.json': vllmFile({ model_id: 'dsr1' }) });
  expect((await run(folder)).missing.lengths).toBe(1);
  // It has 1,000 tokens in and 100 out.
  expect((await run(folder, { flags: { isl: 1024, osl: 128 }, dryRun: true })).notes).toEqual([]);
  const { missing, notes } = await run(folder, { flags: { isl: 8192, osl: 1024 } });
  expect([missing.lengths, notes]).toEqual([undefined, [expect.stringContaining('under half, or over twice')]]);
  expect((await readCatalog(store)).slices).toMatchObject([{ ...SLICE, own: 0, imported: 2, from_tools: 1 }]);
});

it('gives a point its parallelism, and throughput over all GPUs', async () => {
  const split = { ...POOLS, hardware: 'gb200', metrics: { ...API.metrics, ...TWO_POOLS } };
  const { store } = await imported({ 'rows.json': [row(1, 1, 4), row(1, 1, 8, split)] });
  const { points } = await readCurves(store, SLICE);
  expect(points.toSorted((a, b) => (a.gpus ?? 0) - (b.gpus ?? 0))).toMatchObject([
    { gpus: 8, parallelism: 'TP8 EP8', version: 'acme/sglang:1.0', figures: { tput_total: 900, median_ttft_ms: 250 } },
    { gpus: 12, parallelism: 'TP4 EP4 DPA → 2×TP4', figures: { tput_output: 250, output_tput_per_decode_gpu: 375 } },
  ]);
});
