// The load generator from end to end: real threads and sockets, against servers that say what they saw.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { makeCertificate } from './support/certificate.ts';
import { delta, promptOf, startOpenAi } from './support/fake-openai.ts';
import type { Call } from './support/fake-server.ts';
import { codesOf } from './support/flags.ts';
import { sweep } from './support/jobs.ts';
import { findPart } from './support/parts.ts';
import { pitwall, ROOT, until } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const args = (url: string, more: string) => ['sweep', '--model', 'fake', '--url', url, ...more.split(' ')];
const SMALL = '--isl 16 --osl 4 --concurrency 2 --requests 4';
const openssl = findPart('openssl');

it('spreads a point over threads, which between them send each request once, on connections opened first', async () => {
  const engine = await startOpenAi({ ttftMs: 300 });
  const { records, metrics } = await sweep(engine.url, { concurrency: [10], requests: 25, workers: 3 });
  expect(records.map(({ index, status }) => [index, status])).toEqual(Array.from({ length: 25 }, (_, n) => [n, 'ok']));
  expect([engine.generations.length, engine.load.peak]).toEqual([25, 10]);
  expect(new Set(engine.generations.map((call) => promptOf(call).slice(0, 16))).size).toBe(25);
  expect(new Set(engine.generations.map((call) => call.response.req.socket)).size).toBe(10);
  expect(Math.min(...records.map((record) => record.ttft_ms ?? 0))).toBeGreaterThanOrEqual(300);
  expect(metrics.p99_client_lag_ms).toBeGreaterThanOrEqual(0);
});

it('sends at each rate for the duration, never early, and keeps both latencies', async () => {
  const engine = await startOpenAi();
  const fields = { concurrency: [], rate: [40, 20], arrival: 'constant', requests: null, duration_s: 0.5, workers: 2 };
  const { results, records, metrics } = await sweep(engine.url, fields);
  expect(results.map(({ rate, concurrency, metrics }) => [rate, concurrency, metrics.completed])).toEqual([
    [20, null, 10],
    [40, null, 20],
  ]);
  expect(new Set(results.map(({ id }) => id)).size).toBe(2);
  expect(records.map((record) => record.scheduled_ms)).toEqual(Array.from({ length: 10 }, (_, n) => 50 * n));
  expect(records.filter((record) => record.start_ms < (record.scheduled_ms ?? 0))).toEqual([]);
  expect(metrics.median_sched_ttft_ms).toBeGreaterThanOrEqual(metrics.median_ttft_ms ?? Number.NaN);
});

it('keeps streams going for a duration, and lets the last requests finish', async () => {
  const engine = await startOpenAi();
  const { metrics, records } = await sweep(engine.url, {
    concurrency: [2],
    requests: null,
    duration_s: 0.4,
    repeat: 2,
  });
  expect(metrics).toMatchObject({ completed: engine.generations.length, failed: 0 });
  expect(records).toHaveLength(engine.generations.length);
  expect(metrics.duration_s).toBeGreaterThan(0.5);
});

it("follows InferenceX's recipe, and says so", async () => {
  const engine = await startOpenAi({ ttftMs: 1, tpotMs: 0 });
  const fields = { method: 'inferencex', isl: 200, osl: 50, concurrency: [3], requests: null, warmup: null };
  const { result, records } = await sweep(engine.url, fields);
  expect(result).toMatchObject({ method: 'inferencex', isl: 200, osl: 50, metrics: { completed: 30 } });
  expect(engine.generations).toHaveLength(36);
  for (const { path, body } of engine.generations) {
    expect({ path, ...body }).toMatchObject({ path: '/v1/completions', temperature: 0, ignore_eos: true });
  }
  for (const [key, length] of [
    ['input_tokens', 200],
    ['output_tokens', 50],
  ] as const) {
    const lengths = records.map((record) => record[key] ?? 0);
    expect(lengths.filter((tokens) => tokens < 0.8 * length || tokens > length)).toEqual([]);
    expect(new Set(lengths).size).toBeGreaterThan(5);
  }
  expect(codesOf(result)).not.toContain('short_output');
});

