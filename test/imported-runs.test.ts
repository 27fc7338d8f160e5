import { lstatSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, it } from 'vitest';
import { importedRunDetailSchema, importedRunsPageSchema, runExportSchema } from '../src/core/api.ts';
import { writeWhole } from '../src/machine/whole-file.ts';
import { exportRun } from '../src/services/runs/export-run.ts';
import { isDeleted } from '../src/store/imports/marks.ts';
import { findAnyRun } from '../src/store/runs.ts';
import { chromiumPath, expectUsable, openPage, textOf } from './support/browser.ts';
import { folderOf, importer } from './support/importing.ts';
import { pitwall, startHub } from './support/pitwall.ts';
import { aSweep, storeRun } from './support/stored-runs.ts';

const link = (run: number) => `https://github.com/a/b/actions/runs/${run}`;
const night = (run: number, date: string, median_tpot: number) =>
  [4, 8].map((conc) => ({
    ...{
      hw: 'h200-nv',
      model: 'deepseek-ai/DeepSeek-R1',
      framework: 'vllm',
      precision: 'fp8',
      tp: 8,
      isl: 1024,
      osl: 1024,
    },
    ...{ conc, tput_per_gpu: 500, median_ttft: 0.2, median_tpot, date, run_url: link(run) },
  }));

/** Two nights of a benchmark, the first with a log, and a sweep of another Pitwall's. */
async function withImports() {
  const theirs = await importer();
  const sweep = await storeRun(theirs.home, aSweep(), [{ metrics: { output_throughput: 90 } }]);
  const ours = await importer();
  await ours.run(folderOf({ 'nights.json': [...night(101, '2026-03-04', 0.01), ...night(102, '2026-03-05', 0.02)] }));
  const textOfRun = async ({ store }: typeof ours, id: string) =>
    (await Readable.from(exportRun(store, await findAnyRun(store, id))).toArray()).join('');
  const first = JSON.parse(await textOfRun(ours, '101'));
  const log = {
    id: '',
    kind: 'server_log',
    name: 'job.log',
    date: null,
    source: first.results[0].source,
    data: 'up\n\x1b[2Jdown\n',
  };
  const report = await ours.run(
    folderOf({ 'a.json': { ...first, attachments: [log] }, 'b.json': await textOfRun(theirs, sweep) }),
  );
  expect(report.rejected).toEqual([]);
  return { ...ours, sweep, cli: (...args: string[]) => pitwall(args, { home: ours.home }) };
}

describe('the command line', () => {
  it('lists, shows, compares and deletes imported runs', async () => {
    const { cli, store, sweep } = await withImports();
    expect((await cli('runs')).stdout.split('\n').slice(1, 4)).toEqual([
      expect.stringMatching(new RegExp(`^${sweep} .* sweep, imported +ok +1 +90.0 `)),
      expect.stringMatching(/^102 +2026-03-05 +imported +ok +2 +– +dsr1 on h200$/),
      expect.stringMatching(/^101 /),
    ]);
    const { stdout } = await cli('runs', 'show', '101');
    expect(stdout).toContain(`Link     ${link(101)}`);
    expect(stdout).toMatch(/sweep +dsr1 +h200 +vllm +fp8 +1k1k +4–8 +2\n.*server_log +job\.log/s);
    expect((await cli('runs', 'show', '101', '--attachment', 'job.log')).stdout).toBe('up\n\\x1b[2Jdown\n');
    expect((await cli('compare', '101', '102', '--json')).json).toMatchObject({
      verdict: 'inconclusive',
      points: [{}, {}],
    });
    expect(await cli('runs', 'delete', '101')).toMatchObject({
      status: 0,
      stderr: expect.stringContaining('Catch-ups will leave out 101'),
    });
    expect(await isDeleted(store, '101')).toBe(true);
  });

  it('exports one document, to standard output or to a file', async () => {
    const { cli } = await withImports();
    const file = join(folderOf({}), 'out.json');
    const printed = await cli('export', '--run', '101', '102');
    expect(printed.stderr).toContain('pitwall registry export');
    const saved = await cli('export', '--run', '101', '--run', '102', '-o', file, '--json');
    expect(saved.json).toEqual({ file, runs: 2, results: 4, requests: 0, attachments: 1 });
    expect(readFileSync(file, 'utf8')).toBe(printed.stdout);
    expect(await cli('export', '-o', join(file, '../none/out.json'))).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('folder does not exist'),
    });
  });
});

