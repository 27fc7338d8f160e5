// What every other reader of results makes of compute and image runs, measured and imported.
import { text as textOf } from 'node:stream/consumers';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { resultTables } from '../src/cli/views/results.ts';
import { runsTable } from '../src/cli/views/run-list.ts';
import { storedRunReport } from '../src/cli/views/stored-run.ts';
import { timedTables } from '../src/cli/views/timed-table.ts';
import { resultsCsv } from '../src/core/csv.ts';
import type { ImportReport } from '../src/core/import-report.ts';
import { choosePrices, whyNoCost } from '../src/core/registry/cost.ts';
import type { Result } from '../src/core/result.ts';
import { findInputs } from '../src/ingest/sources/index.ts';
import { readCatalog } from '../src/services/dashboard/catalog.ts';
import { readCurves } from '../src/services/dashboard/curves.ts';
import { readOverlay } from '../src/services/dashboard/overlay.ts';
import { readingsOfRun } from '../src/services/dashboard/power/readings.ts';
import { readReliability } from '../src/services/dashboard/reliability.ts';
import { runImport } from '../src/services/import.ts';
import { surveyOf } from '../src/services/propose/survey.ts';
import { unknownNames } from '../src/services/propose/unknown.ts';
import { listEveryRun } from '../src/services/runs/list-runs.ts';
import { runDetail } from '../src/services/runs/read-runs.ts';
import { readAvailability, readSubmissions } from '../src/services/v1/coverage.ts';
import { openStore } from '../src/store/open.ts';
import { loadRegistry, shippedRegistry, storedNames } from '../src/store/registry.ts';
import { frontiersOf, listResults } from '../src/store/results.ts';
import type { Store } from '../src/store/schema.ts';
import { singleStreamsOf } from '../src/store/single-streams.ts';
import { configsIn, namesIn } from '../src/store/views/lookups.ts';
import { answerTo } from '../src/store/views/query.ts';
import { Views } from '../src/store/views/views.ts';
import { folderOf } from './support/importing.ts';
import { MACHINE } from './support/jobs.ts';
import { anImageRecord } from './support/pictures.ts';
import { tempFolder } from './support/temp.ts';
import {
  aCompute,
  anImage,
  benchRaceCompute,
  benchRaceImage,
  COMFY_LANE,
  storeTimed,
  timedRun,
} from './support/timed-runs.ts';

const home = tempFolder();
const folder = folderOf({ 'c.json': benchRaceCompute('c', 2000), 'i.json': benchRaceImage('i', 2000) });
const options = { signal: new AbortController().signal, onProgress() {} };
let store: Store;
let results: Result[];
let report: ImportReport;
let imageRun: string;

beforeAll(async () => {
  store = await openStore(home);
  await storeTimed(store, aCompute());
  imageRun = (await storeTimed(store, anImage({ prompt: 'PRIVATE' }), { hardware_raw: 'h200', gpus: 1, engine: null }))
    .id;
  // A checkpoint may have any name, a language model's too.
  await storeTimed(store, anImage({ lanes: [{ ...COMFY_LANE, model: 'llama3.3:70b' }] }), { status: 'failed' });
  report = await runImport(store, { ...options, sources: [folder], flags: {}, dryRun: false });
  results = (await listResults(store, {}, 100)).items;
});
afterAll(() => store.destroy());

it('the charts of tokens have nothing to offer or draw', async () => {
  expect(await readCatalog(store)).toEqual({ slices: [], latest_sweep: null });
  for (const kind of ['sweep', 'race', 'compute', 'image']) {
    expect((await readCurves(store, { kind, isOwn: true })).points).toEqual([]);
  }
  const order = { ...options, sources: [folder], finds: findInputs([folder], options) };
  await expect(readOverlay(shippedRegistry(), order)).rejects.toThrow('only compute or image results');
});

it("reliability, InferenceX's routes, frontiers and fit's precedents count none", async () => {
  expect((await readReliability(store)).own).toEqual({ counts: [], machines: [], untried: 0 });
  expect(await readAvailability(store)).toEqual([]);
  expect(Object.values(await readSubmissions(store)).flat()).toEqual([]);
  const frontiers = await frontiersOf(store, {});
  expect([frontiers.ids().size, frontiers.unplaced]).toEqual([0, 0]);
  expect(await singleStreamsOf(store, MACHINE.id, shippedRegistry())).toEqual([]);
});

