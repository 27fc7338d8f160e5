import { fileTypeNumber, tensorTypeNumber } from '../gguf/types.ts';
import { ALIGNMENT, encodeHeader, value } from './gguf-encode.ts';
import type { Shape } from './registry.ts';
import { type Tensor, tensorsOf } from './tensors.ts';
import { buildVocabulary, CHAT_TEMPLATE, SPECIAL_IDS, tokensOf, type Vocabulary } from './vocabulary.ts';

/** Raise it when the weights change, so that files written before are known by their header. */
const RECIPE = 1;

/** A shape's file, short of the weights. */
export interface Layout {
  header: Buffer;
  tensors: Tensor[];
  firstWord: number;
  bytes: number;
}

interface Tokenizer {
  metadata: Record<string, Buffer>;
  firstWord: number;
}

// Shapes share a few vocabulary sizes, and a vocabulary is the only slow part of a header.
const tokenizers = new Map<number, Tokenizer>();

const vocabularySizes = new Map<number, number>();

/** What a token takes beside its text: that text's length, its score and its type. */
const TOKEN_BYTES = 8 + 4 + 4;

function tokenizerOf({ tokens, scores, types, firstWord }: Vocabulary): Tokenizer {
  const metadata = {
    'tokenizer.ggml.model': value.string('llama'),
    'tokenizer.ggml.pre': value.string('default'),
    'tokenizer.ggml.tokens': value.strings(tokens),
    'tokenizer.ggml.scores': value.floats(scores),
    'tokenizer.ggml.token_type': value.ints(types),
    'tokenizer.ggml.unknown_token_id': value.uint(SPECIAL_IDS.unknown),
    'tokenizer.ggml.bos_token_id': value.uint(SPECIAL_IDS.bos),
    'tokenizer.ggml.eos_token_id': value.uint(SPECIAL_IDS.eos),
    'tokenizer.ggml.add_bos_token': value.bool(true),
    'tokenizer.ggml.add_eos_token': value.bool(false),
    'tokenizer.chat_template': value.string(CHAT_TEMPLATE),
  };
  return { metadata, firstWord };
}

/** What its header says of its layers. */
export function countsOf(shape: Shape): Record<string, number> {
  return {
    'llama.block_count': shape.layers,
    'llama.context_length': shape.context,
    'llama.embedding_length': shape.width,
    'llama.feed_forward_length': shape.feed_forward,
    'llama.vocab_size': shape.vocabulary,
    'llama.attention.head_count': shape.heads,
    'llama.attention.head_count_kv': shape.kv_heads,
    'llama.attention.key_length': shape.head_dim,
    'llama.attention.value_length': shape.head_dim,
  };
}

function layoutWith(shape: Shape, tokenizer: Tokenizer): Layout {
  const tensors = tensorsOf(shape);
  const metadata = {
    'general.architecture': value.string('llama'),
    'general.name': value.string(shape.name),
    'general.file_type': value.uint(fileTypeNumber(shape.quantization)),
    'general.quantization_version': value.uint(2),
    'pitwall.shape': value.string(shape.key),
    'pitwall.recipe': value.uint(RECIPE),
    ...Object.fromEntries(Object.entries(countsOf(shape)).map(([key, count]) => [key, value.uint(count)])),
    'llama.attention.layer_norm_rms_epsilon': value.float(1e-5),
    'llama.rope.dimension_count': value.uint(shape.head_dim),
    'llama.rope.freq_base': value.float(shape.rope_base),
    ...tokenizer.metadata,
  };
  const header = encodeHeader(
    metadata,
    tensors.map((tensor) => ({ ...tensor, type: tensorTypeNumber(tensor.type) })),
  );
  const bytes = tensors.reduce((sum, tensor) => sum + tensor.bytes, header.length);
  return { header, tensors, firstWord: tokenizer.firstWord, bytes };
}

export function layoutOf(shape: Shape): Layout {
  const tokenizer = tokenizers.get(shape.vocabulary) ?? tokenizerOf(buildVocabulary(shape.vocabulary));
  tokenizers.set(shape.vocabulary, tokenizer);
  return layoutWith(shape, tokenizer);
}

function vocabularyBytes(size: number): number {
  let bytes = 0;
  for (const [token] of tokensOf(size)) bytes += TOKEN_BYTES + Buffer.byteLength(token);
  return bytes;
}

/** Its layout's `bytes`, without the 50 MB that building the vocabularies would leave in an idle agent. */
export function fileBytesOf(shape: Shape): number {
  const bytes = vocabularySizes.get(shape.vocabulary) ?? vocabularyBytes(shape.vocabulary);
  vocabularySizes.set(shape.vocabulary, bytes);
  // One token stands for them all, of a length that leaves the header the same padding.
  const length = (bytes - TOKEN_BYTES) % ALIGNMENT;
  const stub = tokenizerOf({ tokens: ['x'.repeat(length)], scores: [0], types: [0], firstWord: 0 });
  return layoutWith(shape, stub).bytes + bytes - TOKEN_BYTES - length;
}
