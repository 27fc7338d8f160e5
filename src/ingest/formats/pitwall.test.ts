import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { onPostgres } from '../../../test/support/database.ts';
import { folderOf, importer } from '../../../test/support/importing.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { aRecord } from '../../../test/support/records.ts';
import { aSample, aSpan } from '../../../test/support/samples.ts';
import { aSweep, type Point, storeRun } from '../../../test/support/stored-runs.ts';
import { runExportSchema } from '../../core/api.ts';
import { beginRun } from '../../services/record/record-run.ts';
import { exportRuns, nothingExported, type Selection } from '../../services/runs/export-run.ts';
import { undoImport } from '../../store/imports/imports.ts';
import { findAnyRun, hasMeasured, overlappingRuns } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { addTelemetry, telemetryOf } from '../../store/telemetry.ts';

async function exported(store: Store, selection: Selection = {}) {
  let text = '';
  for await (const piece of exportRuns(store, selection, nothingExported())) text += piece;
  return JSON.parse(text);
}

const fileOf = (content: unknown, name = 'h200_8k1k_2024-05-06.json') => join(folderOf({ [name]: content }), name);
/** On PostgreSQL a row that is written again has a new `xmin`, and most writes renew the revision's. */
const WRITES = onPostgres()
  ? sql`select xmin::text from revision union select xmin::text from telemetry order by 1`
  : sql`select total_changes()`;
const writes = async (store: Store) => (await WRITES.execute(store)).rows;

/** Only a result that was measured here has no source. */
const asMeasured = (documents: unknown) =>
  JSON.parse(JSON.stringify(documents), (key, value) =>
    key === 'source' && value?.format === 'pitwall' ? null : value,
  );

const records = [0, 1, 2].map((index) => aRecord({ index, output: `reply \u202e${index}` }));
const POINTS: Point[] = [
  {
    ...{ id: 'p1', concurrency: 1, records, hardware_raw: 'H200', gpus: 1 },
    flags: [{ code: 'noisy', message: 'It varied.' }],
    metrics: { completed: 3, median_tpot_ms: 10, output_throughput: 90 },
    intervals: { median_tpot_ms: { low: 9, high: 11, over: 'requests', count: 3 } },
  },
  {
    id: 'p2',
    concurrency: 2,
    isl: null,
    status: 'failed',
    error: 'Out of memory.',
    records: [aRecord({ status: 'failed' })],
  },
];

const ROW = {
  hw: 'h200-nv',
  model: 'new/Model-9',
  framework: 'vllm',
  precision: 'fp8',
  tp: 2,
  conc: 4,
  isl: 1024,
  osl: 1024,
};
const row = (fields = {}) => ({ ...ROW, tput_per_gpu: 500, median_ttft: 0.2, median_tpot: 0.01, ...fields });

async function withSweep(points = POINTS) {
  const ours = await importer();
  const id = await storeRun(ours.home, aSweep(), points);
  const [document] = await exported(ours.store);
  return { ...ours, id, document };
}

describe('telemetry', () => {
  const first = { spans: [aSpan(0, 2)], samples: [aSample(1, { cpu_pct: 50 }), aSample(2)] };
  const metered = { energy: 'gpu' as const, memory: null, gpus: [1] };

  it('travels with its run, gains what a resumed run added, and goes when that is undone', async () => {
    const [ours, theirs] = [await withSweep([{ id: 'p1', metered }]), await importer()];
    await addTelemetry(ours.store, ours.id, first);
    const file = fileOf(await exported(ours.store));
    await theirs.run(file);
    expect(await telemetryOf(theirs.store, ours.id)).toEqual(first);
    expect((await theirs.results())[0]?.metered).toEqual(metered);
    const before = await writes(theirs.store);
    await theirs.run(file);
    expect(await writes(theirs.store)).toEqual(before);

    await addTelemetry(ours.store, ours.id, { spans: [aSpan(8, 9)], samples: [aSample(9)] });
    await theirs.run(fileOf(await exported(ours.store)));
    expect(await telemetryOf(theirs.store, ours.id)).toEqual(await telemetryOf(ours.store, ours.id));
    await undoImport(theirs.store, 'last');
    expect(await telemetryOf(theirs.store, ours.id)).toEqual(first);
  });

  it('costs no result when it is absent or cannot be read', async () => {
    const [{ document, id }, theirs] = [await withSweep(), await importer()];
    for (const result of document.results) delete result.metered;
    const report = await theirs.run(fileOf({ ...document, samples: [{ at: 'noon' }] }));
    expect(report).toMatchObject({ new: 2, notes: [expect.stringContaining('samples.0.at')] });
    expect(await telemetryOf(theirs.store, id)).toEqual({ spans: [], samples: [] });
  });
});