it("power links a recording to its own kind's page", () => {
  const pages = [aCompute(), anImage()].map(
    (spec) => readingsOfRun(timedRun(spec).run, MACHINE, { samples: [], spans: [] } as never, shippedRegistry()).page,
  );
  expect(pages).toEqual(['compute', 'image']);
});

it('none has a cost, or is said to lack one', () => {
  const registry = shippedRegistry();
  expect(results).toHaveLength(5);
  expect(JSON.stringify(results)).not.toMatch(/usd|pricing|tok/);
  expect(results.flatMap((result) => whyNoCost(result, registry, choosePrices(registry)) ?? [])).toEqual([]);
});

it('a checkpoint is no language model, known or unknown, and ComfyUI is known', async () => {
  const registry = await loadRegistry(store);
  expect(unknownNames(await storedNames(store), registry)).toEqual([]);
  expect([Object.values(report.unregistered).flat(), report.missing.model]).toEqual([[], undefined]);
  expect((await surveyOf(folder, registry, options)).sightings.of('model')).toEqual([]);
  expect((await listResults(store, { model: 'llama70b' }, 9)).items).toEqual([]);
  expect((await listResults(store, { model: COMFY_LANE.model }, 9)).items).toHaveLength(2);
});

it('an assistant has a view of each kind, and no prompt', async () => {
  const views = new Views(store, home);
  await views.read(({ copy }) => {
    const ask = (sql: string) => answerTo({ path: copy.path, sql });
    expect([namesIn(copy, 'model'), configsIn(copy, {})]).toEqual([[], []]);
    expect(ask('select * from benchmark_results union select * from latest_benchmarks')).toMatchObject({ rows: [] });
    expect(ask('select method, n, threads, primes_per_s, node from compute_results order by 1')).toMatchObject({
      rows: [
        { method: 'bench-race', n: 1e9, threads: 1, primes_per_s: 25_423_767, node: null },
        { method: 'pitwall', n: 1e9, threads: 8, primes_per_s: 50_847_534, node: '20.19.5' },
      ],
    });
    expect(ask("select * from image_results where hardware = 'h200'")).toMatchObject({
      rows: [{ checkpoint: 'tiny-fp16.safetensors', width: 512, steps: 20, images_per_min: 60, torch: '2.9.0+cu130' }],
    });
    expect(JSON.stringify(ask('select * from results'))).not.toContain('PRIVATE');
  });
  views.discard();
});

it("the terminal does not give a batch's time as an image's", () => {
  const tablesOf = (batch: number) => {
    const timing = { details: { images: [anImageRecord(0, { batch })] } };
    const made = timedRun(anImage(), timing).results.map((one) => ({
      ...one,
      metrics: { ...one.metrics, image_ms: 500 },
    }));
    return timedTables(anImage(), made, ['A']).join('\n');
  };
  expect(tablesOf(1)).toMatch(/By stage\nLane +Image\b/);
  expect(tablesOf(4)).toMatch(/By stage\nLane +Batch\b/);
});

it('the terminal lists them in their own units', async () => {
  const tables = resultTables(results).join('\n');
  expect(tables).toMatch(/Segmented sieve +1,000,000,000 +8 +50,847,534 +1\.00 s +50,847,534 ± /);
  expect(tables).toMatch(/Tiny-fp16\.safetensors +h200 +512×512 +20 +dpmpp_2m karras +3 +60\.0 ± /);
  expect(tables).toContain('by bench-race');
  expect(tables).not.toMatch(/tok|TTFT|Users/i);
  const listed = runsTable(await listEveryRun(store)).join('\n');
  expect(listed).toMatch(/50\.8 million primes\/s +Segmented sieve to 10⁹/);
  expect(listed).toMatch(/60\.0 images\/min +Tiny-fp16\.safetensors, 512×512 in 20 steps/);
  expect(storedRunReport(await runDetail(store, imageRun)).join('\n')).toMatch(/Prompt +PRIVATE.*images\/min/s);
  expect(await textOf(resultsCsv(() => results))).toMatch(
    /,algorithm,n,width,height,steps,sampler,scheduler,torch\n.*,segmented_sieve,1000000000,/s,
  );
});

it("a run's best pace is never that of ComfyUI's cache", async () => {
  const spec = anImage({ lanes: ['mac', 'rtx'].map((machine) => ({ ...COMFY_LANE, machine })) });
  const { id } = await storeTimed(
    store,
    spec,
    { ms: 5, flags: [{ code: 'cache_hit', message: 'Why.' }] },
    { ms: 2000 },
  );
  expect((await listEveryRun(store)).find(({ run }) => run.id === id)?.best).toBe(30);
});
