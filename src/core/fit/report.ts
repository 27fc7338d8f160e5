// What `fit` is asked, and what it answers.
import { z } from 'zod';

const figure = z.number().nullable();
const text = z.string().nullable();

export const KV_TYPES = ['f16', 'bf16', 'f32', 'fp8', 'q8_0', 'q5_1', 'q5_0', 'q4_1', 'q4_0', 'iq4_nl'] as const;

const fitSettingsSchema = z.object({
  context: z.number().describe('Tokens for each stream'),
  streams: z.number(),
  kv_type: z.enum(KV_TYPES),
  flash_attention: z.boolean(),
  micro_batch: z.number(),
  full_window_cache: z.boolean().describe('The engine gives sliding-window layers the whole context'),
  latent_value_cache: z.boolean().describe('The engine caches values beside latent vectors'),
  usable_share: z.number().describe("Of a machine's memory"),
  size_factor: z.number().describe('The peak for each byte of a model that is known only by its size'),
  separate_caches: z.boolean().optional().describe('The engine gives each stream a cache of its own'),
  gpu_layers: z.number().optional().describe('Only the last so many are on a discrete GPU'),
  cpu_expert_layers: z.number().optional().describe('The experts of the first so many are in system memory'),
});

/** The parts add up to the peak. All but the first and last are null when the basis is size. */
const footprintSchema = z.object({
  weights_bytes: z.number(),
  kv_bytes: figure,
  state_bytes: figure,
  compute_bytes: figure,
  driver_bytes: figure,
  peak_bytes: z.number(),
});

const speedSchema = z.object({
  low_tok_s: z.number(),
  high_tok_s: z.number(),
  likely_tok_s: z.number(),
  ceiling_tok_s: z.number().describe('Bandwidth over the bytes that a token reads'),
  bytes_per_token: z.number(),
  context: z.number().describe('Tokens in the cache that this is for, in one stream'),
  bandwidth_gb_s: z.number(),
  bandwidth_source: z.enum(['registry', 'probe', 'user']),
  runs: z.number().describe("How many of the machine's earlier results narrowed it"),
  full_context: z
    .object({ context: z.number(), low_tok_s: z.number(), likely_tok_s: z.number(), high_tok_s: z.number() })
    .optional()
    .describe('The same, once the whole context is in use'),
});

const labelSchema = z.enum(['good', 'risk', 'fail']);

const alternativeSchema = z.object({
  kind: z.enum(['quantization', 'context', 'kv_type', 'streams', 'offload', 'gpus']),
  message: z.string(),
  label: labelSchema,
  peak_bytes: z.number(),
  change: z
    .object({
      model: z.string(),
      quantization: z.string(),
      context: z.number(),
      kv_type: z.enum(KV_TYPES),
      streams: z.number(),
      gpu_layers: z.number(),
      cpu_expert_layers: z.number(),
      gpus: z.number(),
      size: z.number(),
    })
    .partial()
    .describe('What to lay over the question to ask about it. `model` is a real file, `quantization` an estimate'),
});

const machineFitSchema = footprintSchema.extend({
  machine: z.string(),
  offline: z.boolean().optional().describe('It could not be asked, so this goes by what was last seen of it'),
  hardware: text,
  memory: z.enum(['discrete', 'unified', 'system']).describe('system where there is no GPU'),
  gpus: z.number(),
  memory_bytes: z.number(),
  usable_bytes: z.number(),
  spilled_bytes: z
    .number()
    .optional()
    .describe('In system memory, and not in the peak, when the settings put it there'),
  ratio: z.number().describe('Usable over peak'),
  label: labelSchema,
  max_context: figure.describe('The longest that does not fail; null when none fits, or the basis is size'),
  good_context: figure.describe('The longest that is good'),
  alternatives: z.array(alternativeSchema).describe('What would fit, when this is not good; the least loss first'),
  speed: speedSchema.nullable(),
  notes: z.array(z.string()),
});

/**
 * `fit --json`, and `GET /api/fit` with `model` (and `engine`) or `size`; any of the settings by its name; and
 * `memory` or `hardware`, with `gpus`. Its own footprint is that of the first machine.
 */
export const fitReportSchema = footprintSchema.extend({
  basis: z.enum(['header', 'size']),
  model: z.object({
    name: z.string(),
    architecture: text,
    quantization: text,
    parameters: figure,
    active_parameters: figure,
    layers: figure,
    trained_context: figure,
    traits: z.array(z.string()).describe('Such as grouped-query attention'),
  }),
  settings: fitSettingsSchema,
  machines: z.array(machineFitSchema),
  notes: z.array(z.string()),
});

/** `GET /api/fit/hardware`: the registry's entries that can be asked about. */
export const fitHardwareSchema = z.object({
  hardware: z.array(
    z.object({
      key: z.string(),
      label: z.string(),
      vendor: text,
      memory_bytes: figure.describe('Null for a chip that is sold with several sizes'),
      memory_options_bytes: z.array(z.number()).describe('Those sizes. With neither, it needs `memory` too'),
    }),
  ),
});

/** Where a model would run. */
export interface Target {
  name: string;
  /** Null for a machine that is only asked about. */
  machine_id: string | null;
  hardware: string | null;
  memory: MachineFit['memory'];
  /** Its GPUs, or with none, its system memory alone. */
  pools: { memory_bytes: number; working_set_bytes: number | null; bandwidth_gb_s: number | null }[];
  /** What the CPU could hold of what its GPUs cannot; null when unknown. */
  system_bytes: number | null;
  vendor: string | null;
  /** A MIG instance, which cannot be joined with another. */
  is_slice?: boolean;
}

export type FitSettings = z.infer<typeof fitSettingsSchema>;
export type Footprint = z.infer<typeof footprintSchema>;
export type Speed = z.infer<typeof speedSchema>;
export type FitLabel = z.infer<typeof labelSchema>;
export type Alternative = z.infer<typeof alternativeSchema>;
export type MachineFit = z.infer<typeof machineFitSchema>;
export type FitReport = z.infer<typeof fitReportSchema>;
export type FitHardware = z.infer<typeof fitHardwareSchema>;