describe('an export', () => {
  async function withEverything() {
    const ours = await withSweep();
    await storeRun(ours.home, aSweep({ label: 'never began' }));
    const originals = folderOf({
      // One configuration with the same figures from two images, and again with other figures.
      'agg_bmk.json': [row({ image: 'a' }), row({ image: 'b' }), row({ conc: 8 }), row({ conc: 8, tput_per_gpu: 1 })],
      'named.json': [row({ conc: 16, run_url: 'https://github.com/a/b/actions/runs/123', date: '2026-03-04' })],
      'run_stats.json': { h200: { n_success: 3, total: 4 } },
    });
    expect(await ours.run(originals)).toMatchObject({ new: 5, attachments: { new: 1 }, rejected: [] });
    return { ...ours, originals, documents: await exported(ours.store) };
  }

  it('is the same after its way through an empty store, where the original files then add nothing', async () => {
    const { documents, originals } = await withEverything();
    for (const document of documents) if (document.run) runExportSchema.parse(document);
    const theirs = await importer();
    expect(await theirs.run(fileOf(documents))).toMatchObject({
      new: 7,
      duplicate: 0,
      attachments: { new: 1 },
      rejected: [],
    });
    expect(asMeasured(await exported(theirs.store))).toEqual(documents);
    expect(await theirs.run(originals)).toMatchObject({
      new: 0,
      duplicate: 5,
      attachments: { new: 0 },
      import_id: null,
    });
  });

  it('writes nothing into the store that it came from', async () => {
    const { documents, run, store } = await withEverything();
    const before = await writes(store);
    expect(await run(fileOf(documents))).toMatchObject({ new: 0, duplicate: 7, filled: 0, import_id: null });
    expect(await writes(store)).toEqual(before);
  });

  it('is undone whole, and a dry run leaves nothing', async () => {
    const file = fileOf((await withEverything()).documents);
    const { run, store } = await importer();
    expect(await run(file, { dryRun: true })).toMatchObject({ new: 7 });
    expect(await exported(store)).toEqual([]);
    await run(file);
    await undoImport(store, 'last');
    expect(await exported(store)).toEqual([]);
    expect(await store.selectFrom('requests').selectAll().execute()).toEqual([]);
  });

  it('holds only what was selected', async () => {
    const { store, id } = await withEverything();
    const shape = async (selection: Selection) =>
      (await exported(store, selection)).map((one: Record<string, []>) =>
        ['results', 'requests', 'attachments'].map((key) => one[key]?.length),
      );
    expect(await shape({ runs: [await findAnyRun(store, id)], withoutRequests: true })).toEqual([[2, 0, 0]]);
    expect(await shape({ hardware: 'h200' })).toEqual([
      [1, 3, 0],
      [1, 0, 0],
      [4, 0, 0],
    ]);
    expect(await shape({ model: 'nothing' })).toEqual([]);
  });

  it('is read in parts when it is long, with its records in order', async () => {
    const many = Array.from({ length: 900 }, (_, index) => aRecord({ index, output: 'x'.repeat(3000) }));
    const { document } = await withSweep([{ id: 'p1', records: many }]);
    const { run, store } = await importer();
    await run(fileOf(JSON.stringify(document, null, 1)));
    expect(asMeasured(await exported(store))).toEqual([document]);
  });
});

