// The Data page's routes, on a real hub whose GitHub, site and web are fakes on loopback.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { dropBody } from '../src/core/data/drop.ts';
import type { ImportJob } from '../src/core/data/imports.ts';
import { startBucket } from './support/fake-bucket.ts';
import { type FakeRun, startGitHub, TOKEN } from './support/fake-github.ts';
import { startServer } from './support/fake-server.ts';
import { siteRow, startSite } from './support/fake-site.ts';
import { API, SCORES, V1 } from './support/inferencex.ts';
import { startHub, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';
import { zipOf } from './support/zips.ts';

type Hub = Awaited<ReturnType<typeof startHub>>;

async function drop(hub: Hub, path: string, files: Record<string, unknown>, rest = {}) {
  const blobs = Object.entries(files).map(([path, content]) => ({
    path,
    file: new Blob([typeof content === 'string' || content instanceof Buffer ? content : JSON.stringify(content)]),
  }));
  return post(hub, path, dropBody(blobs, rest));
}

async function post(hub: Hub, path: string, body: Blob) {
  const response = await fetch(hub.url + path, {
    method: 'POST',
    headers: { authorization: `Bearer ${hub.token}` },
    body,
  });
  return { status: response.status, json: JSON.parse(await response.text()) };
}

async function ended(hub: Hub, started: Promise<{ json: ImportJob }>) {
  const { id } = (await started).json;
  return until(async () => {
    const jobs: ImportJob[] = (await hub.api('/api/imports/jobs')).json.jobs;
    return jobs.find((job) => job.id === id && job.status !== 'running');
  });
}

const fetched = (hub: Hub, source: string) => ended(hub, hub.api('/api/imports/jobs', 'POST', { source }));
const resultsOf = async (hub: Hub) => (await hub.api('/api/results')).json.results;

describe('importing from the page', () => {
  const cwd = tempFolder();
  let hub: Hub;
  let site: Awaited<ReturnType<typeof startSite>>;
  beforeAll(async () => {
    site = await startSite([siteRow('dsr1', '2026-01-05', 71)]);
    // Both servers are on 127.0.0.1, and only one of its two names is allowed.
    hub = await startHub(['--no-agent'], {
      cwd,
      env: { PITWALL_INFERENCEX_URL: site.url, PITWALL_IMPORT_HOSTS: 'localhost' },
    });
  });

  it('reads a drop of files, folders and zips, fills in what they lack, and undoes it', async () => {
    const files = {
      'night/agg_bmk.json': [V1, { ...V1, conc: 'many' }],
      'night/notes.txt': 'not results',
      'night/.DS_Store': 'litter',
      'more.zip': await zipOf({ 'agg.json': [{ ...V1, conc: 32 }] }),
      'empty.json': '',
    };
    const first = await ended(hub, drop(hub, '/api/imports', files));
    expect(first).toMatchObject({ status: 'done', sources: ['night/', 'more.zip', 'empty.json'] });
    expect(first.report).toMatchObject({ new: 2, duplicate: 0, missing: { date: 2 } });
    expect(first.report?.rejected.map(({ file, row }) => [file, row])).toEqual([
      ['night/agg_bmk.json', 2],
      ['empty.json', null],
    ]);
    expect(first.report?.skipped.map(({ file }) => file)).toEqual(['night/notes.txt']);

    const second = await ended(hub, drop(hub, '/api/imports', files, { flags: { date: '2026-02-03' } }));
    expect(second.report).toMatchObject({ new: 0, duplicate: 2, filled: 2, missing: {} });
    const row = {
      date: '2026-02-03',
      hardware: 'h200',
      model: 'dsr1',
      is_own: false,
      credit: expect.stringContaining('InferenceX'),
      results: 2,
    };
    expect((await hub.api('/api/dashboard/volume')).json.rows).toEqual([row]);

    const undo = (job: ImportJob) => hub.api(`/api/imports/${job.report?.import_id}`, 'DELETE');
    expect([(await undo(first)).status, (await undo(second)).status, (await undo(first)).status]).toEqual([
      409, 200, 200,
    ]);
    expect(await resultsOf(hub)).toEqual([]);
    expect((await hub.api('/api/imports/jobs')).json.jobs).toEqual([]);
  });

  it('refuses a drop that is cut short, or whose date is none', async () => {
    const whole = dropBody([{ path: 'a.json', file: new Blob(['[]']) }]);
    for (const end of [0, 3, 10, -1]) {
      const { status, json } = await post(hub, '/api/imports', whole.slice(0, end, whole.type));
      expect([status, json.error.message]).toEqual([400, expect.stringContaining('cannot be read')]);
    }
    expect((await drop(hub, '/api/imports', { 'a.json': [] }, { flags: { date: '2026-02-30' } })).status).toBe(400);
  });

  it('opens no path, not even one that is named like a source', async () => {
    for (const name of ['rows.json', 'inferencex']) writeFileSync(join(cwd, name), JSON.stringify([V1]));
    for (const source of ['rows.json', join(cwd, 'rows.json'), `file://${cwd}/rows.json`, '-']) {
      const { status, json } = await hub.api('/api/imports/jobs', 'POST', { source });
      expect([status, json.error.message]).toEqual([400, expect.stringContaining('opens no path')]);
    }
    expect((await fetched(hub, 'inferencex')).report).toMatchObject({ new: 1, runs: ['71'] });
    const [past] = (await hub.api('/api/imports')).json.imports;
    expect(past).toMatchObject({ sources: ['inferencex'], credits: ['InferenceX by SemiAnalysis'], runs: 1 });
  });

  it('fetches from an allowed host without telling its secrets, and from no other, even by a redirect', async () => {
    const inner = await startServer((call) => call.json([V1]));
    const web = await startServer((call) => {
      if (call.path === '/moved.json') call.response.writeHead(302, { location: `${inner.url}/rows.json` }).end();
      else if (call.path === '/machines.yaml') call.response.end('machines: []');
      else call.json([API]);
    });
    const allowed = `http://localhost:${web.port}`;
    for (const source of [`${inner.url}/rows.json`, `${allowed}/moved.json`]) {
      expect((await fetched(hub, source)).report?.rejected[0]?.reason).toMatch(
        /only public addresses, and 127.0.0.1 is not/,
      );
    }
    expect(inner.calls).toEqual([]);
    expect((await fetched(hub, `${allowed}/machines.yaml`)).report?.skipped[0]?.reason).toMatch(
      /a fetched file may not/,
    );

    const job = await fetched(hub, `${allowed.replace('//', '//me:hunter2@')}/rows.json?sig=hunter3`);
    expect([job.sources, job.report?.new]).toEqual([[`${allowed}/rows.json`], 1]);
    for (const path of ['/api/imports/jobs', '/api/imports', '/api/results'])
      expect((await hub.api(path)).text).not.toContain('hunter');
  });

  it('cancels one that waits and one that runs, and stops the next with the hub', async () => {
    site.hooks.before = () => true;
    const start = () => hub.api('/api/imports/jobs', 'POST', { source: 'inferencex' });
    async function stalled() {
      const asked = site.calls.length;
      const reply = await start();
      await until(() => site.calls.length > asked);
      return reply;
    }
    const running = await stalled();
    for (const reply of [await start(), running]) {
      expect((await hub.api('/api/imports/00000000', 'DELETE')).json.error.message).toMatch(/under way/);
      await hub.api(`/api/imports/jobs/${reply.json.id}/cancel`, 'POST');
      expect((await ended(hub, Promise.resolve(reply))).status).toBe('cancelled');
    }
    await stalled();
    expect((await hub.stop()).status).toBe(0);
  });
});

it('overlays a run or files within limits, storing nothing until the run, or a bucket, is imported', async () => {
  const evaluation = { ...V1, ...SCORES, model_prefix: 'dsr1', task: 'gsm8k', tput_per_gpu: undefined };
  const artifacts = [
    { name: 'results_bmk', files: { 'agg_bmk.json': [V1, { ...V1, conc: 32, hw: 'zx1' }] } },
    { name: 'eval_results_all', files: { 'agg_eval_all.json': [evaluation] } },
    { name: 'bmk_dsr1_8k1k_fp8_sglang_conc16_h200-cw_0', files: { 'agg_job.json': V1 } },
    { name: 'server_logs_dsr1', files: { 'server.log': 'started' } },
  ];
  const huge: FakeRun = {
    id: 8,
    artifacts: [{ name: 'results_bmk', files: { 'a.json': [V1] }, size_in_bytes: 2 ** 30 }],
  };
  const github = await startGitHub([{ id: 7, artifacts }, huge]);
  await startBucket({ '2025-10-16/Sweep_18000000001/artifacts/results_x_7001.zip': await zipOf({ 'agg.json': [V1] }) });
  const hub = await startHub(['--no-agent']);
  await hub.api('/api/registry', 'POST', { entries: [{ kind: 'gpu', key: 'zeta', entry: { aliases: ['zx1'] } }] });
  const stored = () =>
    Promise.all(
      ['export', 'imports', 'runs', 'imports/marks?mark=github:7:1'].map(async (path) =>
        (await hub.api(`/api/${path}`)).text.replace(/"exported_at":"[^"]*"/, ''),
      ),
    );
  const before = await stored();

  const { json, text } = await hub.api('/api/overlay/run', 'POST', { run: github.urlOf(7) });
  expect(json.curves.series.map(({ origin, hardware }: never) => [origin, hardware]).sort()).toEqual([
    ['overlay', 'h200'],
    ['overlay', 'zeta'],
  ]);
  expect(json.curves.points[0]).toMatchObject({ date: '2026-09-01', figures: { tput_total: 900, median_intvty: 50 } });
  expect(json.curves.runs).toMatchObject([{ id: '7', credits: ['InferenceX by SemiAnalysis'] }]);
  expect(json.evals.evals).toMatchObject([{ task: 'gsm8k', scores: { em_strict: { value: 0.91, se: 0.01 } } }]);
  expect(github.downloads()).toHaveLength(2);
  expect(text).not.toContain(TOKEN);

  const days = [API, { ...API, date: '2026-03-01', run_url: null }, { ...API, conc: 'many' }];
  const files = (await drop(hub, '/api/overlay/files', { 'rows.json': days })).json;
  expect(files).toMatchObject({ curves: { points: [{ date: API.date }] }, left_out: { older: 1 }, rejected_count: 1 });

  const refusal = async (reply: Promise<{ json: { error: Error } }>) => (await reply).json.error.message;
  expect(await refusal(hub.api('/api/overlay/run', 'POST', { run: '8' }))).toMatch(/over the limit of 128 MiB/);
  expect(await refusal(hub.api('/api/overlay/run', 'POST', { run: `${github.storage.url}/a.json` }))).toMatch(
    /must be a GitHub/,
  );
  expect(await refusal(drop(hub, '/api/overlay/files', { 'a.txt': 'words' }))).toMatch(/^a.txt: /);
  const many = await zipOf({
    'rows.json': Array.from({ length: 20_001 }, (_, conc) => ({
      hw: 'h200',
      tp: 8,
      conc,
      model: 'dsr1',
      tput_per_gpu: 9,
    })),
  });
  expect(await refusal(drop(hub, '/api/overlay/files', { 'many.zip': many }))).toMatch(/at most 20,000 rows/);
  expect(github.downloads()).toHaveLength(2);
  expect(await stored()).toEqual(before);

  expect((await fetched(hub, github.urlOf(7))).report).toMatchObject({ new: 3, runs: ['7'] });
  expect((await fetched(hub, 'gs://inferencemax-gha-backup')).report).toMatchObject({ new: 1, runs: ['18000000001'] });
  expect((await hub.api('/api/imports/jobs')).text).not.toContain(TOKEN);
  await hub.stop();
});
