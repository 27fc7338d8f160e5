import fc from 'fast-check';
import { sql } from 'kysely';
import { describe, expect, it } from 'vitest';
import { folderOf, importer } from '../../../test/support/importing.ts';
import { API, runUrl } from '../../../test/support/inferencex.ts';
import { MACHINE } from '../../../test/support/jobs.ts';
import { aResult } from '../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import type { Curves } from '../../core/dashboard/curves.ts';
import { newestOf } from '../../core/dashboard/editions.ts';
import type { RawResult } from '../../core/result.ts';
import { readCatalog } from '../../services/dashboard/catalog.ts';
import { readCurves, readDays } from '../../services/dashboard/curves.ts';
import { readVolume } from '../../services/data/volume.ts';
import { beginRun } from '../../services/record/record-run.ts';
import { gathered, readBenchmarks } from '../../services/v1/benchmarks.ts';
import { undoImport } from '../imports/imports.ts';
import { loadRegistry, storedNames } from '../registry.ts';
import { configOf, rowOf } from '../result-rows.ts';
import { renewRevision } from '../revision.ts';
import { deleteRun, runById } from '../runs.ts';
import type { Store } from '../schema.ts';
import type { Alike } from './alike.ts';
import { tallies } from './days.ts';
import { newestDays } from './find-days.ts';
import { keysOf } from './keys.ts';
import { settle } from './settle.ts';

const SLICE = { kind: 'sweep', model: 'dsr1', workload: '8k1k' };
const NAMES = { model_raw: 'dsr1', hardware_raw: 'h200', framework_raw: 'sglang', precision_raw: 'fp8' };
const POINT = {
  ...NAMES,
  kind: 'sweep',
  isl: 8192,
  osl: 1024,
  gpus: 8,
  metrics: { median_intvty: 40, tput_per_gpu: 700 },
};
const dateOf = (day: number) => (day === 0 ? null : `2026-03-${String(day).padStart(2, '0')}`);

const unsettled = (store: Store) => store.selectFrom('pitwall_unsettled').selectAll().execute();
const daysIn = (store: Store) => store.selectFrom('pitwall_days').selectAll().orderBy('id').execute();

/** As after a change by hand to every result: no day supersedes another, and all are counted from the results. */
async function unsettleAll(store: Store) {
  await store
    .updateTable('results')
    .set((eb) => ({ lane: eb.ref('lane') }))
    .execute();
}

/** Whose order is no part of the answer. */
const sorted = ({ series, points, runs }: Curves) => [
  new Map(series.map((one) => [one.key, one])),
  new Map(points.map((one) => [one.id, one])),
  runs,
];

async function answers(store: Store, runIds: string[]) {
  const registry = await loadRegistry(store);
  const found: unknown[] = [await readCatalog(store), await readDays(store, SLICE), await readVolume(store)];
  for (const until of [undefined, '2026-03-02', '2026-03-04']) {
    found.push(
      sorted(await readCurves(store, { ...SLICE, until })),
      await readBenchmarks(store, registry, { date: until }).then(gathered),
    );
  }
  for (const runId of runIds.slice(1, 5)) found.push(await readBenchmarks(store, registry, { runId }).then(gathered));
  return [...found, await storedNames(store)];
}

