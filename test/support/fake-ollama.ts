import { createHash } from 'node:crypto';
import { type FakeFile, sendRange } from './fake-huggingface.ts';
import { promptOf, wordsIn } from './fake-openai.ts';
import { type Call, startServer } from './fake-server.ts';
import type { TestModel } from './gguf.ts';

export interface FakeModel {
  name: string;
  size?: number;
  capabilities?: string[];
  template?: string;
  remote_host?: string;
  /** Laid over its `details` in the list of tags. */
  details?: object;
  /** What `/api/show` describes. */
  gguf?: TestModel;
  /** Laid over that reply. */
  shown?: object;
}

export interface FakeOllama {
  models?: FakeModel[];
  /** Bytes of a 1,000-byte model that are on the GPU. */
  onGpu?: number;
  loaded?: string[];
  /** Answers a request for more than one token instead. */
  reply?(call: Call): unknown;
  /** Answers `/api/pull`. */
  pull?(call: Call): unknown;
}

export const line = (value: unknown) => `${JSON.stringify(value)}\n`;

/** Every array is null unless the request is verbose. */
function describe({ metadata, tensors }: TestModel, verbose: boolean) {
  const entries = Object.entries(metadata).map(([key, item]) => [key, Array.isArray(item) && !verbose ? null : item]);
  const typeOf = (type: string | number) => (typeof type === 'string' ? type : 'unknown');
  return {
    model_info: Object.fromEntries(entries),
    tensors: tensors.map(({ name, type, dimensions }) => ({ name, type: typeOf(type), shape: dimensions })),
  };
}

type Layers = Record<string, Exclude<FakeFile, Buffer>>;

const digestOf = ({ header }: Layers[string]) => `sha256:${createHash('sha256').update(header).digest('hex')}`;

/** `layers` are by kind: model, projector, template. */
export function manifestOf(layers: Layers) {
  return {
    schemaVersion: 2,
    layers: Object.entries(layers).map(([kind, file]) => ({
      mediaType: `application/vnd.ollama.image.${kind}`,
      digest: digestOf(file),
      size: file.size,
    })),
  };
}

/** Ollama's registry, with models by `namespace/model:tag`. A blob is a redirect to a second origin. */
export async function startRegistry(models: Record<string, Layers>) {
  const files = Object.values(models).flatMap((layers) => Object.values(layers));
  const store = await startServer(({ path, headers, response }) =>
    sendRange(response, files.find((file) => path === `/${digestOf(file)}`) as FakeFile, headers.range),
  );
  const registry = await startServer((call) => {
    const [, name, route, reference] = /^\/v2\/(.+)\/(manifests|blobs)\/(.+)$/.exec(call.path) ?? [];
    if (route === 'blobs') return call.response.writeHead(307, { location: `${store.url}/${reference}` }).end();
    const layers = models[`${name}:${reference}`];
    return layers ? call.json(manifestOf(layers)) : call.json({ errors: [{ code: 'MANIFEST_UNKNOWN' }] }, 404);
  });
  return { ...registry, store };
}

/** Ollama's native API. Loading takes 750 ms by its own account, a prompt 20 ms and a token 4 ms. */
export async function startOllama({
  models = [{ name: 'tiny:latest' }],
  onGpu = 0,
  loaded = [],
  reply,
  pull,
}: FakeOllama = {}) {
  const inMemory = new Set(loaded);

  async function generate(call: Call) {
    const { model, options, messages, keep_alive } = call.body;
    if (keep_alive === 0) {
      inMemory.delete(model);
      return call.json({ done: true, done_reason: 'unload' });
    }
    if (options?.num_predict === undefined) {
      inMemory.add(model);
      return call.json({ done: true, done_reason: 'load' });
    }
    const count: number = options.num_predict;
    if (reply && count > 1) return reply(call);
    const load_duration = inMemory.has(model) ? 1e6 : 750e6;
    inMemory.add(model);
    for (let n = 0; n < count && !call.response.destroyed; n++) {
      await call.at(20 + 4 * n);
      call.response.write(
        line({ ...(messages ? { message: { content: 'word ' } } : { response: 'word ' }), done: false }),
      );
    }
    const counts = { prompt_eval_count: wordsIn(promptOf(call)) + (messages ? 10 : 0), eval_count: count };
    const times = { load_duration, prompt_eval_duration: 20e6, eval_duration: count * 4e6 };
    call.response.end(line({ done: true, done_reason: 'length', ...counts, ...times }));
  }

  const server = await startServer((call) => {
    const model = models.find(({ name }) => name === call.body?.model);
    if (call.path === '/api/version') return call.json({ version: '0.24.0' });
    if (call.path === '/api/ps') {
      return call.json({ models: [...inMemory].map((name) => ({ name, size: 1000, size_vram: onGpu })) });
    }
    if (call.path === '/api/tags') {
      const details = { family: 'llama', quantization_level: 'Q4_K_M' };
      const tag = ({ name, size = 1e8, remote_host, details: own }: FakeModel) => ({
        name,
        size,
        remote_host,
        digest: 'abc123',
        details: { ...details, ...own },
      });
      return call.json({ models: models.map(tag) });
    }
    if (pull && call.path === '/api/pull') return pull(call);
    if (!model) return call.json({ error: `model '${call.body?.model}' not found` }, 404);
    if (call.method === 'DELETE') {
      models.splice(models.indexOf(model), 1);
      return call.response.end();
    }
    if (call.path !== '/api/show') return generate(call);
    return call.json({
      capabilities: model.capabilities ?? ['completion'],
      template: model.template ?? '{{ .Prompt }}',
      ...(model.gguf && describe(model.gguf, call.body.verbose === true)),
      ...model.shown,
    });
  });
  return { ...server, inMemory, generations: () => server.calls.filter((call) => call.body?.options) };
}
