// Commands that are given a hub use its store, and answer as they do with their own.
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { findInputs } from '../src/ingest/sources/index.ts';
import { byteFrames, jsonFrame } from '../src/services/upload/frames.ts';
import { UPLOAD_TYPE } from '../src/services/upload/messages.ts';
import { uploadFrames } from '../src/services/upload/send.ts';
import { startGitHub } from './support/fake-github.ts';
import { jobRow, optionsOf } from './support/finding.ts';
import { createToken, type TestHub } from './support/fleet.ts';
import { folderOf } from './support/importing.ts';
import { API, CONFIG } from './support/inferencex.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';
import { tempFolder } from './support/temp.ts';
import { zipOf } from './support/zips.ts';

const SECRET = 'not-for-the-hub';
const [local, client] = [tempFolder(), tempFolder()];
let hub: TestHub;
let folder: string;

const there = (args: string[], token = hub.token) =>
  pitwall(args, { home: client, env: { PITWALL_HUB: hub.url, PITWALL_TOKEN: token } });

/** Runs it on a store of its own and on the hub's, which have been given the same so far. */
async function alike(...args: string[]) {
  const [own, remote] = await Promise.all([pitwall(args, { home: local }), there(args)]);
  const said = ({ status, stdout, stderr }: typeof own) => [
    status,
    stdout.replace(/("import_id": ?)"\w+"/, '$1"ID"'),
    stderr,
  ];
  expect(said(remote)).toEqual(said(own));
  return remote;
}

async function post(query: string, body: string | Uint8Array, type = 'application/octet-stream') {
  const headers = { authorization: `Bearer ${hub.token}`, 'content-type': type };
  const response = await fetch(`${hub.url}/api/imports${query}`, { method: 'POST', headers, body });
  return { status: response.status, json: await response.json() };
}

beforeAll(async () => {
  const { metrics, isl, osl, conc } = API;
  const damaged = await zipOf({ 'agg.json': [jobRow(512)] }, { compress: false });
  damaged[damaged.indexOf('gptoss')] = 0x47;
  folder = folderOf({
    'rows.json': [jobRow(4), jobRow(8), jobRow(2, { hw: 'z9000' }), { nothing: true }],
    'slower.json': [jobRow(4, { median_tpot: 0.02, median_intvty: 50 })],
    'more.zip': await zipOf({ 'agg.json': [jobRow(16)] }),
    'damaged.zip': damaged,
    'broken.json': '[{"hw": ',
    'dump/configs.json': [{ id: 3, ...CONFIG }],
    'dump/workflow_runs.json': [{ id: '1', github_run_id: '71', created_at: '2026-03-04T09:00:00.000Z' }],
    'dump/benchmark_results.json': [{ id: '1', workflow_run_id: '1', config_id: 3, isl, osl, conc, metrics }],
    'config/machines.yaml': 'machines:\n  - machine_id: studio\n',
    'config/machine_state.json': { studio: { excluded: true } },
    'config/agent.yaml': `machine_id: studio\napi_key: ${SECRET}\n`,
    '.env': `KEY=${SECRET}\n`,
  });
  hub = await startHub(['--no-agent']);
});

afterAll(async () => {
  await hub.stop();
  expect(readdirSync(client)).toEqual([]);
});

