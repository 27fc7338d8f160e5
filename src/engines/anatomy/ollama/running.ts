// A pulled model, as a running Ollama describes it.
import { PitwallError } from '../../../core/errors.ts';
import type { Anatomy, Sibling } from '../../../core/fit/anatomy.ts';
import { cloudError } from '../../../core/ollama-name.ts';
import { sum } from '../../../core/stats.ts';
import { oneLine } from '../../../core/text.ts';
import type { GgufTensor } from '../../gguf/parse.ts';
import { tensorBytes } from '../../gguf/types.ts';
import { ask, type Endpoint } from '../../http/client.ts';
import { field, listAt, numberAt, textAt } from '../../http/json.ts';
import { nameOf } from '../../ollama/models.ts';
import { ggufAnatomy } from '../gguf-anatomy.ts';
import { sizeOnly, withIdle } from '../groups.ts';
import { EXTRAS, NOT_GGUF } from './manifest.ts';

/** A verbose reply holds the whole vocabulary. */
const MAX_REPLY = 2 ** 27;
const SHOW_MS = 30_000;
/** A tag's size counts its header, template and licence too, and more than this is another file. */
const SLACK_BYTES = 64 * 2 ** 20;

/** The keys that may have an item for each layer. */
const BY_LAYER =
  /^[^.]+\.(attention\.(head_count(_kv)?|sliding_window_pattern|recurrent_layers|indexer\.types)|(expert_)?feed_forward_length|expert_used_count)$/;

function show(endpoint: Endpoint, model: string, verbose: boolean, signal: AbortSignal): Promise<unknown> {
  const limits = { limit: MAX_REPLY, patienceMs: SHOW_MS };
  return ask({ ...endpoint, timeoutMs: SHOW_MS }, '/api/show', signal, { model, verbose }, limits);
}

const infoOf = (shown: unknown): Record<string, unknown> => ({ ...(field(shown, 'model_info') as object) });

/** Unless it is asked to be verbose, Ollama gives every array as null, or as empty before that. */
const isGone = (value: unknown): boolean => value === null || field(value, 'length') === 0;

function lacksLayers(shown: unknown): boolean {
  return Object.entries(infoOf(shown)).some(([key, value]) => isGone(value) && BY_LAYER.test(key));
}

function lacksVocabulary(shown: unknown): boolean {
  const info = infoOf(shown);
  const isTold = listAt(shown, 'tensors')?.length || Object.keys(info).some((key) => key.endsWith('.vocab_size'));
  return !isTold && isGone(info['tokenizer.ggml.tokens']);
}

/** Those of a type that is not known share what the others leave of `size`. */
function tensorsOf(shown: unknown, size: number): GgufTensor[] {
  const listed = (listAt(shown, 'tensors') ?? []).map((entry) => {
    const dimensions = (listAt(entry, 'shape') ?? []).map(
      (_, index) => numberAt(field(entry, 'shape'), `${index}`) ?? 0,
    );
    const type = oneLine(textAt(entry, 'type') ?? 'unknown', 16).toUpperCase();
    const elements = dimensions.reduce((product, length) => product * length, 1);
    return { name: textAt(entry, 'name') ?? '', dimensions, type, elements, bytes: tensorBytes(type, elements) };
  });
  const left = Math.max(0, size - sum(listed.map(({ bytes }) => bytes ?? 0)));
  const unknown = sum(listed.map(({ bytes, elements }) => (bytes === null ? elements : 0))) || 1;
  return listed.map((tensor) => ({ ...tensor, bytes: tensor.bytes ?? Math.floor((left * tensor.elements) / unknown) }));
}

function quantizationOf(tag: unknown): string | null {
  const level = textAt(field(tag, 'details'), 'quantization_level');
  return level === null || level === 'unknown' ? null : oneLine(level, 30);
}

/** The model's other pulled tags that have as many parameters. */
function siblingsOf(own: unknown, tags: unknown[]): Sibling[] {
  const identity = (tag: unknown): string =>
    [
      nameOf(tag).replace(/:[^/]*$/, ''),
      ...['family', 'parameter_size'].map((key) => textAt(field(tag, 'details'), key)),
    ].join();
  return tags.flatMap((tag) => {
    const [quantization, weights_bytes] = [quantizationOf(tag), numberAt(tag, 'size')];
    const alike = identity(tag) === identity(own) && textAt(field(tag, 'details'), 'parameter_size') !== null;
    const isOther =
      quantization !== null && quantization !== quantizationOf(own) && textAt(tag, 'remote_host') === null;
    return alike && isOther && weights_bytes ? [{ name: nameOf(tag), quantization, weights_bytes }] : [];
  });
}

function fromShown(name: string, shown: unknown, size: number): Anatomy {
  const metadata = infoOf(shown);
  const known = { name, source: 'ollama', weights_bytes: size } as const;
  if (textAt(field(shown, 'details'), 'format') === 'safetensors') return sizeOnly(known, NOT_GGUF);
  if (textAt(metadata, 'general.architecture') === null) return sizeOnly(known, 'Ollama does not describe its layers');
  const anatomy = ggufAnatomy(name, 'ollama', [{ metadata, tensors: tensorsOf(shown, size), data_bytes: size }]);
  const rest = size - anatomy.weights_bytes;
  return field(shown, 'projector_info') || rest > SLACK_BYTES ? withIdle(anatomy, rest, EXTRAS) : anatomy;
}

/** `tag` is the model's entry among `tags`, which are those of `/api/tags`. */
export async function readRunningAnatomy(
  endpoint: Endpoint,
  tag: unknown,
  tags: unknown[],
  signal: AbortSignal,
): Promise<Anatomy> {
  const name = nameOf(tag);
  // Asking about one would make Ollama call out.
  if (textAt(tag, 'remote_host') !== null || /[:-]cloud$/.test(name)) throw cloudError(name);
  const size = numberAt(tag, 'size');
  if (!size)
    throw new PitwallError(
      'engine',
      `${endpoint.address} does not say how large ${name} is. Name its file, or use --size.`,
    );
  let shown = await show(endpoint, name, false, signal);
  if (lacksLayers(shown) || lacksVocabulary(shown)) shown = await show(endpoint, name, true, signal);
  const anatomy = lacksLayers(shown)
    ? sizeOnly({ name, source: 'ollama', weights_bytes: size }, 'Ollama leaves out how its layers differ')
    : fromShown(name, shown, size);
  return { ...anatomy, quantization: quantizationOf(tag) ?? anatomy.quantization, siblings: siblingsOf(tag, tags) };
}