describe('what users already have', () => {
  it('takes results under a stand-in, which their run replaces until that is undone', async () => {
    const { document, id } = await withSweep();
    const { run, store } = await importer();
    expect(await run(fileOf({ results: document.results }))).toMatchObject({ new: 2, runs: [id] });
    const standIn = await exported(store);
    expect(standIn).toMatchObject([
      { run: { id, kind: 'imported', started_at: '2026-01-02' }, results: [{ id: 'p1' }, { id: 'p2' }] },
    ]);
    expect(await run(fileOf(document))).toMatchObject({ new: 0, duplicate: 2 });
    expect(asMeasured(await exported(store))).toEqual([document]);
    await undoImport(store, 'last');
    expect(await exported(store)).toEqual(standIn);
  });

  it('reads a sweep of an earlier release, without what was worked out on reading', async () => {
    const { document } = await withSweep();
    const { setup, details, source, intervals, model_prefix, sequence, ...older } = document.results[1];
    const results = [{ ...older, model: 'wrong', metrics: { ...older.metrics, usd_per_mtok_total: 9.99 } }];
    const { run, store } = await importer();
    expect(await run(fileOf({ run: document.run, results, capacity: [] }))).toMatchObject({ new: 1, rejected: [] });
    const { metrics } = await store.selectFrom('results').select('metrics').executeTakeFirstOrThrow();
    expect(JSON.parse(metrics)).toEqual(POINTS[0]?.metrics);
    expect((await exported(store))[0].results).toMatchObject([{ model: older.model, intervals: {}, setup: {} }]);
  });

  it("lets a resumed plan's success replace its failure, and never the reverse", async () => {
    const { document } = await withSweep();
    const later = structuredClone(document);
    Object.assign(later.results[0], { status: 'ok', error: null, metrics: { completed: 2 } });
    later.requests = [
      ...[0, 1].map((index) => ({ result_id: 'p2', ...aRecord({ index }) })),
      ...later.requests.slice(1),
    ];
    later.run.ended_at = '2099-01-01T00:00:00.000Z';
    expect(later.results[0].id).toBe('p2');
    const { run, store } = await importer();
    await run(fileOf(document));
    expect(await run(fileOf(later))).toMatchObject({ new: 0, superseded: 1 });
    expect(await run(fileOf(document))).toMatchObject({ new: 0, import_id: null });
    expect(asMeasured(await exported(store))).toEqual([later]);
    await undoImport(store, 'last');
    expect(asMeasured(await exported(store))).toEqual([document]);
  });

  it('keeps the records of a result that disagrees with its namesake apart', async () => {
    const { document, run, store } = await withSweep(POINTS.slice(0, 1));
    const requests = [0, 1, 2, 3].map((index) => ({ result_id: 'p1', ...aRecord({ index }) }));
    await run(fileOf({ ...document, results: [{ ...document.results[0], metrics: { completed: 4 } }], requests }));
    const ids = (await exported(store))[0].requests.map(({ result_id }: { result_id: string }) => result_id);
    expect(ids.sort()).toEqual([...Array(3).fill('p1'), ...Array(4).fill(expect.stringMatching(/^p1-/))]);
  });
});

describe("another Pitwall's run", () => {
  it('is not running here, is no rival of one that is, and is not a measurement of this store', async () => {
    const { document, id } = await withSweep();
    const { run, store } = await importer();
    await run(fileOf({ ...document, run: { ...document.run, status: 'running', ended_at: null } }));
    expect(await findAnyRun(store, id)).toMatchObject({
      status: 'failed',
      error: expect.stringContaining('had not ended'),
    });
    await run(fileOf(document));
    expect(await findAnyRun(store, id)).toEqual(document.run);
    expect(await hasMeasured(store)).toBe(false);
    expect(await overlappingRuns(store, await beginRun(store, aSweep(), MACHINE), '2000')).toEqual([]);
  });
});

describe('a changed file', () => {
  it('has its times read in any zone', async () => {
    const { document, id } = await withSweep();
    const { run, store } = await importer();
    await run(fileOf({ ...document, run: { ...document.run, started_at: '2026-01-02T05:00:00.250+05:30' } }));
    expect((await findAnyRun(store, id)).started_at).toBe('2026-01-01T23:30:00.250Z');
  });

  it.each<[object, string]>([
    [{ id: 'a|b' }, '(id: must be at most 100 letters'],
    [{ date: '2026-02-30' }, '(date: must be a day'],
    [{ lane: 1 }, 'has no lane 1'],
    [{ gpus: 1.5 }, '(gpus: '],
    [{ run_id: 'other' }, '(run_id: it must be'],
    [{ metrics: { completed: '3' } }, '(metrics.completed: '],
  ])('has only the result with %j rejected, and its records', async (fields, reason) => {
    const { document } = await withSweep();
    Object.assign(document.results[0], fields);
    const { run, store } = await importer();
    expect(await run(fileOf(document))).toMatchObject({
      new: 1,
      rejected: [{ row: 1, reason: expect.stringContaining(reason) }],
    });
    expect((await exported(store))[0].requests).toHaveLength(3);
  });

  it.each<[string, object, object?]>([
    ['A newer Pitwall wrote it', { format: 'pitwall-run/2' }],
    ['Its results are not a list', { results: {} }],
    ['Request 1 of result p1 cannot be read', { requests: [{ result_id: 'p1' }] }],
    ['(run.id: ', {}, { id: '../x' }],
    ['(run.started_at: ', {}, { started_at: 'today|x' }],
    ['(run.kind: ', {}, { kind: 'race' }],
    ['(run.spec', {}, { spec: null }],
  ])('is refused with "%s"', async (reason, fields, ofRun = {}) => {
    const { document } = await withSweep();
    const { run, store } = await importer();
    const report = await run(fileOf({ ...document, ...fields, run: { ...document.run, ...ofRun } }));
    expect(report).toMatchObject({ new: 0, import_id: null, rejected: [{ reason: expect.stringContaining(reason) }] });
    expect(await exported(store)).toEqual([]);
  });
});
