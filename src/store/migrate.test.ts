import { hash } from 'node:crypto';
import { join } from 'node:path';
import { Kysely, type Migration, Migrator, sql } from 'kysely';
import { expect, it, onTestFinished } from 'vitest';
import { folderOf } from '../../test/support/importing.ts';
import { API } from '../../test/support/inferencex.ts';
import { MACHINE } from '../../test/support/jobs.ts';
import { aRecord, aResult, stored } from '../../test/support/records.ts';
import { aSweep } from '../../test/support/stored-runs.ts';
import { tempFolder } from '../../test/support/temp.ts';
import { runExportSchema } from '../core/api.ts';
import { runImport } from '../services/import.ts';
import { beginRun } from '../services/record/record-run.ts';
import { exportRun } from '../services/runs/export-run.ts';
import { baselineOf } from './baselines.ts';
import { up } from './migrations/0001-runs.ts';
import { up as loads } from './migrations/0002-loads.ts';
import { up as plans } from './migrations/0003-plans.ts';
import { up as imports } from './migrations/0004-imports.ts';
import { up as machines } from './migrations/0005-machines.ts';
import { up as telemetry } from './migrations/0006-telemetry.ts';
import { up as fleet } from './migrations/0007-fleet.ts';
import { openStore } from './open.ts';
import { latestPlanRun } from './plans.ts';
import { saveResult } from './results.ts';
import { revisionOf } from './revision.ts';
import { findRun, hasMeasured } from './runs.ts';
import type { Store } from './schema.ts';
import { sqliteDialect } from './sqlite-dialect.ts';
import { tallies } from './summary/days.ts';

const words = (text: string) => Object.fromEntries(text.split(' ').map((name) => [name, null]));

const SPEC = {
  ...words('context seed label hardware gpus precision framework requests warmup'),
  ...{ kind: 'sweep', lanes: [{ engine: 'builtin', model: 'm' }], api: 'chat', timeout_s: 600 },
  ...{ isl: 256, osl: 128, concurrency: [2], repeat: 1, temperature: 0.7 },
};
const RECORD = {
  ...words('error first_answer_ms e2el_ms tpot_ms input_tokens output_tokens cached_tokens finish_reason'),
  ...words('engine_load_ms engine_prompt_ms engine_prompt_tokens engine_generation_ms engine_generation_tokens'),
  ...{ index: 0, repeat: 0, status: 'ok', start_ms: 0, ttft_ms: 90, itl_ms: [10], hidden_tokens: 0 },
  ...{ tokens_estimated: false, output: 'text', reasoning: '' },
};

async function oldStore(home: string, migrations: Record<string, Migration>) {
  const old = new Kysely({ dialect: await sqliteDialect(join(home, 'pitwall.db'), false) });
  await new Migrator({
    db: old,
    provider: { getMigrations: async () => migrations },
    migrationTableName: 'pitwall_migrations',
    migrationLockTableName: 'pitwall_migrations_lock',
  }).migrateToLatest();
  return old;
}

async function exportOf(store: Store, id: string) {
  let text = '';
  for await (const piece of exportRun(store, await findRun(store, id))) text += piece;
  const exported = JSON.parse(text);
  expect(runExportSchema.parse(exported)).toEqual(exported);
  return exported;
}

it('opens a store of the first format, whole and in the shapes of today', async () => {
  const home = tempFolder();
  const old = await oldStore(home, { '0001-runs': { up } });
  const [spec, machine, record] = [SPEC, MACHINE, RECORD].map((value) => JSON.stringify(value));
  for (const insert of [
    sql`insert into runs values ('r', 'sweep', 'ok', null, null, 't', 't', ${spec}, 'pitwall', 'm', ${machine}, '0', '{}', 't')`,
    sql`insert into configs (id, model_raw) values ('c', 'm')`,
    sql`insert into results (id, run_id, config_id, kind, status, date, lane, method, concurrency, engine, flags, metrics)
      values ('p', 'r', 'c', 'sweep', 'ok', '', 0, 'pitwall', 2, 'null', '[]', '{"completed":1}')`,
    sql`insert into requests values ('p', 0, ${record})`,
  ]) {
    await insert.execute(old);
  }
  await old.destroy();

  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  expect(await exportOf(store, 'r')).toMatchObject({
    run: { spec: { ...SPEC, method: 'pitwall', rate: [] } },
    results: [{ concurrency: 2, rate: null, metrics: { completed: 1 }, intervals: {} }],
    requests: [RECORD],
  });
});