describe('however results come, change and go', () => {
  const fields = fc.record({
    hardware_raw: fc.constantFrom('h200', 'h200', 'h200-cw'),
    status: fc.constantFrom('ok', 'ok', 'ok', 'failed'),
    concurrency: fc.constantFrom(4, 8),
    label: fc.constantFrom(null, null, null, 'eager'),
    setup: fc.constantFrom({ tp: 8 }, { tp: 8 }, { tp: 4 }),
    metrics: fc.constantFrom(POINT.metrics, POINT.metrics, { median_intvty: 40, total_token_throughput: 9 }),
  });
  const step = fc.record({
    action: fc.constantFrom('add', 'add', 'add', 'add', 'add', 'move', 'remove', 'remove day'),
    day: fc.integer({ min: 0, max: 6 }),
    run: fc.nat(2),
    results: fc.array(fields, { minLength: 1, maxLength: 3 }),
    settles: fc.boolean(),
  });

  it('the summary gives the answers that the results do, settled or not', async () => {
    const { store } = await importer();
    const runIds: string[] = [];
    for (let run = 0; run < 10; run++) runIds.push((await beginRun(store, aSweep(), MACHINE)).id);

    const property = fc.asyncProperty(fc.array(step, { minLength: 6, maxLength: 20 }), async (steps) => {
      await store.deleteFrom('results').execute();
      const ids: string[] = [];
      for (const { action, day, run, results, settles } of steps) {
        const [date, some] = [dateOf(day), ids[(day * 3 + run) % ids.length] ?? ''];
        // Labels part the series of a measured run, whose results all have its date.
        const run_id = runIds[results.some(({ label }) => label) ? 3 + day : run];
        if (action === 'move')
          await store
            .updateTable('results')
            .set({ date: date ?? '' })
            .where('run_id', 'in', runIds.slice(0, 3))
            .where('id', '=', some)
            .execute();
        if (action === 'remove') await store.deleteFrom('results').where('id', '=', some).execute();
        if (action === 'remove day')
          await store
            .deleteFrom('results')
            .where('date', '=', date ?? '')
            .execute();
        for (const one of action === 'add' ? results : []) {
          ids.push(`r${ids.length}`);
          const result = aResult({ ...POINT, ...one, id: ids.at(-1), run_id, date } as Partial<RawResult>);
          const config = configOf(result);
          await store
            .insertInto('configs')
            .values(config)
            .onConflict((on) => on.doNothing())
            .execute();
          await store
            .insertInto('results')
            .values(rowOf(result, config.id, null))
            .execute();
        }
        if (settles) await settle(store);
      }
      const partly = await answers(store, runIds);
      await settle(store);
      const [settled, days] = [await answers(store, runIds), await daysIn(store)];
      const pooled = await readCurves(store, { ...SLICE, isPooled: true });
      expect(sorted(await readCurves(store, SLICE))).toEqual(sorted(newestOf(pooled)));

      await unsettleAll(store);
      const counted = await answers(store, runIds);
      expect(settled).toEqual(counted);
      expect(partly).toEqual(counted);

      await store.deleteFrom('pitwall_days').execute();
      await settle(store);
      expect(days).toEqual(await daysIn(store));
    });
    await fc.assert(property, { numRuns: 12, endOnFailure: true });
  });
});

it("needs only the last night of a lab's own, whose labels, ports, versions and flags all change", async () => {
  const { store, home } = await importer();
  for (const night of [1, 2, 3, 4]) {
    const engine = { ...(aResult().engine as object), url: `http://127.0.0.1:${8000 + night}`, version: `0.${night}` };
    const flags = [{ code: 'noisy', message: `Its repeats differ by ${night}%.` }];
    const point = { ...POINT, date: dateOf(night), label: `night ${night}`, engine, flags } as Partial<RawResult>;
    const loads = night === 4 ? [4] : [4, 8];
    await storeRun(
      home,
      aSweep(),
      loads.map((concurrency) => ({ ...point, concurrency })),
    );
  }
  const dates = async (of: 'series' | 'points', moments = {}) =>
    (await newestDays(store, await tallies(store), of, moments)).map(({ date }) => date).sort();

  expect(await dates('series')).toEqual(['2026-03-04']);
  expect(await dates('points')).toEqual(['2026-03-03', '2026-03-04']);
  expect(await dates('series', { to: '2026-03-03' })).toEqual(['2026-03-02']);
});

