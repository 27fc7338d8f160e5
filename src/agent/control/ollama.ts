// Which models an Ollama holds in memory. These requests carry no prompt, so they leave nothing in its cache.
import { setTimeout as sleep } from 'node:timers/promises';
import { PitwallError } from '../../core/errors.ts';
import { listSome } from '../../core/text.ts';
import { ask, type Endpoint } from '../../engines/http/client.ts';
import { unknownModelError } from '../../engines/http/errors.ts';
import { listAt, numberAt } from '../../engines/http/json.ts';
import { describeModel, findLoaded, listTags, nameOf, sameModel } from '../../engines/ollama/models.ts';
import type { NamedEngine } from '../config.ts';

const UNLOAD_MS = 10_000;
const POLL_MS = 100;

const endpointOf = ({ address, key, timeoutMs }: NamedEngine): Endpoint => ({ address, apiKey: key, timeoutMs });

export async function loadedModels(engine: NamedEngine, signal: AbortSignal): Promise<string[]> {
  return (listAt(await ask(endpointOf(engine), '/api/ps', signal), 'models') ?? []).map(nameOf);
}

/** Loads a model with no time limit, and returns Ollama's name for it. */
export async function pinModel(engine: NamedEngine, name: string, signal: AbortSignal): Promise<string> {
  const endpoint = endpointOf(engine);
  const tags = await listTags(endpoint, signal);
  const tag = tags.find((entry) => sameModel(nameOf(entry), name));
  if (tag === undefined) {
    const others = tags.length > 0 ? `, or choose from ${listSome(tags.map(nameOf))}` : '';
    throw unknownModelError(engine.address, name, `Download it first${others}.`);
  }
  const { name: model, remote, generates_text } = await describeModel(endpoint, tag, signal);
  if (remote || !generates_text) {
    throw new PitwallError('bad_model', `${model} is not a local model that generates text. Choose one that is.`);
  }
  // Another context would load it again, both now and for the next race like the last.
  const context = numberAt(await findLoaded(endpoint, model, signal), 'context_length');
  const body = { model, keep_alive: -1, stream: false, ...(context && { options: { num_ctx: context } }) };
  await ask(endpoint, '/api/generate', signal, body, { patienceMs: engine.timeoutMs });
  return model;
}

/** Unloads `only`, or else all. Returns those that were in memory. */
export async function unloadModels(engine: NamedEngine, only: string | null, signal: AbortSignal): Promise<string[]> {
  const models = (await loadedModels(engine, signal)).filter((model) => only === null || sameModel(model, only));
  for (const model of models) {
    await ask(endpointOf(engine), '/api/generate', signal, { model, keep_alive: 0, stream: false });
  }
  const deadline = performance.now() + UNLOAD_MS;
  for (;;) {
    const left = (await loadedModels(engine, signal)).filter((model) => models.includes(model));
    if (left.length === 0) return models;
    if (performance.now() > deadline) {
      throw new PitwallError('busy', `Ollama still holds ${listSome(left)}. Try again when nothing is using it.`);
    }
    await sleep(POLL_MS, null, { signal });
  }
}