describe('what is added to requests', () => {
  it('reaches the engine, and none of its secrets is printed or stored', async () => {
    const engine = await startOpenAi({
      reply: (call, index) => (index === 3 ? call.json({ error: [call.headers, call.body.api_key] }, 500) : 'default'),
    });
    const home = tempFolder();
    const extra = ['--header', 'X-Team-Key: header-hunter2', '--extra-body', '{"top_p":0.9,"api_key":"body-hunter2"}'];
    const { json, stdout, stderr } = await pitwall([...args(engine.url, `${SMALL} --json`), ...extra], { home });
    expect(engine.calls.filter(({ headers }) => headers['x-team-key'] !== 'header-hunter2')).toEqual([]);
    expect(engine.generations[0]?.body).toMatchObject({ top_p: 0.9, api_key: 'body-hunter2' });
    expect(json.run.spec).toMatchObject({ header_names: ['x-team-key'], extra_body: { top_p: 0.9 } });
    const files = readdirSync(home).map((name) => readFileSync(join(home, name), 'latin1'));
    expect([stdout, stderr, ...files].join()).not.toContain('hunter2');
  });

  it.concurrent.each([
    [['--header', 'hunter2'], /needs a name and a colon/],
    [['--header', 'X-A: hunter2\r\nX-B: 1'], /cannot carry/],
    [['--header', 'Content-Length: 1'], /sets the header Content-Length itself/],
    [['--extra-body', '{api_key: hunter2}'], /must be a JSON object/],
    [['--ca', join(ROOT, 'package.json')], /holds no certificate/],
    [['--arrival', 'constant'], /--rate/],
    [['--plan', 'plan.yaml'], /--model cannot be used with --plan/],
  ])('is refused when it is %j', async (extra, why) => {
    const { status, stderr } = await pitwall([...args('127.0.0.1:9', SMALL), ...extra]);
    expect({ status, stderr }).toEqual({ status: 2, stderr: expect.stringMatching(why) });
    expect(stderr).not.toContain('hunter2');
  });

  it.runIf(openssl)(
    'includes a certificate to trust, as Windows saves it, without which HTTPS is refused',
    async () => {
      const tls = makeCertificate(openssl as string);
      const url = (await startOpenAi({ tls })).url.replace('127.0.0.1', 'localhost');
      writeFileSync(tls.certPath, `\ufeff${tls.cert.toString().replaceAll('\n', '\r\n')}`, 'utf16le');
      const [trusting, wary] = await Promise.all([
        pitwall([...args(url, `${SMALL} --json`), '--ca', tls.certPath]),
        pitwall(args(url, SMALL)),
      ]);
      expect(trusting.json.results[0].metrics).toMatchObject({ completed: 4, failed: 0 });
      expect(wary).toMatchObject({ status: 1, stderr: expect.stringMatching(/certificate.*--ca/) });
    },
  );
});

describe('a reply without end', () => {
  async function forEver({ response }: Call, text: string) {
    response.writeHead(200, { 'content-type': 'text/event-stream' });
    while (!response.destroyed) await new Promise((resolve) => response.write(text, () => setImmediate(resolve)));
  }

  it.each<[string, (call: Call) => unknown, RegExp, number?]>([
    ['of tokens', (call) => forEver(call, delta({ content: 'a' }).repeat(50)), /did not end.*4,116 chunks/],
    ['of long tokens', (call) => forEver(call, delta({ content: 'a'.repeat(1e5) })), /did not end.*16,777,216 char/],
    ['of one line', (call) => forEver(call, 'data: '.repeat(1e4)), /message of over 16 MiB/],
    ['of pings', (call) => forEver(call, ': ping\n\n'), /no token within 0.3 s/, 0.3],
    ['of silence', () => {}, /no token within 0.3 s/, 0.3],
  ])('%s fails at a stated limit, and the next request goes on', async (_, reply, limit, timeout_s = 60) => {
    const engine = await startOpenAi({ reply: (call, index) => (index === 0 ? reply(call) : 'default') });
    const { records } = await sweep(engine.url, { requests: 2, timeout_s });
    expect(records.map(({ error }) => error)).toEqual([expect.stringMatching(limit), null]);
    await until(() => engine.load.open === 0);
  });
});

it('gives up early on an engine that fails every request, at a rate or for a duration', async () => {
  const engine = await startOpenAi({ reply: (call) => call.json({ error: 'broken' }, 500) });
  for (const load of [{ concurrency: [1, 2] }, { concurrency: [], rate: [200, 400] }]) {
    const { results } = await sweep(engine.url, { ...load, requests: null, duration_s: 600 });
    expect(results.map(({ error }) => error)).toEqual([
      expect.stringContaining('broken'),
      expect.stringMatching(/^Not tried/),
    ]);
  }
  expect(engine.generations.length).toBeLessThan(600);
});

it.runIf(process.platform !== 'win32')('names too low a limit on open files before anything is sent', async () => {
  const engine = await startOpenAi();
  const command = ['sh', '-c', 'ulimit -n 128 && exec "$@"', 'sh', process.execPath, join(ROOT, 'bin/pitwall.js')];
  const { status, stderr } = await pitwall(args(engine.url, '--concurrency 1,512'), { command });
  expect({ status, stderr, calls: engine.calls }).toEqual({
    status: 1,
    stderr: expect.stringMatching(/open files.* is 128.*ulimit -n 612/),
    calls: [],
  });
  expect((await pitwall(args(engine.url, SMALL), { command })).status).toBe(0);
});
