import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tinyLlama, writeGguf } from './support/gguf.ts';
import { startPullRegistry } from './support/model-library.ts';
import { findPart } from './support/parts.ts';
import { launch, pitwall, startHub, until } from './support/pitwall.ts';
import { startRealOllama } from './support/real-engines.ts';
import { tempFolder } from './support/temp.ts';

const program = findPart('ollama');

test.skipIf(!program)('a real Ollama pulls, stops when it is cancelled, and deletes', async () => {
  const folder = tempFolder();
  const gguf = writeGguf(join(folder, 'tiny.gguf'), tinyLlama());
  const ollama = await startRealOllama(program as string, gguf, folder);
  onTestFinished(ollama.stop);
  // Longer than the file that it has already, so that it is another blob.
  const bytes = Buffer.concat([readFileSync(gguf), Buffer.alloc(2 ** 20)]);
  const registry = await startPullRegistry(bytes);
  const { home, api } = await startHub(['--engine', ollama.url], { env: { PITWALL_OLLAMA_REGISTRIES: registry.url } });
  const name = `${registry.host}/library/tiny:latest`;
  const blobs = () => readdirSync(join(folder, 'models/blobs'));
  const before = blobs();

  registry.state.stallAfter = 2 ** 16;
  const stopped = launch(['models', 'sync', name], { home });
  await until(async () => (await api('/api/tasks')).json.tasks[0]?.progress?.done === 2 ** 16);
  stopped.child.kill('SIGINT');
  expect((await stopped.ended).stdout).toContain('cancelled');
  await until(() => registry.state.sending === 0);

  registry.state.stallAfter = undefined;
  const { tasks } = (await pitwall(['models', 'sync', name, `${registry.host}/library/none`, '--json'], { home })).json;
  expect(tasks).toMatchObject([{ status: 'ok' }, { error: expect.stringMatching(/registry has no/) }]);
  const { models } = (await api('/api/models?probe=false')).json;
  expect(models[0]).toMatchObject({ name, cells: [{ state: 'present', copies: [{ quantization: 'Q8_0' }] }] });

  expect((await pitwall(['models', 'delete', name, '--yes'], { home })).status).toBe(0);
  expect(blobs()).toEqual(before);
});
