import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { beforeAll, describe, expect, it } from 'vitest';
import { makeCertificate } from './support/certificate.ts';
import { startOllama } from './support/fake-ollama.ts';
import { startOpenAi } from './support/fake-openai.ts';
import { findPart } from './support/parts.ts';
import { pitwall } from './support/pitwall.ts';
import { tempFolder } from './support/temp.ts';

const openssl = findPart('openssl');

describe('a stored sweep', () => {
  const home = tempFolder();
  const cli = (...args: string[]) => pitwall(args, { home });
  let printed: { run: { id: string }; results: { id: string }[] };

  beforeAll(async () => {
    const { url } = await startOpenAi({ models: ['Org/Fake'], ttftMs: 30 });
    const shape = ['--isl', '32', '--osl', '6', '--concurrency', '1,2', '--requests', '4'];
    const declared = ['--hardware', 'H200', '--gpus', '2', '--label', '=1+1'];
    printed = (await cli('sweep', '--model', 'Org/Fake', '--url', `${url}/v1`, ...shape, ...declared, '--json')).json;
  });

  it("is printed in the design's shape", () => {
    expect(printed.run).toMatchObject({ kind: 'sweep', status: 'ok', method: 'pitwall', spec: { isl: 32, osl: 6 } });
    expect(printed.run).toMatchObject({ pitwall_version: expect.any(String), machine: { id: expect.any(String) } });
    expect(printed.results[1]).toMatchObject({
      run_id: printed.run.id,
      kind: 'sweep',
      status: 'ok',
      error: null,
      date: expect.stringMatching(/^\d{4}-\d\d-\d\d$/),
      model_raw: 'Org/Fake',
      model: 'org/fake',
      hardware: 'h200',
      framework: null,
      precision: null,
      gpus: 2,
      isl: 32,
      osl: 6,
      concurrency: 2,
      unregistered: ['model'],
      flags: expect.any(Array),
      metrics: { completed: 4, failed: 0, total_input_tokens: 128, total_output_tokens: 24 },
    });
  });

  it('reads back the same, by filter', async () => {
    const byId = printed.results.toSorted((a, b) => a.id.localeCompare(b.id));
    expect((await cli('results', '--model', 'ORG/fake', '--run', printed.run.id, '--json')).json).toEqual({
      results: byId,
    });
    expect((await cli('results', '--hardware', 'b200', '--json')).json).toEqual({ results: [] });
    expect((await cli('runs', '--json')).json).toEqual({ runs: [printed.run] });
  });

  it('has a record of each request, with its text', async () => {
    const { json } = await cli('runs', 'show', printed.run.id.slice(0, 6), '--json');
    expect(json).toMatchObject(printed);
    expect(json.requests).toMatchObject(Array(8).fill({ status: 'ok', output_tokens: 6, output: 'word '.repeat(6) }));
  });

  it('reads as CSV and as tables', async () => {
    const csv = async (...args: string[]) => parse((await cli(...args, '--csv')).stdout, { columns: true });
    expect(await csv('results')).toMatchObject(Array(2).fill({ label: "'=1+1", total_output_tokens: '24' }));
    expect(await csv('runs', 'list')).toMatchObject([{ id: printed.run.id, status: 'ok' }]);
    expect(await csv('runs', 'show', printed.run.id, '--requests')).toHaveLength(8);
    expect((await cli('results')).stdout).toMatch(/org\/fake +h200/);
    expect((await cli('runs', 'show', printed.run.id)).stdout).toMatch(/Org\/Fake (peaks at|reaches) \d/);
  });

  it('is deleted only when every id is right', async () => {
    expect((await cli('runs', 'delete', printed.run.id, 'nope')).status).toBe(1);
    expect((await cli('runs', 'delete', printed.run.id, '--json')).json).toEqual({ deleted: [printed.run.id] });
    expect((await cli('results', '--json')).json).toEqual({ results: [] });
  });
});

