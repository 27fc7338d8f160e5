import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { sql } from 'kysely';
import { describe, expect, it, onTestFinished } from 'vitest';
import { onPostgres } from '../../test/support/database.ts';
import { MACHINE } from '../../test/support/jobs.ts';
import { aRecord, aResult, resolved, SPEC, stored } from '../../test/support/records.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { ownMark } from '../machine/processes.ts';
import { beginRun, recordRun } from '../services/record/record-run.ts';
import { failAbandonedRuns } from './heartbeat.ts';
import { openStore } from './open.ts';
import { streamRequests } from './requests.ts';
import { listResults, resultsOfRuns, saveResult, streamResults } from './results.ts';
import { deleteRun, findRun, listRuns } from './runs.ts';

async function fresh() {
  const home = tempFolder();
  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  return { home, store, run: await beginRun(store, SPEC, MACHINE) };
}

async function all<T>(items: AsyncIterable<T>) {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

it('gives back what it was given', async () => {
  const { store, run } = await fresh();
  const result = aResult({
    run_id: run.id,
    model_raw: "O'Brien/Ünï%_",
    date: null,
    disagg: false,
    metrics: { new_one: 0.1 },
  });
  const records = Array.from({ length: 1000 }, (_, index) =>
    aRecord({ index, output: `\0'); drop table runs; --${index}` }),
  );
  await saveResult(store, result, stored(records));
  expect(await findRun(store, run.id.slice(0, 6))).toEqual(run);
  expect(await resultsOfRuns(store, [run.id])).toEqual([resolved(result)]);
  expect(await all(streamRequests(store, [result]))).toEqual(
    records.map((record) => ({ result_id: result.id, ...record })),
  );
  expect(await all(streamResults(store, { model: "o'brien/üNÏ%_", hardware: 'test cpu' }))).toHaveLength(1);
  expect(await all(streamResults(store, { model: '%' }))).toEqual([]);
  await expect(findRun(store, '%')).rejects.toThrow(/no run/);
});

it('pages results by date and then id, and shares their configuration', async () => {
  const { store, run } = await fresh();
  const keys = [
    ['2026-02-01', 'a'],
    ['2026-01-01', 'd'],
    [null, 'z'],
    ['2026-01-01', 'b'],
  ] as const;
  for (const [date, id] of keys) await saveResult(store, aResult({ run_id: run.id, date, id }), []);
  const seen: string[] = [];
  let cursor: string | undefined;
  do {
    const page = await listResults(store, {}, 1, cursor);
    seen.push(...page.items.map(({ id }) => id));
    cursor = page.next ?? undefined;
  } while (cursor);
  expect(seen).toEqual(['z', 'b', 'd', 'a']);
  expect(await store.selectFrom('configs').selectAll().execute()).toHaveLength(1);
  await expect(listResults(store, {}, 1, 'junk')).rejects.toThrow(/not a cursor/);
});

it('deletes a run with all that it holds, but not while it runs', async () => {
  const { store, run } = await fresh();
  await saveResult(store, aResult({ run_id: run.id }), stored([aRecord()]));
  await expect(deleteRun(store, run)).rejects.toThrow(/still running/);
  await deleteRun(store, { ...run, status: 'ok' });
  for (const table of ['runs', 'results', 'requests'] as const) {
    expect(await store.selectFrom(table).selectAll().execute()).toEqual([]);
  }
});

describe('a running run', () => {
  const longAgo = '2020-01-01T00:00:00.000Z';
  it.each([
    ['of a live process, however quiet', {}, longAgo, 'running'],
    ['whose pid has been reused', { started: 'earlier' }, new Date().toISOString(), 'failed'],
    ['in another container, with a recent heartbeat', { space: 'other' }, '9999-01-01T00:00:00.000Z', 'running'],
    ['in another container, long silent', { space: 'other' }, longAgo, 'failed'],
  ])('%s', async (_, owner, heartbeat_at, status) => {
    const { store } = await fresh();
    await store
      .updateTable('runs')
      .set({ owner: JSON.stringify({ ...(await ownMark()), ...owner }), heartbeat_at })
      .execute();
    // PostgreSQL counts a silence from its own start.
    await failAbandonedRuns(store, onPostgres() ? 0 : undefined);
    expect((await listRuns(store, { limit: 1 })).items[0]?.status).toBe(status);
  });
});

it.skipIf(onPostgres())(
  'on a full disk stores no part of a point, stops the job and still hands the point back',
  async () => {
    const { store, run } = await fresh();
    await sql`pragma max_page_count = 40`.execute(store);
    const outcome = await recordRun(run, {
      store,
      signal: new AbortController().signal,
      onEvent: () => {},
      async execute(_, emit, signal) {
        for (const [id, output] of Object.entries({ small: 'a', big: 'a'.repeat(1e6) })) {
          emit({ type: 'records', lane: 0, records: stored([aRecord({ output })]).flat() });
          emit({ type: 'result', result: aResult({ run_id: run.id, id }) });
        }
        await new Promise((resolve) => signal.addEventListener('abort', resolve));
      },
    });
    expect(outcome.run).toMatchObject({ status: 'failed', error: expect.stringMatching(/is full. Free some space/) });
    expect(outcome.results.map(({ id }) => id)).toEqual(['small', 'big']);
    expect((await resultsOfRuns(store, [run.id])).map(({ id }) => id)).toEqual(['small']);
  },
);

it('refuses a store from a newer release', async () => {
  const { store, home } = await fresh();
  await sql`insert into pitwall_migrations values ('9999-future', '2030-01-01')`.execute(store);
  await expect(openStore(home)).rejects.toThrow(/newer Pitwall/);
});

it.skipIf(onPostgres())('leaves alone a file that is not a store', async () => {
  const home = tempFolder();
  const text = 'Not a database. '.repeat(100);
  writeFileSync(join(home, 'pitwall.db'), text);
  await expect(openStore(home)).rejects.toThrow(/not a Pitwall store/);
  expect(readFileSync(join(home, 'pitwall.db'), 'utf8')).toBe(text);
});
