import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, it, vi } from 'vitest';
import { bytesByRole, patternOf, read } from '../../../../test/support/anatomy.ts';
import { type FakeModel, manifestOf, startOllama, startRegistry } from '../../../../test/support/fake-ollama.ts';
import { deadAddress, startServer } from '../../../../test/support/fake-server.ts';
import { encodeGguf, llama70b, tinyLlama } from '../../../../test/support/gguf.ts';
import { tempFolder } from '../../../../test/support/temp.ts';
import { parseOllamaName } from '../../../core/ollama-name.ts';
import { isOffline } from '../../huggingface/local.ts';

const gguf = tinyLlama();
const file = encodeGguf(gguf);
const WEIGHTS = file.size - file.header.length;
const template = { header: Buffer.from('{{ .Prompt }}'), size: 13 };
const projector = { header: Buffer.from('GGUF'), size: 9000 };

const registry = await startRegistry({
  'library/large:70b': { template, model: encodeGguf(llama70b()) },
  'library/seeing:latest': { model: file, projector },
  'library/mlx:latest': { tensor: projector },
  'library/hollow:latest': { template },
  'team/own:v1': { model: file },
});

let folder: string;
beforeEach(() => {
  folder = tempFolder();
  vi.stubEnv('OLLAMA_MODELS', folder);
  vi.stubEnv('PITWALL_OLLAMA_REGISTRY', registry.url);
  registry.calls.length = 0;
});
afterEach(() => void vi.unstubAllEnvs());

it.each([
  ['llama3.2', { host: 'registry.ollama.ai', namespace: 'library', model: 'llama3.2', tag: 'latest' }],
  ['me/m:8b-q4_K_M', { namespace: 'me', model: 'm', tag: '8b-q4_K_M' }],
  ['http://localhost:5000/me/m', { scheme: 'http', host: 'localhost:5000', tag: 'latest' }],
  ['https://ollama.com/library/m:1b', { host: 'registry.ollama.ai', model: 'm', tag: '1b' }],
])('reads the name %s as Ollama does', (name, parts) => {
  expect(parseOllamaName(name)).toMatchObject(parts);
});

it('takes no name that could leave a folder or a route', () => {
  expect(['../m', 'a/../m', 'm:..', 'a/b/c/d', 'm?x', 'm:', 'u@h/a/m', 'm\n'].filter(parseOllamaName)).toEqual([]);
});

describe('a running Ollama', () => {
  async function ask(model: Partial<FakeModel>, others: FakeModel[] = [], name = 'Tiny') {
    const ollama = await startOllama({ models: [{ name: 'tiny:latest', size: file.size, gguf, ...model }, ...others] });
    const engines = [await deadAddress(), ollama.url].map((address) => ({ address, apiKey: null }));
    const shows = () => ollama.calls.filter(({ path }) => path === '/api/show').map(({ body }) => body.verbose);
    return { anatomy: read(name, { engines, allowPaths: false }), shows };
  }

  it('describes its model with no vocabulary sent', async () => {
    const { anatomy, shows } = await ask({});
    expect(await anatomy).toMatchObject({
      name: 'tiny:latest',
      source: 'ollama',
      weights_bytes: WEIGHTS,
      structure: { vocabulary: 64 },
      notes: [],
    });
    expect([shows(), registry.calls]).toEqual([[false], []]);
  });

  it('is asked again for the arrays that it leaves out', async () => {
    const metadata = { ...gguf.metadata, 'llama.attention.head_count_kv': [0, 2] };
    const { anatomy, shows } = await ask({ gguf: { ...gguf, metadata } });
    expect([patternOf((await anatomy).structure), shows()]).toEqual(['-F', [false, true]]);
  });

  it('is not guessed at when it never gives them', async () => {
    const { anatomy } = await ask({
      shown: { model_info: { ...gguf.metadata, 'llama.attention.head_count_kv': null } },
    });
    expect(await anatomy).toMatchObject({ structure: null, weights_bytes: file.size });
  });

  it('has a projector counted', async () => {
    const { anatomy } = await ask({ size: WEIGHTS + 9000, shown: { projector_info: {} } });
    expect(bytesByRole(await anatomy).idle).toBe(9000);
  });

  it("has a type that it cannot name measured by the model's size", async () => {
    const tensors = [...gguf.tensors, { name: 'blk.0.ffn_up_exps.weight', dimensions: [64, 64], type: 99 }];
    const { anatomy } = await ask({ size: WEIGHTS + 2176, gguf: { ...gguf, tensors } });
    expect(bytesByRole(await anatomy).expert).toBe(2176);
  });

  it('still has its layers read when it is too old to list tensors', async () => {
    const { anatomy } = await ask({ shown: { tensors: undefined } });
    expect(await anatomy).toMatchObject({
      weights_bytes: file.size,
      notes: [expect.stringContaining('share is estimated')],
      structure: { width: 256 },
    });
  });

  it.each([{ model_info: null }, { details: { format: 'safetensors' } }])(
    'is taken at its size for %j',
    async (shown) => {
      expect(await (await ask({ shown })).anatomy).toMatchObject({
        structure: null,
        weights_bytes: file.size,
        notes: [expect.stringMatching(/its size/)],
      });
    },
  );

  it('offers the pulled tags that are the same model', async () => {
    const tag = (name: string, parameter_size: string) => ({
      name,
      size: 7,
      details: { parameter_size, quantization_level: 'Q2_K' },
    });
    const { anatomy } = await ask({ details: { parameter_size: '1M' } }, [
      tag('tiny:q2', '1M'),
      tag('tiny:big', '9B'),
      tag('other:q2', '1M'),
    ]);
    expect((await anatomy).siblings).toEqual([{ name: 'tiny:q2', quantization: 'Q2_K', weights_bytes: 7 }]);
  });

  it('is never asked about a cloud model', async () => {
    const { anatomy, shows } = await ask({ remote_host: 'elsewhere' });
    await expect(anatomy).rejects.toThrow(/cloud model/);
    expect(shows()).toEqual([]);
  });

  it('gives way to the registry for a model that it lacks', async () => {
    expect((await (await ask({}, [], 'seeing')).anatomy).notes.join()).toMatch(/not been pulled/);
  });
});

