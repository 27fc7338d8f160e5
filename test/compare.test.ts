import { truncateSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readRunFile } from '../src/services/runs/run-file.ts';
import { pinBaseline } from '../src/store/baselines.ts';
import { openStore } from '../src/store/open.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { pitwall } from './support/pitwall.ts';
import { runOf, type Server, seeded, simulatedPoint } from './support/simulation.ts';
import { tempFolder } from './support/temp.ts';

const folder = tempFolder();
let files = 0;
function saved(content: string | Buffer | object) {
  const path = join(folder, `${files++}.json`);
  writeFileSync(
    path,
    typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content, null, 2),
  );
  return path;
}
const simulated = (id: string, server: Server = {}) => runOf(id, [simulatedPoint(seeded(1), server)]);
const A = simulated('a');

describe.concurrent('pitwall compare', () => {
  it('finds new failures in a stored run, against an id, an export and the pinned baseline', async () => {
    const home = tempFolder();
    let isBroken = false;
    const { url } = await startOpenAi({
      reply: (call, index) =>
        isBroken && index % 4 === 3 ? call.json({ error: { message: 'Died' } }, 500) : 'default',
    });
    const load = ['--isl', '16', '--osl', '4', '--concurrency', '1', '--requests', '8', '--warmup', '0'];
    const sweep = async () =>
      (await pitwall(['sweep', '--url', url, '--model', 'fake', ...load, '--json'], { home })).json.run;
    const a = await sweep();
    isBroken = true;
    const b = await sweep();

    const unpinned = await pitwall(['compare', 'baseline', b.id, '--json'], { home });
    expect([unpinned.status, unpinned.json.error.message]).toEqual([
      1,
      expect.stringContaining('No baseline is pinned'),
    ]);
    const store = await openStore(home);
    await pinBaseline(store, a);
    await store.destroy();
    const exported = saved((await pitwall(['runs', 'show', a.id, '--json'], { home })).stdout);
    const names = [a.id.slice(0, -1), exported, 'baseline'];
    for (const { status, json } of await Promise.all(
      names.map((name) => pitwall(['compare', name, b.id, '--json'], { home })),
    )) {
      expect([status, json.a.id, json.verdict]).toEqual([3, a.id, 'new_failures']);
    }
  });

  it.for<[Server, string[], number, string]>([
    [{ tpotMs: 25 }, [], 3, 'B is slower than A: median TPOT +25.0%'],
    [{ tpotMs: 25 }, ['--threshold', '30%'], 0, 'B is the same as A, within 30%'],
    [{ outputTokens: 8 }, [], 1, 'Nothing is comparable.'],
  ])('ends on its verdict for %j %j', async ([server, flags, status, verdict]) => {
    const outcome = await pitwall(['compare', saved(A), saved(simulated('b', server)), ...flags]);
    expect([outcome.status, outcome.stdout.trimEnd().split('\n').at(-1)]).toEqual([
      status,
      expect.stringContaining(verdict),
    ]);
  });

  it.for([
    [['a'], 2],
    [['a', 'b', '--threshold', 'five'], 2],
    [['baseline', 'baseline'], 2],
    [['nothing', 'b'], 1],
  ] as const)('refuses %j in JSON', async ([args, status]) => {
    const outcome = await pitwall(['compare', ...args, '--json']);
    expect([outcome.status, outcome.json.error.code]).toEqual([status, status === 2 ? 'usage' : 'not_found']);
  });

  it("keeps users' text as text, in the terminal and in Markdown", async () => {
    const text = '<img src=x> | **a** [b](http://c.test) @all #1 `d`\n# e \x1b[2J';
    const b = runOf('b', [simulatedPoint(seeded(1), {}, { status: 'failed', error: text })]);
    const args = ['compare', saved(A), saved({ ...b, run: { ...b.run, label: text } })];
    const [plain, markdown] = await Promise.all([pitwall(args), pitwall([...args, '--markdown'])]);
    expect(plain.stdout.split('`d` # e \\x1b[2J')).toHaveLength(3);
    const escaped = String.raw`&lt;img src=x&gt; \| \*\*a\*\* \[b\](http\://c.test) @&#8203;all #&#8203;1`;
    expect([markdown.status, markdown.stdout.split(escaped).length]).toEqual([3, 3]);
    expect(markdown.stdout).toContain('| 1 user |  |  |  |  |  | **new failures** |');
  });
});

describe("a run's file", () => {
  const text = `${JSON.stringify(A, null, 2)}\n`;
  const windows = `\ufeff${text.replaceAll('\n', '\r\n')}\r\n`;

  it.each([
    ['UTF-8 with a byte order mark', Buffer.from(windows)],
    ['UTF-16', Buffer.from(windows, 'utf16le')],
    ['big-endian UTF-16', Buffer.from(windows, 'utf16le').swap16()],
    ['an export with its keys sorted', JSON.stringify({ format: 'pitwall-run/1', requests: [{}], ...A })],
  ])('reads the same from %s', async (_, content) => {
    expect(await readRunFile(saved(content))).toEqual(A);
  });

  it('skips the records of an export of any size, past a look-alike in its spec', async () => {
    const run = { ...A.run, spec: { ...A.run.spec, extra_body: { top_k: 1, requests: [] } } };
    const path = saved(`${JSON.stringify({ ...A, run }).slice(0, -1)},"requests":[${'{"index":0},'.repeat(3e6)}`);
    truncateSync(path, 2 ** 32);
    expect(await readRunFile(path)).toEqual({ ...A, run });
  });

  it('reads a file from before rates, workloads and intervals', async () => {
    const results = A.results.map(({ rate: _, workload: __, intervals: ___, ...older }) => older);
    expect((await readRunFile(saved({ ...A, results }))).results).toMatchObject([
      { rate: null, workload: null, intervals: {} },
    ]);
  });

  it.each<[string, () => string | object]>([
    ['is empty', () => '\n'],
    ['is not JSON', () => text.slice(0, 500)],
    ['(the document: ', () => 'null'],
    ['(run: ', () => ({ results: A.results })],
    ['results.0.metrics.failed', () => ({ ...A, results: [{ ...A.results[0], metrics: { failed: '3' } }] })],
    ['no such lane', () => ({ ...A, results: [{ ...A.results[0], lane: 1 }] })],
    [
      'its command failed: No engine.',
      () => ({ run: null, results: [], error: { code: 'unreachable', message: 'No engine.' } }),
    ],
    ['more than 32 MiB', () => ' '.repeat(2 ** 25 + 1)],
  ])('is refused with "%s"', async (message, content) => {
    await expect(readRunFile(saved(content()))).rejects.toThrow(message);
  });

  it('names one that is missing, or a folder', async () => {
    await expect(readRunFile(join(folder, 'none.json'))).rejects.toThrow('there is no such file');
    await expect(readRunFile(folder)).rejects.toThrow(`Cannot read ${folder}`);
  });
});
