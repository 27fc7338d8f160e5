import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { afterAll, beforeAll, expect, it } from 'vitest';
import { aRecord } from '../../../test/support/records.ts';
import { aSweep, storeRun } from '../../../test/support/stored-runs.ts';
import { tempFolder } from '../../../test/support/temp.ts';
import { openStore } from '../open.ts';
import type { Store } from '../schema.ts';
import { answerTo, type Rows } from './query.ts';
import { Views } from './views.ts';

const home = tempFolder();
const metrics = {
  median_ttft_ms: 250,
  load_ms: 900,
  median_intvty: 40,
  output_throughput: 50,
  total_token_throughput: 100,
};
let store: Store;
let views: Views;

const ask = (sql: string) => views.read(({ copy }) => answerTo({ path: copy.path, sql }));
const rows = async (sql: string) => ((await ask(sql)) as Rows).rows;

beforeAll(async () => {
  const engine = {
    kind: 'openai',
    url: 'http://PRIVATE.test',
    model: 'm',
    version: '1.2',
    backend: null,
    context: null,
  };
  await storeRun(home, aSweep({ label: 'first' }), [
    { metrics, engine, flags: [{ code: 'failures', message: 'PRIVATE' }], records: [aRecord({ output: 'PRIVATE' })] },
    { concurrency: 2, status: 'failed', error: 'It refused PRIVATE', details: { said: 'PRIVATE' } },
  ]);
  store = await openStore(home);
  const ownership = JSON.stringify({
    price_usd: 26_280,
    lifetime_years: 3,
    utilization: 1,
    usd_per_kwh: 0,
    power_w: null,
  });
  await store.insertInto('machines').values({ id: 'machine-1', name: 'bench', overrides: '{}', ownership }).execute();
  await store.insertInto('settings').values({ key: 'prompts', value: '"PRIVATE"' }).execute();
  views = new Views(store, home);
});

afterAll(async () => {
  views.discard();
  await store.destroy();
});

it('holds results with their costs, and no byte of anything private', async () => {
  expect(
    await rows('select status, error, flags, prices, usd_per_mtok_total, metrics from results order by conc'),
  ).toMatchObject([
    {
      error: null,
      flags: ['failures'],
      prices: 'own',
      usd_per_mtok_total: 1e6 / 360_000,
      metrics: { median_ttft: 0.25, load_ms: 900 },
    },
    { status: 'failed', error: 'failed', usd_per_mtok_total: null },
  ]);
  expect(await views.read(({ copy }) => readFileSync(copy.path, 'latin1'))).not.toMatch(/private|26280|price_usd/i);
});

it.each(['tokens', 'members', 'settings', 'machines', 'requests', 'runs', 'main.registry'])(
  'has no table %s',
  async (name) => {
    expect(await ask(`select * from ${name}`)).toEqual({ error: expect.stringMatching(/no such table.*only results/) });
  },
);

it.each([
  'delete from results',
  'with one as (select 1) delete from results returning id',
  'create temp table mine as select 1',
  `attach '${join(home, 'pitwall.db')}' as store`,
  `vacuum into '${join(home, 'copy.db')}'`,
  'pragma database_list',
  'select * from pragma_database_list',
  `select load_extension('${join(home, 'none')}')`,
  `select readfile('${join(home, 'pitwall.db')}')`,
  'select 1; select 2',
  'select zeroblob(1e9)',
  '-- nothing',
])('refuses %s', async (sql) => {
  expect(await ask(sql)).toEqual({ error: expect.any(String) });
  expect(await rows('select count(*) as n from results')).toEqual([{ n: 2 }]);
  expect(await views.read(({ copy }) => readdirSync(dirname(copy.path)))).toEqual(['views.db']);
  expect(readdirSync(home)).not.toContain('copy.db');
});

it('takes any SELECT, whatever words it holds', async () => {
  expect(await rows("select 'drop; it''s' as \"a;\", replace('a', 'a', 'b') as b; -- update; set")).toEqual([
    { 'a;': "drop; it's", b: 'b' },
  ]);
  expect(await rows("select key from results, json_each(metrics) where key like '%ttft'")).toEqual([
    { key: 'median_ttft' },
  ]);
  expect(await rows("select 1 as n, 9007199254740993 as n, x'0a' as n")).toEqual([
    { n: 1, n_2: '9007199254740993', n_3: '0a' },
  ]);
  const endless = await ask('with recursive n(i) as (select 1 union all select i + 1 from n) select i from n');
  expect(endless).toMatchObject({ truncated: true, rows: { length: 5000 } });
  expect(await ask("select (metrics->>'median_ttft')::numeric from results")).toEqual({
    error: expect.stringContaining('no :: casts'),
  });
});

it('follows a later run, a changed row and a deleted run', async () => {
  const speeds = () => rows('select median_intvty as speed from latest_benchmarks');
  const later = await storeRun(home, aSweep(), [{ metrics: { ...metrics, median_intvty: 45 }, precision_raw: null }]);
  expect(await speeds()).toEqual([{ speed: 45 }]);
  const deleted = await storeRun(home, aSweep(), [{ metrics, concurrency: 7 }]);
  expect(await speeds()).toHaveLength(2);
  await store.deleteFrom('runs').where('id', '=', deleted).execute();
  // This one takes the number of the row that was deleted.
  const next = await storeRun(home, aSweep(), [{ metrics, concurrency: 8 }]);
  expect(await rows('select conc from latest_benchmarks order by 1')).toEqual([{ conc: 1 }, { conc: 8 }]);
  await store.deleteFrom('runs').where('id', '=', next).execute();
  const changed = JSON.stringify({ ...metrics, median_intvty: 46 });
  await store.updateTable('results').set({ metrics: changed }).where('run_id', '=', later).execute();
  expect(await speeds()).toEqual([{ speed: 46 }]);
  await store.deleteFrom('runs').where('id', '=', later).execute();
  expect(await speeds()).toEqual([{ speed: 40 }]);
  await store.deleteFrom('runs').execute();
  expect(await rows('select * from configs')).toEqual([]);
});