it('opens a store from before imports, with its baseline, its plan and its configurations', async () => {
  const home = tempFolder();
  const old = await oldStore(home, { '0001-runs': { up }, '0002-loads': { up: loads }, '0003-plans': { up: plans } });
  const sweep = aSweep({ rate: [2.5] });
  const plan = { kind: 'plan', label: 'nightly', digest: 'd', lanes: sweep.lanes, sweeps: [sweep] };
  const kept = {
    workload: aResult().workload,
    flags: [{ code: 'noisy', message: 'It varied.' }],
    metrics: { median_ttft_ms: 90 },
    intervals: { median_ttft_ms: { low: 80, high: 99, over: 'repeats', count: 3 } },
  };
  const [spec, machine, record] = [plan, MACHINE, aRecord()].map((value) => JSON.stringify(value));
  const config = hash('sha256', JSON.stringify(['Org/M', 'Box', 'vllm', 'FP8', 'none', 0])).slice(0, 16);
  for (const insert of [
    sql`insert into runs values ('r', 'plan', 'cancelled', null, 'nightly', 't', 'u', ${spec}, 'pitwall', 'm', ${machine}, '0.1.0', '{"pid":1}', 't')`,
    sql`insert into configs values (${config}, 'Org/M', 'Box', 'vllm', 'FP8', 'none', 0)`,
    sql`insert into results (id, run_id, config_id, kind, status, date, lane, method, gpus, rate, engine, workload, flags, metrics, intervals)
      values ('p', 'r', ${config}, 'sweep', 'ok', '2026-01-02', 0, 'pitwall', 2, 2.5, 'null', ${sql.join(Object.values(kept).map((value) => JSON.stringify(value)))})`,
    sql`insert into requests values ('p', 0, ${record})`,
    sql`insert into baselines values ('sweep', 'r')`,
    sql`insert into plans values ('d', 'm', 'r', null)`,
  ]) {
    await insert.execute(old);
  }
  await old.destroy();

  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  const names = {
    model_raw: 'Org/M',
    hardware_raw: 'Box',
    framework_raw: 'vllm',
    precision_raw: 'FP8',
    spec_method: 'none',
    disagg: false,
  };
  expect(await exportOf(store, 'r')).toMatchObject({
    run: { kind: 'plan', status: 'cancelled', spec: plan, machine: MACHINE },
    results: [{ ...kept, ...names, id: 'p', date: '2026-01-02', gpus: 2, rate: 2.5, model_prefix: null, source: null }],
    requests: [aRecord()],
  });
  expect([
    await baselineOf(store, 'plan'),
    (await latestPlanRun(store, 'd', 'm'))?.run.id,
    await hasMeasured(store),
  ]).toEqual(['r', 'r', true]);
  await saveResult(store, aResult({ run_id: 'r', ...names }), []);
  expect(await store.selectFrom('configs').select('id').execute()).toEqual([{ id: config }]);
});

it('opens a store from before revisions with every row, and notices a writer that knows nothing of them', async () => {
  const home = tempFolder();
  const old = (await oldStore(home, {
    ...{ '0001-runs': { up }, '0002-loads': { up: loads }, '0003-plans': { up: plans } },
    ...{ '0004-imports': { up: imports }, '0005-machines': { up: machines } },
    ...{ '0006-telemetry': { up: telemetry }, '0007-fleet': { up: fleet } },
  })) as Store;
  onTestFinished(() => old.destroy());
  // So that today's writers know nothing of the summary either.
  await sql`create temp table pitwall_unsettled (config_id, date)`.execute(old);
  const sources = [folderOf({ 'rows.json': [API], 'run_stats.json': { h200: { n_success: 1, total: 2 } } })];
  await runImport(old, { sources, flags: {}, dryRun: false, signal: new AbortController().signal, onProgress() {} });
  const run = await beginRun(old, aSweep(), MACHINE);
  await saveResult(old, aResult({ run_id: run.id }), stored([aRecord()]));
  const tables = (await old.introspection.getTables()).filter(({ name }) => !name.startsWith('pitwall_'));
  const rowsIn = (store: Store) =>
    Promise.all(tables.map(async ({ name }) => (await sql`select * from ${sql.table(name)}`.execute(store)).rows));
  const before = await rowsIn(old);

  const store = await openStore(home);
  onTestFinished(() => store.destroy());
  expect(before.filter((rows) => rows.length > 0)).toHaveLength(7);
  expect(await rowsIn(store)).toEqual(before);
  expect(await store.selectFrom('pitwall_tallies').select('results').execute()).toEqual([
    { results: 1 },
    { results: 1 },
  ]);
  const revision = await revisionOf(store);
  await saveResult(old, aResult({ id: 'later', run_id: run.id }), []);
  expect(await revisionOf(store)).not.toBe(revision);
  expect((await tallies(store)).map(({ results }) => results).sort()).toEqual([1, 2]);
});
