// What the registry knows of a model, GPU, precision, sequence or framework. What is unknown is absent.
import { z } from 'zod';
import { CATEGORIES } from './categories.ts';

export { TIERS, type Tier } from './tiers.ts';

export const KINDS = ['model', 'gpu', 'precision', 'sequence', 'framework'] as const;

const text = z.string().trim().min(1, 'must not be empty').max(500, 'must be at most 500 characters');
const names = z.array(text).max(1000).optional();
const figure = z.number().positive('must be above 0').optional();
const whole = z.int().positive('must be above 0').optional();
const variants = z
  .record(z.string().regex(/^[1-9]\d{0,5}$/, 'must be a whole number'), z.number().positive('must be above 0'))
  .optional();

export const keySchema = z
  .string()
  .regex(/^[a-z\d][a-z\d._+-]{0,63}$/, 'must be up to 64 lower-case letters, digits, dots, hyphens and underscores');

const common = { label: text.optional(), aliases: names };

const layerCount = z.int().positive('must be above 0').max(4096, 'must be at most 4,096').optional();

const architectureSchema = z.strictObject({
  parameters_b: figure.describe('In billions'),
  active_parameters_b: figure.describe('Billions that one token uses'),
  layers: layerCount,
  width: whole,
  vocabulary: whole,
  context: whole,
  attention: text.optional().describe('Its name, where the figures do not tell it'),
  heads: whole,
  kv_heads: whole,
  head_dim: whole,
  latent_width: whole.describe('With latent attention, the values that a layer caches for a token'),
  window: whole,
  window_layers: layerCount.describe('Layers that attend only to the last `window` tokens'),
  linear_layers: layerCount.describe('Layers that keep a state in place of a cache'),
  feed_forward: whole.describe('Of a dense layer'),
  dense_layers: layerCount.describe('Layers before those with experts'),
  experts: whole.describe('Routed experts in a layer'),
  active_experts: whole,
  shared_experts: whole,
  expert_feed_forward: whole,
});

const modelSchema = z.strictObject({
  ...common,
  display_name: text.optional(),
  paths: names.describe('Hugging Face and mount paths'),
  prefixes: names.describe('Other names that open its artifacts'),
  category: text
    .max(40, 'must be at most 40 characters')
    .overwrite((name) => CATEGORIES.find((known) => known === name.toLowerCase()) ?? name)
    .optional()
    .describe("Its group in the page's picker: any name, or one of default, experimental and deprecated"),
  architecture: architectureSchema.optional(),
  sources: names.describe('Where its architecture comes from'),
});

/** A GPU's place in one price set. */
const priceSchema = z.strictObject({
  kw: z
    .number()
    .positive('must be above 0')
    .max(50, 'must be in kilowatts and at most 50: 1,600 W is 1.6')
    .optional()
    .describe('All-in power for each GPU'),
  hyperscaler: figure.describe('US dollars a GPU-hour, as are the other tiers'),
  neocloud: figure,
  rental: figure,
});

const gpuEntrySchema = z.strictObject({
  ...common,
  vendor: text.optional(),
  architecture: text.optional(),
  sort: z.number().optional(),
  tdp_w: figure,
  desktop: z.boolean().optional().describe('A card that is most often the only one in its machine'),
  prices: z.record(keySchema, priceSchema).optional().describe('By price set'),
  runner_suffixes: names,
  specs: z
    .strictObject({
      memory_gb: figure,
      memory_mib: figure.describe('As its driver reports it, where that is under `memory_gb` GiB'),
      memory_options_gb: z
        .array(z.number().positive('must be above 0'))
        .max(16)
        .optional()
        .describe('Where it is sold in several sizes'),
      memory_type: text.optional(),
      bandwidth_gb_s: figure,
      bandwidth_by_cores: variants.describe('GB/s by GPU cores, where products of one name differ'),
      bandwidth_by_memory_gb: variants.describe('GB/s by size of memory, likewise'),
      unified: z.boolean().optional(),
      fp4_tflops: figure,
      fp8_tflops: figure,
      bf16_tflops: figure,
    })
    .optional(),
  topology: z
    .strictObject({
      scale_up: text.optional(),
      scale_up_switches: z.int().nonnegative().optional().describe('0 in a mesh'),
      scale_up_gb_s: figure,
      scale_up_gpus: whole,
      nic: text.optional(),
      scale_out: text.optional(),
      scale_out_gbit_s: figure,
      rails: whole,
    })
    .optional(),
  sources: names.describe('Where its figures come from'),
});

const precisionSchema = z.strictObject({
  ...common,
  shape: z.enum(['circle', 'square', 'triangle', 'diamond', 'star', 'cross', 'pin', 'arrow']).optional(),
  bits: figure.describe('For each weight, with its share of the scales'),
  model_suffix: z.boolean().optional().describe("Whether it may follow a model's prefix, as in dsr1-fp8"),
});

const sequenceSchema = z.strictObject({ ...common, short_label: text.optional(), isl: whole, osl: whole });

const frameworkSchema = z.strictObject(common);

export const ENTRY_SCHEMAS = {
  model: modelSchema,
  gpu: gpuEntrySchema,
  precision: precisionSchema,
  sequence: sequenceSchema,
  framework: frameworkSchema,
};

export type Kind = (typeof KINDS)[number];
export type Entry<K extends Kind = Kind> = z.infer<(typeof ENTRY_SCHEMAS)[K]>;
/** Each kind's entries, by key. */
export type Entries = { [K in Kind]: Map<string, Entry<K>> };

/** In the singular or the plural. Results call a GPU `hardware`. */
export function kindOf(word: string): Kind | undefined {
  const name = word.toLowerCase().replace(/^hardware$/, 'gpu');
  return KINDS.find((kind) => name === kind || name === `${kind}s`);
}

export function noEntries(): Entries {
  return { model: new Map(), gpu: new Map(), precision: new Map(), sequence: new Map(), framework: new Map() };
}

/** `patch` over `base`: its values win, lists are joined, and nested figures are patched in turn. */
export function patched<T extends object>(base: T | undefined, patch: T): T {
  const whole = new Map<string, unknown>(Object.entries(base ?? {}));
  for (const [field, value] of Object.entries(patch)) {
    const before = whole.get(field);
    if (Array.isArray(value)) whole.set(field, [...new Set([...((before as unknown[]) ?? []), ...value])]);
    else if (typeof value === 'object') whole.set(field, patched(before as object | undefined, value));
    else if (value !== undefined) whole.set(field, value);
  }
  return Object.fromEntries(whole) as T;
}
