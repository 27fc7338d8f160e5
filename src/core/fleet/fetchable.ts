// The names by which a fleet's models are required, found and fetched. None of them is a path or a URL.
import type { EngineInfo, ModelInfo } from '../catalog.ts';
import { DEFAULT_HOST, isCloud, parseOllamaName, shortName } from '../ollama-name.ts';
import { oneLine } from '../text.ts';

export const LONGEST_NAME = 300;

const WORD = String.raw`\w(?:[\w.-]*\w)?`;
const HUGGING_FACE = new RegExp(String.raw`^hf:(${WORD}/${WORD})(?::(\w[\w.+-]*))?$`, 'i');
const SHAPE = /^shape:\w[\w.-]*(?::\w+)?$/i;
/** Ollama's names, and those under which other servers offer a model. */
const SERVED = /^(?:\w[\w.-]*(?::\d{1,5})?\/)?(?:\w[\w.-]*\/)?\w[\w.+@-]*(?::\w[\w.-]*)?$/;

const FORMS = 'Write it as llama3.2:3b, hf:owner/repo:Q4_K_M or shape:smollm2-135m.';

export const isBuiltinName = (name: string): boolean => /^(hf|shape):/i.test(name);

function faultOf(name: string): string | null {
  if (name.length > LONGEST_NAME) return `is longer than ${LONGEST_NAME} characters.`;
  if (name.includes('://')) return `is an address, and a model is fetched only by its name. ${FORMS}`;
  if (/^hf:/i.test(name)) {
    return HUGGING_FACE.test(name) ? null : 'is not a Hugging Face model. Write hf:owner/repo or hf:owner/repo:Q4_K_M.';
  }
  if (/^shape:/i.test(name)) return SHAPE.test(name) ? null : 'is not a shape. `pitwall shapes` lists them.';
  if (/^([/.~]|[a-z]:\/)|\\|^[^:]*\.gguf$/i.test(name)) return `is a path, which would be only one machine's. ${FORMS}`;
  if (/[\s,]/.test(name)) return 'holds a space or a comma. Give each name by itself.';
  if (!SERVED.test(name)) return `is not a model's name. ${FORMS}`;
  const parsed = parseOllamaName(name);
  return parsed && isCloud(parsed) ? "runs on Ollama's servers, and cannot be downloaded. Name another tag." : null;
}

/** Why it cannot be required or synced, with the remedy. Null for a good name. */
export function modelNameFault(name: string): string | null {
  if (name === '') return `A model needs a name. ${FORMS}`;
  const fault = faultOf(name);
  return fault && `"${oneLine(name, 80)}" ${fault}`;
}

/** Equal for the spellings of one name: engines ignore case, and fill in a tag or a quantisation. */
export function nameKey(name: string): string {
  if (/^shape:/i.test(name)) return name.toLowerCase().replace(/:q8_0$/, '');
  const parsed = isBuiltinName(name) ? null : parseOllamaName(name);
  return (parsed ? shortName(parsed) : name).toLowerCase();
}

/** Whether an engine's model is the one that `wanted` names. A repository alone stands for any of its files. */
export function isModelNamed(listed: string, wanted: string): boolean {
  const [, repo, file] = HUGGING_FACE.exec(wanted.toLowerCase()) ?? [];
  const [, held, label] = HUGGING_FACE.exec(listed.toLowerCase()) ?? [];
  if (repo === undefined || label === undefined) return nameKey(listed) === nameKey(wanted);
  // A file's own name ends in the quantisation that it is listed under.
  const stem = file?.replace(/(-\d{5}-of-\d{5})?\.gguf$/, '');
  return repo === held && (stem === undefined || stem === label || ['-', '.'].some((to) => stem.endsWith(to + label)));
}

/** Those of an engine's models that are on its disk. */
export const heldBy = ({ models }: Pick<EngineInfo, 'models'>): ModelInfo[] =>
  models.filter(({ ready, remote }) => ready && !remote);

/** Whether `POST /api/machines/{id}/models/sync` can bring this model to this engine. */
export function canFetch({ kind, problem }: Pick<EngineInfo, 'kind' | 'problem'>, name: string): boolean {
  if (problem !== null || modelNameFault(name) !== null) return false;
  return isBuiltinName(name) ? kind === 'builtin' : kind === 'ollama' && parseOllamaName(name) !== null;
}

/** Why none of a machine's engines can fetch a model, with the remedy. */
export function whyUnfetchable(engines: readonly EngineInfo[], name: string): string {
  const fault = modelNameFault(name);
  if (fault !== null) return fault;
  if (isBuiltinName(name)) {
    return engines.find(({ kind }) => kind === 'builtin')?.problem ?? `Only the built-in engine fetches ${name}.`;
  }
  if (parseOllamaName(name) === null) return `Ollama does not take the name ${name}. Load it in its own server.`;
  return `Only Ollama fetches ${name}, and none answers there. Start one, or name a GGUF as hf:owner/repo.`;
}

/** The registry that Ollama would dial for a name, unless it is its own or Hugging Face's. */
export function foreignRegistryOf(name: string): string | null {
  const host = parseOllamaName(name)?.host.toLowerCase() ?? DEFAULT_HOST;
  return [DEFAULT_HOST, 'hf.co', 'huggingface.co'].includes(host) ? null : host;
}