describe('with a hub', () => {
  it('import reads a named table with those beside it, and a dry run stores nothing', async () => {
    const { json } = await alike('import', join(folder, 'dump/benchmark_results.json'), '--dry-run', '--json');
    expect(json).toMatchObject({ new: 1, runs: ['71'], import_id: null });
    expect((await hub.api('/api/results')).json.results).toEqual([]);
  });

  it('import takes a folder, whatever is in it', async () => {
    const { status, json } = await alike('import', folder, '--date', '2026-05-06', '--json');
    expect(status).toBe(1);
    expect(json).toMatchObject({ new: 6, rejected_count: 3, unregistered: { hardware: ['z9000'] } });
    expect(json.setup.machines).toMatchObject([{ name: 'studio', excluded: true }]);
  });

  it("undo does not take this machine's last import for the hub's", async () => {
    const { status, stderr } = await there(['imports', 'undo', 'last']);
    expect([status, stderr]).toEqual([2, expect.stringMatching(/this machine's store.*nothing was undone/s)]);
  });

  it('add changes its registry, by name or from a source', async () => {
    expect((await alike('add', '--from', join(folder, 'rows.json'), '--yes', '--json')).json.resolved).toBe(1);
    expect((await alike('add', 'gpu', 'z9000', '--alias', 'h200', '--json')).status).toBe(2);
  });

  it('results prints its rows, and their frontier', async () => {
    expect((await alike('results', '--json')).json.results).toHaveLength(6);
    expect((await alike('results', '--pareto', '--model', 'gptoss')).stdout).toMatch(/z9000/);
  });

  it('compare reads its runs and its baseline, and a read token may do that but not import', async () => {
    const point = (speed: number) => ({ metrics: { completed: 9, failed: 0, output_throughput: speed } });
    const [a, b] = [await storeRun(hub.home, aSweep(), [point(100)]), await storeRun(hub.home, aSweep(), [point(50)])];
    await hub.api(`/api/runs/${a}/baseline`, 'PUT');
    const [args, reader] = [['compare', 'baseline', b, '--json'], await createToken(hub, 'read')];
    const [own, remote, refused] = await Promise.all([
      pitwall(args, { home: hub.home }),
      there(args, reader),
      there(['import', folder], reader),
    ]);
    expect([remote.status, remote.json]).toEqual([own.status, own.json]);
    expect(remote.stdout).toContain(a);
    expect(refused).toMatchObject({ status: 1, stderr: expect.stringMatching(/needs an admin token/) });
  });

  it('a catch-up is fetched by the command, and leaves out what the hub has', async () => {
    await startGitHub([{ id: 9, artifacts: [{ name: 'results_bmk', files: { 'agg_bmk.json': [jobRow(64)] } }] }]);
    const args = ['import', '--repo', 'SemiAnalysisAI/InferenceX', '--since', '2026-09-01', '--json'];
    expect((await there(args)).json).toMatchObject({ new: 1, runs: ['9'] });
    expect((await there(args)).json).toMatchObject({ new: 0, files: 0 });
  });
});

describe('an upload', () => {
  const order = { sources: [], flags: {}, dryRun: true };

  it("holds neither an agent's file nor files in no known format", async () => {
    const sent = (await buffer(uploadFrames(order, findInputs([folder], optionsOf()), () => {}))).toString();
    expect(sent).toContain('infmax_model_prefix');
    expect(sent).not.toContain(SECRET);
  });

  it('may be one file as it is, of more than other requests may hold', async () => {
    const body = JSON.stringify([jobRow(128)]).padEnd(9 * 2 ** 20);
    expect(await post('?name=big.json', body, 'application/x-www-form-urlencoded')).toMatchObject({
      status: 200,
      json: { new: 1 },
    });
  });

  it('opens no path on the hub', async () => {
    const path = join(folder, 'dump/benchmark_results.json');
    const asked = await post('', JSON.stringify({ sources: [path] }), 'application/json');
    expect(asked).toMatchObject({ status: 400, json: { error: { message: expect.stringMatching(/takes no path/) } } });
    expect((await post(`?path=${path}`, '')).status).toBe(400);
    expect((await post(`?name=${path}`, '')).json.rejected).toMatchObject([{ reason: 'It is empty.' }]);
    const named = gzipSync(jsonFrame({ ...order, sources: [path] }));
    expect((await post('', named, UPLOAD_TYPE)).json).toMatchObject({ files: 0, new: 0 });
  });

  it('that ends within a file imports none of that', async () => {
    async function* rows() {
      yield Buffer.from(`${JSON.stringify(jobRow(256))}\n`);
    }
    const file = jsonFrame({ type: 'file', file: { name: 'a.jsonl', path: ['a.jsonl'], isNamed: true } });
    const body = gzipSync(Buffer.concat([jsonFrame(order), file, await buffer(byteFrames(rows()))]));
    expect((await post('', body, UPLOAD_TYPE)).json.error.message).toMatch(/cut short/);
    expect((await post('', 'plain text', UPLOAD_TYPE)).status).toBe(422);
  });
});