it('leaves a file as it was when writing fails, and writes through a link', async () => {
  const folder = folderOf({ 'out.json': 'before' });
  symlinkSync('out.json', join(folder, 'link'));
  async function* pieces(fault?: Error) {
    yield 'after';
    if (fault) throw fault;
  }
  const { signal } = new AbortController();
  const state = () => [
    readdirSync(folder),
    readFileSync(join(folder, 'out.json'), 'utf8'),
    lstatSync(join(folder, 'link')).isSymbolicLink(),
  ];
  await expect(writeWhole(join(folder, 'link'), pieces(new Error('halfway')), signal)).rejects.toThrow('halfway');
  expect(state()).toEqual([['link', 'out.json'], 'before', true]);
  await writeWhole(join(folder, 'link'), pieces(), signal);
  expect(state()).toEqual([['link', 'out.json'], 'after', true]);
});

it('is served by the hub when asked for', async () => {
  const { home, sweep } = await withImports();
  const { api } = await startHub([], { home });
  expect((await api('/api/runs')).json.runs).toMatchObject([{ run: { id: sweep }, imported: true }]);
  const page = importedRunsPageSchema.parse((await api('/api/runs?kind=imported&limit=1')).json);
  const rest = (await api(`/api/runs?kind=imported&cursor=${page.next}`)).json;
  expect([...page.runs, ...rest.runs]).toMatchObject([
    { run: { id: '102' } },
    { counts: { results: 2, ok: 2, attachments: 1 }, subject: expect.stringMatching(/^dsr1 on \w/) },
  ]);
  expect(importedRunDetailSchema.parse((await api('/api/runs/101')).json)).toMatchObject({
    series: [{ model: 'dsr1' }],
    results: [{}, {}],
    next: null,
  });
  expect(runExportSchema.parse((await api('/api/runs/101/export')).json).attachments).toHaveLength(1);
  expect((await api('/api/runs/101/export?format=csv')).text.trim().split('\n')).toHaveLength(3);
  expect((await api('/api/runs/101/baseline', 'PUT')).status).toBe(400);
  expect([(await api('/api/runs/101', 'DELETE')).status, (await api('/api/runs/101')).status]).toEqual([204, 404]);
});

it("is not run again on its file's word that this machine ran it", async () => {
  const theirs = await importer();
  const id = await storeRun(
    theirs.home,
    aSweep({ lanes: [{ engine: 'builtin', model: join(theirs.home, 'm.gguf') }] }),
  );
  const ours = await importer();
  const { api } = await startHub([], { home: ours.home });
  const { machine } = (await api('/api/machines')).json.machines[0];
  await ours.run(folderOf({ 'run.json': { run: { ...(await findAnyRun(theirs.store, id)), machine }, results: [] } }));
  expect((await api(`/api/runs/${id}/again`, 'POST')).status).toBe(400);
  expect((await api('/api/runs')).json.runs).toHaveLength(1);
});

it.skipIf(!chromiumPath)("is drawn by the page if it is another Pitwall's, and else explained", async () => {
  const { home, sweep } = await withImports();
  const page = await openPage((await startHub(['--no-agent'], { home })).signInUrl);
  await page.waitForURL(`/sweep?run=${sweep}`);
  await page.goto('/history');
  await textOf(page.getByRole('list', { name: 'Runs' })).toMatch(/^Sweep: .* Imported from /);
  await page.goto(`/sweep?run=${sweep}&against=101`);
  await textOf(page.getByRole('main')).toContain(`pitwall compare 101 ${sweep}`);
  await expectUsable(page);
  await page.goto('/race?run=101');
  await textOf(page.getByRole('main')).toContain('pitwall runs show 101');
});
