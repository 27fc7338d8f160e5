import { describe, expect, it } from 'vitest';
import { type FakeOllama, startOllama } from '../../../test/support/fake-ollama.ts';
import { race, sweep } from '../../../test/support/jobs.ts';

const start = (options?: FakeOllama) => startOllama({ models: [{ name: 'fake:latest' }], ...options });

it("reports Ollama's own figures beside the client's", async () => {
  const { result, metrics } = await race((await start()).url, { isl: [100] });
  expect(metrics).toMatchObject({
    load_ms: 750,
    mean_input_tokens: 100,
    prefill_tok_s: 5000,
    engine_generation_tok_s: 250,
  });
  expect(result).toMatchObject({
    model_raw: 'fake',
    model_digest: 'abc123',
    spec_method: 'none',
    disagg: false,
    framework_raw: 'ollama',
    precision_raw: 'Q4_K_M',
    engine: { kind: 'ollama', model: 'fake:latest', version: '0.24.0', backend: 'cpu', context: 4096 },
    flags: [],
  });
});

it.each([
  [{}, 4096],
  [{ isl: [8000], max_tokens: 20 }, 8448],
  [{ context: 512 }, 512],
])('sends one context with every request, and forbids cutting the prompt: %j', async (fields, context) => {
  const ollama = await start();
  await race(ollama.url, fields);
  const sent = ollama.generations().map(({ body }) => [body.options.num_ctx, body.truncate, body.shift]);
  expect(new Set(sent.map(String))).toEqual(new Set([`${context},false,false`]));
});

it('passes on temperature and seed, and skips the template for completions', async () => {
  const ollama = await start();
  await race(ollama.url, { temperature: 0.3, seed: 7, api: 'completions' });
  expect(ollama.generations().at(-1)).toMatchObject({
    path: '/api/generate',
    body: { raw: true, options: { temperature: 0.3, seed: 7, num_predict: 5, repeat_penalty: 1 } },
  });
});

describe('a model in memory', () => {
  it('is reloaded for a race, so that its load time is real, and left loaded', async () => {
    const ollama = await start({ loaded: ['fake:latest'] });
    expect((await race(ollama.url)).metrics.load_ms).toBe(750);
    expect([...ollama.inMemory]).toEqual(['fake:latest']);
  });

  it('gives a sweep no load time', async () => {
    expect((await sweep((await start({ loaded: ['fake:latest'] })).url)).metrics).not.toHaveProperty('load_ms');
  });

  it('is unloaded afterwards if Pitwall loaded it', async () => {
    const ollama = await start();
    await sweep(ollama.url);
    expect(ollama.inMemory.size).toBe(0);
  });
});

it("displaces a chat template from the cache before each of a race's requests", async () => {
  const ollama = await start({ models: [{ name: 'fake:latest', template: 'You are helpful. {{ .Prompt }}' }] });
  await race(ollama.url, { repeat: 2 });
  const routes = ollama.generations().map(({ path }) => path.slice(5));
  expect(routes).toEqual(['generate', 'chat', 'generate', 'chat', 'generate', 'chat']);
});

it('flags a model that is partly on the CPU', async () => {
  const { result } = await race((await start({ onGpu: 600 })).url);
  expect(result.flags).toEqual([{ code: 'partial_offload', message: expect.stringContaining('60%') }]);
});

it.each([
  [[{ name: 'other:1b' }], /no model named "fake".*ollama pull.*other:1b/],
  [[{ name: 'fake:latest', capabilities: ['embedding'] }], /does not generate text/],
  [[{ name: 'fake:latest', remote_host: 'https://cloud.invalid' }], /Ollama's servers/],
])('refuses what it cannot time, before any request: %j', async (models, message) => {
  const ollama = await start({ models });
  expect((await race(ollama.url)).result).toMatchObject({ status: 'failed', error: expect.stringMatching(message) });
  expect(ollama.generations()).toEqual([]);
});

it('doubts a sweep whose prompts are mostly a template that Ollama caches', async () => {
  const { url } = await start({ models: [{ name: 'fake:latest', template: 'You are helpful. {{ .Prompt }}' }] });
  const short = await sweep(url, { isl: 32 });
  expect(short.flags).toEqual(['cache_hit']);
  expect(short.metrics).not.toHaveProperty('prefill_tok_s');
  expect((await sweep(url, { isl: 512 })).flags).toEqual([]);
  expect((await sweep(url, { isl: 32, api: 'completions' })).flags).toEqual([]);
});

describe('a declared GPU', () => {
  const declared = { hardware: 'H100', gpus: 1 };

  it('is doubted when the engine says that it ran on the CPU', async () => {
    expect((await race((await start()).url, declared)).flags).toEqual(['cpu_fallback']);
  });

  it('among several lanes does not overrule what was detected', async () => {
    const { url } = await start({ models: [{ name: 'a:1' }, { name: 'b:1' }] });
    const lanes = ['a:1', 'b:1'].map((model) => ({ engine: url, model }));
    expect((await race('', { lanes, ...declared, precision: 'fp8' })).result).toMatchObject({
      gpus: 0,
      precision_raw: 'Q4_K_M',
    });
  });
});