it('ends a race with a ranked table and a verdict', async () => {
  const [slow, fast] = await Promise.all([
    startOpenAi({ tpotMs: 60 }),
    startOllama({ models: [{ name: 'tiny:latest' }] }),
  ]);
  const lanes = ['--model', 'fake', '--url', slow.url, '--model', 'tiny', '--url', fast.url];
  const { status, stdout } = await pitwall(['race', ...lanes, '--max-tokens', '6']);
  expect(status).toBe(0);
  expect(stdout).toMatch(/\ntiny on ollama +[\d.,]+ ± [\d.,]+ #1 .*750 ms #1.*\nfake on 127\S+ +[\d.]+ ± [\d.]+ #2/);
  expect(stdout.trimEnd().split('\n').at(-1)).toMatch(/^Generation: .*tiny on ollama.* ± .*95% interval/);
});

it('shows escapes in a prompt, a reply or a label as text', async () => {
  const nasty = '\x1b]0;title\x07\x9b2J<b>';
  const engine = await startOpenAi({ tokens: [nasty] });
  const home = tempFolder();
  const raced = await pitwall(
    [
      'race',
      '--model',
      'fake',
      '--url',
      engine.url,
      '--prompt',
      nasty,
      '--label',
      nasty,
      '--max-tokens',
      '2',
      '--json',
    ],
    { home },
  );
  const reads = [['runs'], ['runs', 'show', raced.json.run.id], ['runs', 'show', raced.json.run.id, '--json']];
  const [listed, shown, exported] = await Promise.all(reads.map((args) => pitwall(args, { home })));
  for (const output of [raced, listed, shown, exported])
    expect(`${output?.stdout}${output?.stderr}`).not.toMatch(/(?!\n)\p{Cc}/u);
  expect(raced.stderr).toContain('\\x1b]0;title\\x07\\x9b2J<b>');
  expect(exported?.json.requests[0].output).toBe(nasty + nasty);
});

describe.skipIf(!openssl)('over HTTPS with a key', () => {
  let cert: string;
  let args: string[];

  beforeAll(async () => {
    const tls = makeCertificate(openssl as string);
    const { url } = await startOpenAi({ apiKey: 'sk-secret-1', tls });
    cert = tls.certPath;
    args = ['race', '--model', 'fake', '--url', url, '--max-tokens', '4', '--json'];
  });

  it('races, and writes the key nowhere', async () => {
    const home = tempFolder();
    const { status, stdout, stderr } = await pitwall(args, {
      home,
      env: { NODE_EXTRA_CA_CERTS: cert, OPENAI_API_KEY: 'sk-secret-1' },
    });
    expect(status).toBe(0);
    const stored = readdirSync(home).map((file) => readFileSync(join(home, file), 'latin1'));
    expect([stdout, stderr, ...stored].join()).not.toContain('sk-secret');
  });

  it('refuses a certificate that it cannot verify', async () => {
    const { status, stderr } = await pitwall([...args, '--api-key', 'sk-secret-1']);
    expect(status).toBe(1);
    expect(stderr).toMatch(/certificate.*NODE_EXTRA_CA_CERTS/);
  });
});

it.runIf(process.platform === 'linux' && findPart('builtin'))(
  'gives a CPU run beside a GPU to the CPU, and says so',
  async () => {
    const tools = tempFolder();
    writeFileSync(join(tools, 'nvidia-smi'), '#!/bin/sh\necho NVIDIA GB10\n', { mode: 0o755 });
    const env = { PATH: `${tools}:${process.env.PATH}`, NODE_LLAMA_CPP_GPU: 'false' };
    const { json, stderr } = await pitwall(
      'race --model shape:smollm2-135m --max-tokens 4 --repeat 1 --json'.split(' '),
      {
        env,
      },
    );
    expect(json.run.machine.gpus).toContainEqual(expect.objectContaining({ name: 'NVIDIA GB10', vendor: 'nvidia' }));
    expect(stderr).toMatch(/^tool_unreadable: nvidia-smi .* only NVIDIA GPUs' names/m);
    expect(json.results[0]).toMatchObject({ hardware_raw: json.run.machine.cpu, gpus: 0, engine: { backend: 'cpu' } });
    expect(json.results[0].flags).toContainEqual({ code: 'cpu_fallback', message: expect.stringContaining('Ollama') });
  },
);

it('lists an engine with its models', async () => {
  const { stdout } = await pitwall(['engines', '--url', (await startOllama()).url]);
  expect(stdout).toMatch(/ollama 0\.24\.0\n.*\n +tiny:latest +Q4_K_M/);
  expect(stdout).toMatch(/built-in/);
});

it.each([
  ['race', /--model/],
  ['racer', /unknown command 'racer'.*race/],
  ['race --model m --frobnicate', /unknown option '--frobnicate'/],
  ['race --model m --repeat 1.5', /--repeat must be a whole number from 1/],
  ['race --model m --max-tokens lots', /--max-tokens must be a whole number/],
  ['race --model m --prompt hi --isl 8', /--isl cannot be used with a prompt/],
  ['race --model m --model m', /--model must not name the same model/],
  ['race --model m --url ftp://localhost', /not an HTTP address/],
  ['race --model m --api-key k', /--api-key goes with/],
  ['sweep --model m --concurrency 1,,2', /--concurrency must be a whole number/],
  ['sweep --model m --concurrency 1000000', /--concurrency must be .* to 16,384/],
  ['sweep --model m --seq big', /like 1k1k/],
  ['sweep --model m --seq 1k1k --isl 8', /cannot be used with/],
  ['sweep --model m --seq 8k1k --context 4k', /--context must hold .* 9216/],
  ['sweep --model m --timeout 0', /--timeout must be above 0/],
  ['--port 70000', /up to 65535/],
  ['up --host a/b', /this machine's addresses/],
  ['runs frobnicate', /pitwall runs --help/],
])('calls `%s` wrong usage', async (line, message) => {
  const { status, stderr, json } = await pitwall([...line.split(' '), '--json']);
  expect({ status, lines: stderr.trim().split('\n') }).toEqual({ status: 2, lines: [expect.stringMatching(message)] });
  expect(json.error.code).toBe('usage');
});
