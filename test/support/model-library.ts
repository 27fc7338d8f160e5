// An Ollama whose pulls a test can hold halfway, and a registry from which a real one can pull.
import { hash } from 'node:crypto';
import { sendRange } from './fake-huggingface.ts';
import { type FakeModel, type FakeOllama, line, startOllama } from './fake-ollama.ts';
import { startServer } from './fake-server.ts';

/** A model whose name starts with `absent` is not in its registry. Every other is 100 MiB. */
export async function startPullingOllama(models: FakeModel[], options: FakeOllama = {}) {
  const held = new Set<() => void>();
  const state = { isHolding: false };
  const ollama = await startOllama({
    ...options,
    models,
    pull({ body, response }) {
      const name: string = body.model.includes(':') ? body.model : `${body.model}:latest`;
      response.write(line({ status: 'pulling manifest' }));
      if (name.startsWith('absent')) return response.end(line({ error: 'pull model manifest: file does not exist' }));
      response.write(
        line({ status: 'pulling 1a', digest: 'sha256:1a', total: 100 * 2 ** 20, completed: 25 * 2 ** 20 }),
      );
      function finish() {
        if (!models.some((model) => model.name === name)) models.push({ name, size: 100 * 2 ** 20 });
        response.end(line({ status: 'verifying sha256 digest' }) + line({ status: 'success' }));
      }
      if (!state.isHolding) return finish();
      held.add(finish);
      return response.once('close', () => held.delete(finish));
    },
  });
  return {
    ...ollama,
    models,
    pulling: () => held.size,
    pulled: () => ollama.calls.filter(({ path }) => path === '/api/pull').map(({ body }) => body.model),
    hold() {
      state.isHolding = true;
    },
    release() {
      state.isHolding = false;
      for (const finish of held) finish();
    },
  };
}

const digestOf = (bytes: Buffer) => `sha256:${hash('sha256', bytes)}`;
const layerOf = (mediaType: string, bytes: Buffer) => ({ mediaType, digest: digestOf(bytes), size: bytes.length });

/** Offers `gguf` as `HOST/library/tiny`. While `stallAfter` is set, it falls silent after that many bytes of it. */
export async function startPullRegistry(gguf: Buffer) {
  const config = Buffer.from(JSON.stringify({ model_format: 'gguf', model_family: 'llama', file_type: 'Q8_0' }));
  const blobs = new Map([config, gguf].map((bytes) => [digestOf(bytes), bytes]));
  const manifest = {
    schemaVersion: 2,
    mediaType: 'application/vnd.docker.distribution.manifest.v2+json',
    config: layerOf('application/vnd.docker.container.image.v1+json', config),
    layers: [layerOf('application/vnd.ollama.image.model', gguf)],
  };
  const state: { stallAfter?: number; sending: number } = { sending: 0 };
  const server = await startServer(({ method, path, headers, response, json }) => {
    if (path === '/v2/library/tiny/manifests/latest') return json(manifest);
    const blob = blobs.get(path.split('/').at(-1) ?? '');
    if (!blob) return json({ errors: [{ code: 'MANIFEST_UNKNOWN' }] }, 404);
    if (method === 'HEAD') return response.writeHead(200, { 'content-length': blob.length }).end();
    // Ollama asks once where the blob is, and then for its parts.
    if (!headers.range) return response.writeHead(200, { location: `http://${headers.host}${path}` }).end();
    if (state.stallAfter === undefined) return sendRange(response, blob, headers.range);
    const from = Number(/\d+/.exec(headers.range));
    state.sending++;
    response.once('close', () => state.sending--);
    return response.writeHead(206).write(blob.subarray(from, from + state.stallAfter));
  });
  return { ...server, host: `127.0.0.1:${server.port}`, state };
}
