// Which tensors a shape has, and how large their values are. Speed does not depend on the values, but
// whether an engine keeps generating does.
import type { TensorInfo } from './gguf-encode.ts';
import type { Shape } from './registry.ts';

export const BLOCK_WEIGHTS = 32;
export const BLOCK_BYTES = 34;

const F32 = 0;
const Q8_0 = 8;

/** Wide enough that the quiet tokens, whose logits are near zero, are out of a sampler's reach. */
const LOGIT_SPREAD = 4;

/** Attention averages over the prompt. Left at full strength it drowns the last token, and replies loop. */
const ATTENTION_GAIN = 0.25;

export type Tensor = TensorInfo &
  (
    | { fill: 'constant'; value: number }
    // An embedding has a row per token, and the rows of tokens that must never be said are kept quiet.
    | { fill: 'random' | 'embedding'; deviation: number }
  );

function norm(name: string, width: number, value = 1): Tensor {
  return { name: `${name}.weight`, dimensions: [width], type: F32, bytes: 4 * width, fill: 'constant', value };
}

function quantised(name: string, columns: number, rows: number): TensorInfo {
  const bytes = (columns / BLOCK_WEIGHTS) * BLOCK_BYTES * rows;
  return { name: `${name}.weight`, dimensions: [columns, rows], type: Q8_0, bytes };
}

/** Keeps its input's size, times `gain`, so that activations grow only with the root of the depth. */
function matrix(name: string, columns: number, rows: number, gain = 1): Tensor {
  return { ...quantised(name, columns, rows), fill: 'random', deviation: gain / Math.sqrt(columns) };
}

function layer(shape: Shape, index: number): Tensor[] {
  const { width, feed_forward } = shape;
  const queries = shape.heads * shape.head_dim;
  const keys = shape.kv_heads * shape.head_dim;
  const block = `blk.${index}`;
  return [
    norm(`${block}.attn_norm`, width),
    matrix(`${block}.attn_q`, width, queries),
    matrix(`${block}.attn_k`, width, keys),
    matrix(`${block}.attn_v`, width, keys),
    matrix(`${block}.attn_output`, queries, width, ATTENTION_GAIN),
    norm(`${block}.ffn_norm`, width),
    matrix(`${block}.ffn_gate`, width, feed_forward),
    matrix(`${block}.ffn_up`, width, feed_forward),
    matrix(`${block}.ffn_down`, feed_forward, width),
  ];
}

export function tensorsOf(shape: Shape): Tensor[] {
  const embedding = (name: string): Tensor => ({
    ...quantised(name, shape.width, shape.vocabulary),
    fill: 'embedding',
    deviation: 1,
  });
  return [
    embedding('token_embd'),
    ...Array.from({ length: shape.layers }, (_, index) => layer(shape, index)).flat(),
    // The last layer still holds some of the input token's embedding. The minus sign makes that token the
    // least likely to come next instead of the most, and Ollama aborts a reply that repeats one token.
    norm('output_norm', shape.width, -LOGIT_SPREAD / Math.sqrt(shape.width)),
    ...(shape.tied_embeddings ? [] : [embedding('output')]),
  ];
}
