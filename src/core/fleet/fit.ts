// What the hub asks an agent in order to say whether a model fits its machine.
import { z } from 'zod';
import type { Anatomy } from '../fit/anatomy.ts';
import { method } from './method.ts';

const MOST_LAYERS = 4096;

const amount = z.number().min(0);
const words = z.string().max(4096);
const widths = { key_width: amount, value_width: amount };

const layerSchema = z.object({
  heads: amount,
  kv_heads: amount,
  ...widths,
  latent: z.boolean(),
  as_latent: z.object(widths).optional(),
  window: amount.nullable(),
  state_bytes: amount,
});

const structureSchema = z.object({
  width: amount,
  vocabulary: amount,
  is_vocabulary_assumed: z.boolean().optional(),
  feed_forward: amount,
  context: amount.nullable(),
  experts: z.object({ count: amount, used: amount, feed_forward: amount }).nullable(),
  layers: z.array(layerSchema).max(MOST_LAYERS),
});

const tensorsSchema = z.object({
  role: z.enum(['input', 'tied', 'output', 'layer', 'expert', 'idle']),
  layer: z.int().min(0).max(MOST_LAYERS).nullable(),
  type: words,
  elements: amount,
  bytes: amount,
});

const anatomySchema: z.ZodType<Anatomy> = z.object({
  name: words,
  source: z.enum(['file', 'shape', 'ollama', 'huggingface', 'size']),
  format: z.enum(['gguf', 'safetensors']).nullable(),
  architecture: words.nullable(),
  quantization: words.nullable(),
  weights_bytes: z.number().positive(),
  parameters: amount.nullable(),
  tensors: z.array(tensorsSchema).max(8 * MOST_LAYERS),
  structure: structureSchema.nullable(),
  siblings: z.array(z.object({ name: words, quantization: words, weights_bytes: amount })).max(256),
  notes: z.array(words).max(32),
});

/** Of a model that the agent advertises, on an engine that it advertises. */
export const READ_MODEL = method({
  name: 'fit.model',
  params: z.object({ engine: words, model: words }),
  reply: z.object({
    anatomy: anatomySchema,
    elsewhere: words.nullable().describe("The engine's address, when it is not known to be on that machine"),
  }),
});

/** The bandwidth of system memory. It is probed only if `probe`, and never during a job. */
export const READ_BANDWIDTH = method({
  name: 'fit.bandwidth',
  params: z.object({ probe: z.boolean() }),
  reply: z.object({ gb_s: z.number().positive(), source: z.enum(['probe', 'user']), quiet: z.boolean() }).nullable(),
});

/** Bytes of system memory that are free now. Null where the system's figure leaves out its cache. */
export const READ_FREE_MEMORY = method({ name: 'fit.free', params: z.null(), reply: amount.nullable() });