it('settles more days than one round holds', async () => {
  const days = Array.from({ length: 520 }, (_, at) => new Date(Date.UTC(2025, 0, 1 + at)).toISOString().slice(0, 10));
  const { store, run } = await importer();
  await run(folderOf({ 'rows.json': days.map((date, at) => ({ ...API, date, run_url: runUrl(1 + at) })) }));
  expect([await unsettled(store), await tallies(store)]).toMatchObject([[], [{ results: 520 }]]);
  expect(await newestDays(store, await tallies(store), 'points', {})).toMatchObject([{ date: days.at(-1) }]);
});

it('is left settled by an import, a run, deleting one and undoing the other', async () => {
  const { store, home, run } = await importer();
  const counted = async () => [await unsettled(store), (await daysIn(store)).map(({ results }) => results).sort()];
  const rows = [4, 8].map((conc) => ({ ...API, conc, date: '2026-03-01', run_url: runUrl(1) }));

  const { import_id } = await run(folderOf({ 'rows.json': rows }));
  expect(await counted()).toEqual([[], [2]]);
  const id = await storeRun(home, aSweep(), [POINT]);
  expect(await counted()).toEqual([[], [1, 2]]);
  await undoImport(store, import_id as string);
  expect(await counted()).toEqual([[], [1]]);
  await deleteRun(store, (await runById(store, id)) as never);
  expect(await counted()).toEqual([[], []]);
});

it.each([
  ['setup', '{tp: 8}'],
  ['flags', 'null'],
])('goes on storing runs beside a result whose %s is damaged, and still counts it', async (column, text) => {
  const { store, home } = await importer();
  await storeRun(home, aSweep(), [{ ...POINT, date: dateOf(1) }]);
  await store
    .updateTable('results')
    .set({ [column]: text })
    .execute();
  await storeRun(home, aSweep(), [{ ...POINT, date: dateOf(2) }]);
  expect([await unsettled(store), await tallies(store)]).toMatchObject([[], [{ results: 2 }]]);
  expect(await newestDays(store, await tallies(store), 'series', {})).toHaveLength(2);
});

it('reports an import whose summary cannot be written, and charts it all the same', async () => {
  const { store, run } = await importer();
  await sql`alter table pitwall_tallies rename column own to other`.execute(store);
  const report = await run(folderOf({ 'rows.json': [{ ...API, date: '2026-03-01', run_url: runUrl(1) }] }));
  expect(report).toMatchObject({ new: 1, notes: [expect.stringContaining('summary could not be written')] });
  expect((await readCurves(store, { kind: 'sweep' })).points).toHaveLength(1);
});

it("serves a point's newest date where one run has several", async () => {
  const { store, home } = await importer();
  await storeRun(
    home,
    aSweep(),
    [1, 3, 2].map((day) => ({ ...POINT, date: dateOf(day) })),
  );
  expect(await readBenchmarks(store, await loadRegistry(store), {}).then(gathered)).toMatchObject([
    { date: '2026-03-03' },
  ]);
});

it("follows a run that turns out not to be Pitwall's own", async () => {
  const { store, home } = await importer();
  await storeRun(home, aSweep(), [POINT]);
  expect(await tallies(store)).toMatchObject([{ results: 1, own: 1 }]);
  await store.updateTable('runs').set({ kind: 'imported' }).execute();
  await renewRevision(store);
  expect(await tallies(store)).toMatchObject([{ results: 1, own: 0 }]);
});

it('keeps the keys that stores hold. To change them, add a migration that unsettles every day', () => {
  const fixed = { machine: 'lab', machine_id: 'm1', method: 'pitwall', engine: null, workload: null };
  const alike = { result: aResult({ ...POINT, ...fixed }), concurrencies: ['4'], isRecorded: true } as Alike;
  expect(keysOf([alike]).get(alike)).toMatchInlineSnapshot(`
    {
      "points": [
        "dWnEicfBJgR:4",
      ],
      "series": "37kwydAd-q7",
    }
  `);
});
