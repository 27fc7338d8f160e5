import type { ModelInfo } from '../../core/catalog.ts';
import { ask, type Endpoint, tryAsk } from '../http/client.ts';
import { field, listAt, numberAt, textAt } from '../http/json.ts';

export interface OllamaModel extends ModelInfo {
  /** Its template may put the same tokens before every prompt. */
  templated: boolean;
}

/** Ollama ignores case, and reads a name with no tag as `:latest`. */
export function sameModel(a: string, b: string): boolean {
  const full = (name: string): string => (/:[^/]*$/.test(name) ? name : `${name}:latest`).toLowerCase();
  return full(a) === full(b);
}

export const nameOf = (entry: unknown): string => textAt(entry, 'name') ?? textAt(entry, 'model') ?? '';

export async function listTags(endpoint: Endpoint, signal: AbortSignal): Promise<unknown[]> {
  return (listAt(await ask(endpoint, '/api/tags', signal), 'models') ?? []).filter(nameOf);
}

/** Fills out an entry of `/api/tags` from `/api/show`. */
export async function describeModel(endpoint: Endpoint, tag: unknown, signal: AbortSignal): Promise<OllamaModel> {
  const name = nameOf(tag);
  const remote = textAt(tag, 'remote_host') !== null || /[:-]cloud$/.test(name);
  // Asking about a cloud model would make Ollama call out.
  const shown = remote ? undefined : await tryAsk(endpoint, '/api/show', signal, { model: name });
  const details = field(tag, 'details') ?? field(shown, 'details');
  const quantization = textAt(details, 'quantization_level');
  const digest = textAt(tag, 'digest');
  const template = textAt(shown, 'template');
  const info = field(shown, 'model_info');
  return {
    name,
    quantization: quantization === 'unknown' ? null : quantization,
    size_bytes: numberAt(tag, 'size'),
    digest,
    // Versions before 0.6.4 list no capabilities, and leave only the family and the name to go by.
    generates_text:
      listAt(shown, 'capabilities')?.includes('completion') ??
      !/bert|embed/i.test(`${textAt(details, 'family')} ${name}`),
    remote,
    synthetic: textAt(info, 'pitwall.shape') !== null,
    ready: true,
    templated:
      (template !== null && !/^\{\{\s*\.Prompt\s*\}\}$/.test(template)) ||
      /^RENDERER /m.test(textAt(shown, 'modelfile') ?? ''),
  };
}

/** The model's entry in `/api/ps`, when it is in memory. */
export async function findLoaded(endpoint: Endpoint, name: string, signal: AbortSignal): Promise<unknown> {
  return listAt(await tryAsk(endpoint, '/api/ps', signal), 'models')?.find((entry) => sameModel(nameOf(entry), name));
}
