// What programs see of a public hub, while other processes write to its store.
import { request } from 'node:http';
import { beforeAll, expect, it } from 'vitest';
import { folderOf } from './support/importing.ts';
import { API, CONFIG, POOLS, runUrl, SCORES, TWO_POOLS } from './support/inferencex.ts';
import { pitwall, startHub } from './support/pitwall.ts';

const BENCHMARKS = '/api/v1/benchmarks?model=DeepSeek-R1-0528';
let hub: Awaited<ReturnType<typeof startHub>>;

async function run(...args: string[]) {
  const ended = await pitwall([...args, '--json'], { home: hub.home });
  expect(ended.status, ended.stderr).toBe(0);
  return ended.json;
}

/** As a browser does: it keeps the reply, and asks each time whether that still holds. */
function revalidating(path: string) {
  let kept = { etag: '"none"', text: '' };
  return async () => {
    const headers = { 'if-none-match': kept.etag, authorization: `Bearer ${hub.token}` };
    const response = await fetch(hub.url + path, { headers });
    if (response.status !== 304) kept = { etag: response.headers.get('etag') ?? '', text: await response.text() };
    return { status: response.status, text: kept.text, cache: response.headers.get('cache-status') };
  };
}

beforeAll(async () => {
  hub = await startHub(['--public', '--no-agent']);
});

it('is never stale after an import, a new name, an undo or a deletion by another process', { retry: 0 }, async () => {
  const ask = revalidating(BENCHMARKS);
  const hardware = async () => JSON.parse((await ask()).text).map((row: typeof API) => row.hardware);
  expect(await hardware()).toEqual([]);
  expect(await ask()).toMatchObject({ status: 304, cache: 'Pitwall; hit' });
  await run('import', folderOf({ 'a.json': [{ ...API, hardware: 'zeta9000' }] }));
  expect(await hardware()).toEqual(['zeta9000']);
  await run('add', 'gpu', 'z9', '--alias', 'zeta9000');
  expect(await hardware()).toEqual(['z9']);
  const { import_id } = await run('import', folderOf({ 'b.json': [{ ...API, run_url: runUrl(72) }] }));
  expect(await hardware()).toEqual(['h200', 'z9']);
  await run('imports', 'undo', import_id);
  expect(await hardware()).toEqual(['z9']);
  await run('runs', 'delete', '71');
  expect(await hardware()).toEqual([]);
});

it('is purged by `pitwall cache invalidate`, which takes an admin', async () => {
  const ask = revalidating('/api/dashboard/names');
  await ask();
  expect(await run('cache', 'invalidate')).toEqual({ invalidated: true, hub: hub.url, purged: expect.any(Number) });
  expect(await ask()).toMatchObject({ status: 304, cache: 'Pitwall; fwd=miss' });
  const elsewhere = (token: string) =>
    pitwall(['cache', 'invalidate', hub.url + BENCHMARKS], { env: { PITWALL_TOKEN: token } });
  expect(await elsewhere(hub.token)).toMatchObject({ status: 0, stdout: `Purged 1 cached response at ${hub.url}.\n` });
  expect(await elsewhere('')).toMatchObject({ status: 1, stderr: expect.stringContaining('needs a token') });
  expect((await pitwall(['cache', 'invalidate', '--json'])).json).toEqual({ invalidated: false, hub: null, purged: 0 });
});

it("is a site to Pitwall's own importer, whose copy serves the same rows", async () => {
  const workflows = {
    runs: [{ github_run_id: '73', name: 'Nightly', html_url: runUrl(73), created_at: '2026-03-04T09:00:00Z' }],
    changelogs: [{ workflow_run_id: '73', config_keys: ['a'], description: 'New' }],
  };
  const ofRun = { date: API.date, run_url: runUrl(73) };
  const rows = [API, { ...API, ...POOLS, metrics: TWO_POOLS }].map((row) => ({ ...row, ...ofRun }));
  const evals = [{ ...CONFIG, ...ofRun, id: '5', config_id: 2, task: 'gsm8k', conc: 4, metrics: SCORES }];
  const stats = [{ hardware: 'h200', date: API.date, n_success: 1, total: 2 }];
  await run('import', folderOf({ 'a.json': rows, 'b.json': evals, 'c.json': stats, 'd.json': workflows }));
  const copy = await startHub(['--no-agent']);
  const report = (await pitwall(['import', hub.url, '--json'], { home: copy.home })).json;
  expect(report).toMatchObject({ new: 3, rejected: [], attachments: { new: 2 } });
  const lists = ['evaluations', 'reliability', 'submissions', 'availability', `workflow-info?date=${API.date}`];
  for (const path of [BENCHMARKS, ...lists.map((route) => `/api/v1/${route}`)]) {
    expect((await copy.api(path)).json, path).toEqual((await hub.api(path)).json);
  }
  const fromElsewhere = { origin: 'https://charts.invalid', authorization: `Bearer ${copy.token}` };
  expect((await fetch(copy.url + BENCHMARKS, { headers: fromElsewhere })).status).toBe(403);
});

it.each([
  ['GET', BENCHMARKS, {}, 200, '*'],
  ['HEAD', '/api/v1/availability', {}, 200, '*'],
  ['GET', '/api/v1/benchmarks', {}, 400, '*'],
  ['OPTIONS', BENCHMARKS, { 'access-control-request-method': 'GET' }, 204, '*'],
  ['OPTIONS', '/api/v1/invalidate', { 'access-control-request-method': 'POST' }, 403, undefined],
  ['POST', '/api/v1/invalidate', {}, 403, undefined],
  ['GET', '/api/v1/../machines', {}, 403, undefined],
  ['GET', '/api/v1/nothing', {}, 404, '*'],
  ['GET', '/api/dashboard/catalog', {}, 403, undefined],
  ['GET', BENCHMARKS, { host: 'charts.invalid' }, 403, undefined],
])("answers another site's %s %s %j with %d, whatever its token", async (method, path, more, status, allowed) => {
  const headers = { origin: 'https://charts.invalid', authorization: `Bearer ${hub.token}`, ...more };
  const answer = await new Promise((resolve, reject) => {
    request(hub.url, { method, path, headers }, (response) =>
      resolve([response.resume().statusCode, response.headers['access-control-allow-origin']]),
    )
      .on('error', reject)
      .end();
  });
  expect(answer).toEqual([status, allowed]);
});
