import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { pitwall } from '../../../test/support/pitwall.ts';
import { aRecord } from '../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { compareRuns } from '../../core/compare/compare.ts';
import { pinBaseline } from '../../store/baselines.ts';
import { markGood } from '../../store/good-runs.ts';
import { openStore } from '../../store/open.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { holdingsOf } from '../../store/retention.ts';
import { findRun } from '../../store/runs.ts';
import { exportRun } from '../runs/export-run.ts';
import { runToCompare } from '../runs/read-runs.ts';
import { keptRequests, keptTelemetry } from './kept.ts';
import { prune } from './prune.ts';

const daysAgo = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();

async function aStore() {
  const home = tempFolder();
  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  async function add(age: number, count = 2, row: object = {}) {
    const records = Array.from({ length: count }, (_, index) => aRecord({ index }));
    const id = await storeRun(home, aSweep(), [{ records }]);
    const times = { started_at: daysAgo(age), ended_at: daysAgo(age) };
    await store
      .updateTable('runs')
      .set({ ...times, ...row })
      .where('id', '=', id)
      .execute();
    const spans = records.map((_, at) => {
      const span = { lane: 0, phase: 'measuring', label: '1 user', from: at, to: at + 1, result_id: null, windows: [] };
      return { run_id: id, kind: 'span' as const, at, lane: 0, data: JSON.stringify(span) };
    });
    if (count > 0) await store.insertInto('telemetry').values(spans).execute();
    return id;
  }
  async function exported(id: string) {
    let text = '';
    for await (const piece of exportRun(store, await findRun(store, id))) text += piece;
    return JSON.parse(text);
  }
  return { home, store, add, exported };
}

it('removes only the records and telemetry of old runs that nothing spares, as its dry run said', async () => {
  const { store, add, exported } = await aStore();
  const [old, wasGood] = [await add(50, 600), await add(45, 2, { label: 'n' })];
  const [good, pinned] = [await add(44, 2, { label: 'n' }), await add(43)];
  const resumable = await add(3, 2, { kind: 'plan', status: 'cancelled' });
  const others = [await add(1), await add(60, 2, { status: 'running' })];
  const bare = await add(60, 0);
  for (const id of [good, wasGood]) await markGood(store, id);
  await pinBaseline(store, await findRun(store, pinned));
  const results = await resultsOfRuns(store, [old]);

  const expected = { runs: [old, wasGood], requests: 602, telemetry: 602, spared: [good, pinned, resumable] };
  expect(await prune(store, { days: 2, dryRun: true })).toMatchObject(expected);
  expect((await exported(old)).requests).toHaveLength(600);
  expect(await prune(store, { days: 2 })).toMatchObject(expected);
  expect(await holdingsOf(store, old)).toEqual({ requests: [], telemetry: 0 });
  expect(await resultsOfRuns(store, [old])).toEqual(results);
  for (const id of [...expected.spared, ...others]) expect((await exported(id)).requests).toHaveLength(2);
  expect((await exported(bare)).run.pruned_at).toBeUndefined();
  expect((await prune(store, { days: 2 })).runs).toEqual([]);

  const { notes } = compareRuns(await runToCompare(store, old), await runToCompare(store, good), { threshold: 5 });
  expect(notes).toContainEqual(expect.stringMatching(/^A's request records.* were removed/));
});

it('shows nothing of a run that it was stopped in, and finishes that run next time', async () => {
  const { store, add, exported } = await aStore();
  const id = await add(50, 600);
  const reading = keptRequests(store, await findRun(store, id), [{ id: `${id}-0` }]);
  await reading.next();
  const stop = new AbortController();
  const whenQuiet = async () => {
    if (((await holdingsOf(store, id)).requests[0]?.count ?? 0) < 600) stop.abort();
  };
  expect(await prune(store, { days: 30, signal: stop.signal, whenQuiet })).toMatchObject({
    stopped: true,
    requests: 250,
  });
  expect(await exported(id)).toMatchObject({ run: { pruned_at: expect.any(String) }, requests: [] });
  expect(await keptTelemetry(store, id)).toEqual({ samples: [], spans: [] });
  await expect(async () => {
    for await (const _ of reading);
  }).rejects.toThrow('while they were being read');
  expect(await prune(store, { days: 365 })).toMatchObject({ runs: [id], requests: 350, telemetry: 600 });
});

it("carries the mark in an export, which takes nothing from a store that has the run's records", async () => {
  const [source, whole, empty] = [await aStore(), await aStore(), await aStore()];
  const id = await source.add(50);
  const before = await source.exported(id);
  await prune(source.store, { days: 30 });
  const after = await source.exported(id);
  async function take({ home, exported }: typeof source, ...documents: object[]) {
    const files = documents.map((_, at) => join(home, `${at}.json`));
    for (const [at, file] of files.entries()) writeFileSync(file, JSON.stringify(documents[at]));
    const { status, json } = await pitwall(['import', ...files, '--json'], { home });
    const { run, requests } = await exported(id);
    return [status, run.pruned_at, requests.length, json.notes.join().includes('not added again')];
  }
  expect(await Promise.all([take(whole, before, after), take(empty, after), take(source, before)])).toEqual([
    [0, undefined, 2, false],
    [0, after.run.pruned_at, 0, false],
    [0, after.run.pruned_at, 0, true],
  ]);
  expect(await holdingsOf(source.store, id)).toEqual({ requests: [], telemetry: 0 });
});
