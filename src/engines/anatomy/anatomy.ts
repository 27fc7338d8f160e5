// Any way of naming a model, to what it is made of. Each source is loaded only when it is needed, since an answer
// about a file should not wait for an HTTP client.
import { PitwallError } from '../../core/errors.ts';
import type { Anatomy } from '../../core/fit/anatomy.ts';
import {
  cloudError,
  DEFAULT_HOST,
  isCloud,
  type OllamaName,
  parseOllamaName,
  shortName,
} from '../../core/ollama-name.ts';
import { oneLine } from '../../core/text.ts';
import { expandHome, kindAt } from '../../machine/paths.ts';
import type { EngineAddress } from './engines.ts';
import { bareHubName, explicitHubName, type HubName } from './huggingface-name.ts';
import { readPulledAnatomy } from './ollama/folder.ts';
import { holdsModel, looksLikePath, readPathAnatomy } from './path.ts';

const MAX_NAME = 4096;
const FORMS =
  'Name a GGUF file, an Ollama model such as llama3.2:3b, a Hugging Face repository such as owner/repo, or shape:NAME.';

export interface AnatomyOptions {
  /** Servers that may hold the model, in the order in which they are believed. */
  engines: EngineAddress[];
  /** False for the hub, whose callers may name neither a path nor a host. */
  allowPaths: boolean;
  signal: AbortSignal;
}

async function fromHub(name: HubName, signal: AbortSignal): Promise<Anatomy> {
  return (await import('./huggingface.ts')).readHubAnatomy(name, signal);
}

async function fromRegistry(name: OllamaName, { allowPaths, signal }: AnatomyOptions): Promise<Anatomy> {
  if (isCloud(name)) throw cloudError(shortName(name));
  if (!allowPaths && name.host.toLowerCase() !== DEFAULT_HOST) {
    throw new PitwallError(
      'usage',
      'Another registry cannot be named here. Pull the model, or run `pitwall fit` on it.',
    );
  }
  return (await import('./ollama/registry.ts')).readRegistryAnatomy(
    { ...name, scheme: allowPaths ? name.scheme : null },
    signal,
  );
}

/** `owner/name` is a name in both. The likelier is asked first, and its error stands if the other has no answer. */
async function fromEither(hub: HubName, ollama: OllamaName, options: AnatomyOptions): Promise<Anatomy> {
  const sources = [
    (): Promise<Anatomy> => fromHub(hub, options.signal),
    (): Promise<Anatomy> => fromRegistry(ollama, options),
  ] as const;
  const [first, second] = /^\d/.test(hub.wanted ?? '') || isCloud(ollama) ? [sources[1], sources[0]] : sources;
  return first().catch(async (error: unknown) => {
    if (!(error instanceof PitwallError) || error.code !== 'unknown_model') throw error;
    return second().catch(() => {
      options.signal.throwIfAborted();
      throw error;
    });
  });
}

/** One that no engine lists. */
async function fromElsewhere(model: string, options: AnatomyOptions): Promise<Anatomy> {
  const { allowPaths, signal } = options;
  const explicit = explicitHubName(model);
  if (!explicit && looksLikePath(model)) {
    if (!allowPaths) throw new PitwallError('usage', 'A file cannot be named here. Run `pitwall fit` on it instead.');
    throw new PitwallError('unknown_model', `There is no file at ${model}. ${FORMS}`);
  }
  const ollama = parseOllamaName(model);
  const pulled = ollama && (await readPulledAnatomy(ollama, signal));
  if (pulled) return pulled;
  // Its reader says what is wrong with it.
  if (allowPaths && kindAt(model) === 'file') return readPathAnatomy(model, signal);
  if (explicit) return fromHub(explicit, signal);
  const hub = bareHubName(model);
  if (hub) return ollama ? fromEither(hub, ollama, options) : fromHub(hub, signal);
  if (ollama) return fromRegistry(ollama, options);
  // An address may hold a password or a signature.
  const shown = /:\/\/|@/.test(model) ? 'That address' : `"${oneLine(model, 100)}"`;
  throw new PitwallError('usage', `${shown} does not name a model. ${FORMS}`);
}

export async function readAnatomy(written: string, options: AnatomyOptions): Promise<Anatomy> {
  const { engines, allowPaths, signal } = options;
  signal.throwIfAborted();
  const model = written.trim();
  if (model === '' || model.length > MAX_NAME) throw new PitwallError('usage', `That is not a model's name. ${FORMS}`);
  if (/^shape:/i.test(model)) return (await import('./shape.ts')).shapeAnatomy(model);
  // No engine would list these.
  if (/^hf:|^https?:\/\/(www\.)?(hf|huggingface)\.co\//i.test(model))
    return fromHub(explicitHubName(model) as HubName, signal);
  const path = expandHome(written);
  if (allowPaths && (looksLikePath(model) ? kindAt(path) !== null : holdsModel(path)))
    return readPathAnatomy(path, signal);
  const found = engines.length > 0 ? await (await import('./engines.ts')).askEngines(engines, model, signal) : [];
  if (!Array.isArray(found)) return found;
  return fromElsewhere(model, options).catch((error: unknown) => {
    const [problem] = found;
    if (!(error instanceof PitwallError) || !problem || signal.aborted) throw error;
    throw new PitwallError(error.code, `${error.message} An engine could not be asked for it: ${problem.message}`);
  });
}
