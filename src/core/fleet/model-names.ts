// How the engines spell a model. Names are compared in lower case.

const QUANTIZATION =
  /(?<![a-z\d])(?:(?:ud-)?[it]?q\d(?:_[a-z\d]{1,3})+|bf16|fp?16|fp?32|(?:mx|nv)?fp[48]|int[48])(?![a-z\d])/g;

/** A shape that names no quantisation has this one. */
const USUAL_SHAPE = 'q8_0';

/** One spelling of each: Ollama's tags say `fp16` of what a GGUF header calls `F16`. */
export const foldQuantization = (name: string): string => name.toLowerCase().replace(/^fp(16|32)$/, 'f$1');

/** The last, so that a file's own name wins over its folder's. */
export function quantizationIn(name: string): string | null {
  const found = name.toLowerCase().match(QUANTIZATION)?.at(-1);
  return found ? foldQuantization(found) : null;
}

/** Ollama reads a name with no tag as `:latest`. */
export const withoutLatest = (name: string): string => name.toLowerCase().replace(/:latest$/, '');

/** Without its folder or owner, its extension, or its number among a split model's files. */
export function stemOf(name: string): string {
  return withoutLatest(name)
    .replace(/^.*[\\/]/, '')
    .replace(/(-\d{5}-of-\d{5})?\.gguf$/, '');
}

/** What is left of a file's or a repository's name without its format and quantisation. */
export function baseOf(name: string): string {
  const parts = stemOf(name).replace(QUANTIZATION, '\n').split('\n');
  const last = parts.length > 1 && parts.at(-1) === '' ? parts.slice(0, -1) : parts;
  // A quantisation in the middle of a name is followed by something that may make it another model.
  return last.length > 1 ? stemOf(name) : (last[0] as string).replace(/([-._]gguf)?[-._:]?$/, '');
}

export interface Variant {
  base: string;
  quantization: string | null;
}

/** `shape:NAME[:QUANT]`, or the file that Pitwall writes for it. */
export function shapeIn(name: string): Variant | null {
  const [, base, quantization] =
    /^shape:([^:]+)(?::(.+))?$/.exec(name.toLowerCase()) ?? /^shape-(.+?)(?:-(q\d_\w+|f16))?$/.exec(stemOf(name)) ?? [];
  if (base === undefined) return null;
  return { base, quantization: quantization ?? (/^shape:/i.test(name) ? USUAL_SHAPE : null) };
}

/** `hf:owner/repo[:QUANT]`, Ollama's `hf.co/owner/repo[:QUANT]`, or llama-server's `owner/repo-GGUF[:QUANT]`. */
export function repositoryIn(name: string): Variant | null {
  const [, mark, base, quantization = null] =
    /^(hf:|(?:hf|huggingface)\.co\/)?([\w.-]+\/[\w.-]+)(?::(.+))?$/.exec(withoutLatest(name)) ?? [];
  return base !== undefined && (mark !== undefined || base.endsWith('-gguf')) ? { base, quantization } : null;
}