it('reads a pulled model from the models folder when no Ollama runs', async () => {
  const manifest = manifestOf({ model: file });
  const manifests = join(folder, 'manifests/registry.ollama.ai/library/Tiny');
  for (const path of [manifests, join(folder, 'blobs')]) mkdirSync(path, { recursive: true });
  writeFileSync(join(manifests, 'latest'), JSON.stringify(manifest));
  writeFileSync(join(folder, 'blobs', manifest.layers[0]?.digest.replace(':', '-') ?? ''), file.header);
  expect(await read('tiny', { allowPaths: false })).toMatchObject({
    name: 'tiny:latest',
    weights_bytes: WEIGHTS,
    notes: [],
  });
  expect(registry.calls).toEqual([]);
});

describe('the registry', () => {
  it("gives a 42 GB model's header in two ranges, through its redirect", async () => {
    registry.store.calls.length = 0;
    expect(await read('large:70b')).toMatchObject({
      name: 'large:70b',
      quantization: 'Q4_K_M',
      parameters: 70_553_706_560,
    });
    expect(registry.store.calls.map(({ headers }) => headers.range)).toEqual([
      'bytes=0-131071',
      'bytes=131072-4325375',
    ]);
  });

  it('adds a projector, and goes by size where there is no GGUF', async () => {
    expect((await read('seeing')).weights_bytes).toBe(WEIGHTS + 9000);
    expect(await read('mlx')).toMatchObject({ weights_bytes: 9000, structure: null });
  });

  it("is the one in the name, but not for the hub's callers", async () => {
    vi.stubEnv('PITWALL_OLLAMA_REGISTRY', await deadAddress());
    const name = `127.0.0.1:${registry.port}/team/own:v1`;
    await expect(read(name, { allowPaths: false })).rejects.toThrow(/Another registry cannot be named/);
    expect(registry.calls).toEqual([]);
    expect(await read(name)).toMatchObject({ name, weights_bytes: WEIGHTS });
  });

  it.each([
    ['none:1b', /has no such model/],
    ['hollow', /lists no weights/],
    ['large:120b-cloud', /cloud model/],
  ])('explains %s', async (name, message) => {
    await expect(read(name)).rejects.toMatchObject({ name: 'PitwallError', message: expect.stringMatching(message) });
  });

  it('is named when it is down, refuses, loops or is not one', async () => {
    const answering = async (status: number, headers = {}) =>
      (await startServer(({ response }) => response.writeHead(status, headers).end('<html>'))).url;
    for (const [address, message] of [
      [await deadAddress(), /connection to .* failed \(ECONNREFUSED\)/],
      [await answering(401), /private or misspelt/],
      [await answering(503), /HTTP 503/],
      [await answering(302, { location: '/again' }), /connection to .* failed|HTTP 302/],
      [await answering(200), /not a JSON object/],
      ['mirror', /PITWALL_OLLAMA_REGISTRY is not a plain address/],
    ] as const) {
      vi.stubEnv('PITWALL_OLLAMA_REGISTRY', address);
      await expect(read('seeing')).rejects.toThrow(message);
    }
  });

  it('is out of bounds beyond loopback when offline', () => {
    expect([isOffline(new URL('https://registry.invalid')), isOffline(new URL(registry.url))]).toEqual([true, false]);
  });
});
