// What `fit` is asked, as text: the command's flags and the route's query are the same fields.
import { z } from 'zod';
import { DEFAULT_CONTEXT, LIMITS } from '../defaults.ts';
import { PitwallError } from '../errors.ts';
import { formatCount } from '../format.ts';
import { toBytes, toNumber, toTokens } from '../numbers.ts';
import type { Structure } from './anatomy.ts';
import { canQuantize, isQuantized } from './cache.ts';
import { QUANTIZATION_NAMES } from './quantize.ts';
import { type FitSettings, KV_TYPES } from './report.ts';

/** llama.cpp's own, and bench-race's two factors. */
export const FIT_DEFAULTS: FitSettings = {
  context: DEFAULT_CONTEXT,
  streams: 1,
  kv_type: 'f16',
  flash_attention: true,
  micro_batch: 512,
  full_window_cache: false,
  latent_value_cache: false,
  usable_share: 0.9,
  size_factor: 1.7,
};

const MOST = { bytes: 2 ** 50, micro_batch: 65_536, layers: 4096, gpus: 1024, hardware: 64, size_factor: 100 };

type Read<T> = z.ZodOptional<z.ZodType<T, string>>;

function read(parse: (text: string) => number, isValid: (value: number) => boolean, message: string): Read<number> {
  return z.string().transform(parse).refine(isValid, message).optional();
}

function whole(least: number, most: number, parse = toNumber): Read<number> {
  const isValid = (value: number): boolean => Number.isInteger(value) && value >= least && value <= most;
  return read(parse, isValid, `must be a whole number from ${least} to ${formatCount(most)}`);
}

function oneOf<T extends string>(names: readonly T[]): Read<T> {
  return z
    .string()
    .transform((text) => names.find((name) => name.toLowerCase() === text.trim().toLowerCase()) as T)
    .refine(Boolean, `must be one of ${names.join(', ')}`)
    .optional();
}

const isSize = (bytes: number): boolean => bytes >= 1 && bytes <= MOST.bytes;
const SIZE = 'must be a size with its unit, such as 40GB, 40GiB or 4.7g, and at most 1,024 TiB';
const yesOrNo = oneOf(['true', 'false'])
  .transform((text) => (text ? text === 'true' : undefined))
  .optional();
const name = z.string().min(1, 'must not be empty').max(4096, 'must be at most 4,096 characters');

export const fitQuestionSchema = z.object({
  model: name.optional(),
  engine: name.optional().describe('The address of the engine that has the model'),
  size: read(toBytes, isSize, SIZE).describe('Of the weights, in place of a model'),
  quantization: oneOf(QUANTIZATION_NAMES).describe("Estimate the model's size in this one"),
  context: whole(1, LIMITS.tokens, toTokens),
  streams: whole(1, LIMITS.concurrency),
  kv_type: oneOf(KV_TYPES),
  flash_attention: yesOrNo,
  micro_batch: whole(1, MOST.micro_batch, toTokens),
  full_window_cache: yesOrNo,
  latent_value_cache: yesOrNo,
  separate_caches: yesOrNo,
  gpu_layers: whole(0, MOST.layers),
  cpu_expert_layers: whole(0, MOST.layers),
  usable_share: read(toNumber, (share) => share > 0 && share <= 1, 'must be above 0 and at most 1, such as 0.9'),
  size_factor: read(toNumber, (factor) => factor >= 1 && factor <= MOST.size_factor, 'must be from 1 to 100'),
  // Kept as it was written, since its unit may need a remark.
  memory: z
    .string()
    .refine((text) => isSize(toBytes(text)), SIZE)
    .optional()
    .describe("Each GPU's, on a machine that is only asked about"),
  hardware: z
    .union([name, z.array(name).max(MOST.hardware, `may be given up to ${MOST.hardware} times`)])
    .transform((names) => [names].flat())
    .optional()
    .describe('Registry keys'),
  machine: z
    .union([name, z.array(name).max(LIMITS.lanes, `may be given up to ${LIMITS.lanes} times`)])
    .transform((lists) => [lists].flat().flatMap((list) => list.split(',').map((one) => one.trim())))
    .optional()
    .describe("Names from /api/machines; by default all. With one, `engine` is that machine's"),
  gpus: whole(0, MOST.gpus),
  speed: yesOrNo.describe('False leaves out the prediction, and with it the probe of memory'),
});

export type FitQuestion = z.infer<typeof fitQuestionSchema>;

export const isAboutOwnMachines = ({ memory, hardware }: FitQuestion): boolean => !memory && !hardware;

/** Refuses fields that contradict each other, before anything is read. */
export function checkQuestion(question: FitQuestion): void {
  const { model, size, engine, kv_type, flash_attention, gpus } = question;
  const refuse = (message: string): never => {
    throw new PitwallError('usage', message);
  };
  if (model === undefined && size === undefined) {
    refuse(
      'Name a model or give its size: `pitwall fit llama3.3:70b`, `pitwall fit model.gguf` or `pitwall fit --size 40GB`.',
    );
  }
  if (size !== undefined && (model ?? engine) !== undefined)
    refuse('A size stands in for a model. Give one or the other.');
  if (kv_type && isQuantized(kv_type) && flash_attention === false) {
    refuse(`A ${kv_type} KV cache needs flash attention. Leave that on, or use f16.`);
  }
  if (gpus === 0 && !isAboutOwnMachines(question))
    refuse("0 GPUs asks about this machine's CPU. Give it no memory or hardware.");
  if (question.machine && !isAboutOwnMachines(question))
    refuse('A machine of yours has its own memory and hardware. Name either it or those.');
}

/** The question's settings over the defaults, as far as this model can take them. */
export function settingsFor(
  question: FitQuestion,
  structure: Structure | null,
): { settings: FitSettings; notes: string[] } {
  const fields = [...Object.keys(FIT_DEFAULTS), 'separate_caches', 'gpu_layers', 'cpu_expert_layers'];
  const given = Object.entries(question).filter(([field, value]) => fields.includes(field) && value !== undefined);
  const trained = structure?.context ?? Number.POSITIVE_INFINITY;
  const settings = { ...FIT_DEFAULTS, context: Math.min(DEFAULT_CONTEXT, trained), ...Object.fromEntries(given) };
  const notes: string[] = [];
  if (settings.context > trained) {
    notes.push(
      `It was trained for ${formatCount(trained)} tokens. Past that its answers suffer, and engines may stop there.`,
    );
  }
  if (structure?.is_vocabulary_assumed) {
    notes.push(`It gives no vocabulary, so its compute buffer is for ${formatCount(structure.vocabulary)} tokens.`);
  }
  if (structure && isQuantized(settings.kv_type) && !canQuantize(structure)) {
    notes.push(
      `llama.cpp refuses a ${settings.kv_type} cache for heads whose width is no multiple of 32, so this is for f16.`,
    );
    settings.kv_type = 'f16';
  }
  return { settings, notes };
}
