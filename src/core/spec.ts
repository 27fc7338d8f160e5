import { z } from 'zod';
import { BUILTIN, LIMITS, RACE_DEFAULTS, SWEEP_DEFAULTS } from './defaults.ts';
import { PitwallError } from './errors.ts';

function whole(min: number, max: number): z.ZodInt {
  const error = `must be a whole number from ${min} to ${max.toLocaleString('en-US')}`;
  return z.int({ error }).min(min, { error }).max(max, { error });
}

const name = z.string().trim().min(1, 'must not be empty').max(200, 'must be at most 200 characters');
const tokens = whole(1, LIMITS.tokens);
const distinct = (values: unknown[]): boolean => new Set(values.map((v) => JSON.stringify(v))).size === values.length;

function list(item: z.ZodInt): z.ZodArray<z.ZodInt> {
  return z
    .array(item)
    .max(LIMITS.points, `must have at most ${LIMITS.points} values`)
    .refine(distinct, 'must not name a value twice');
}

/** One model on one engine. */
const laneSchema = z.strictObject({
  engine: z.union([z.literal(BUILTIN), z.url({ protocol: /^https?$/ })]).describe('`builtin`, or a base address'),
  model: z.string().trim().min(1, 'must not be empty').max(4096),
});

const temperature = z.number('must be from 0 to 2').min(0, 'must be from 0 to 2').max(2, 'must be from 0 to 2');

const common = {
  lanes: z
    .array(laneSchema)
    .min(1, 'must name a model')
    .max(LIMITS.lanes, `must be at most ${LIMITS.lanes}`)
    .refine(distinct, 'must not name the same model on the same engine twice'),
  api: z.enum(['chat', 'completions'], 'must be chat or completions').default('chat'),
  context: whole(16, LIMITS.tokens).nullable().default(null),
  seed: whole(0, 2 ** 31 - 1)
    .nullable()
    .default(null),
  timeout_s: z
    .number('must be a number of seconds')
    .positive('must be above 0')
    .max(86_400, 'must be at most 86,400')
    .default(600),
  label: name.nullable().default(null),
  // What the user declares about a server that Pitwall cannot inspect. These win over detection.
  hardware: name.nullable().default(null),
  gpus: whole(0, 100_000).nullable().default(null),
  precision: name.nullable().default(null),
  framework: name.nullable().default(null),
};

const raceSchema = z.strictObject({
  kind: z.literal('race'),
  ...common,
  prompt: z
    .string()
    .max(LIMITS.promptCharacters, `must be at most ${LIMITS.promptCharacters.toLocaleString('en-US')} characters`)
    .regex(/\S/, 'must not be empty')
    .nullable()
    .default(null),
  isl: list(tokens).default([]),
  max_tokens: tokens.default(RACE_DEFAULTS.max_tokens),
  repeat: whole(1, LIMITS.repeat).default(RACE_DEFAULTS.repeat),
  warmup: whole(0, LIMITS.repeat).default(RACE_DEFAULTS.warmup),
  temperature: temperature.default(RACE_DEFAULTS.temperature),
});

const sweepSchema = z.strictObject({
  kind: z.literal('sweep'),
  ...common,
  isl: tokens.default(SWEEP_DEFAULTS.isl),
  osl: tokens.default(SWEEP_DEFAULTS.osl),
  concurrency: list(whole(1, LIMITS.concurrency)).min(1, 'must have a value').default(SWEEP_DEFAULTS.concurrency),
  requests: whole(1, LIMITS.requests).nullable().default(null).describe('Per point; null scales with concurrency'),
  warmup: whole(0, LIMITS.requests).nullable().default(null).describe('Per point; null is one per stream'),
  repeat: whole(1, LIMITS.repeat).default(1),
  temperature: temperature.default(SWEEP_DEFAULTS.temperature),
});

export const specSchema = z.discriminatedUnion('kind', [raceSchema, sweepSchema]).superRefine((spec, context) => {
  const refuse = (field: string, message: string): void => context.addIssue({ code: 'custom', path: [field], message });
  if (spec.kind === 'race' && spec.prompt !== null && spec.isl.length > 0) {
    refuse('isl', 'cannot be used with a prompt: give one or the other');
  }
  const needed = spec.kind === 'race' ? Math.max(0, ...spec.isl) + spec.max_tokens : spec.isl + spec.osl;
  if (spec.context !== null && spec.context < needed) {
    refuse('context', `must hold the input and the output, at least ${needed} tokens here`);
  }
});

export type Lane = z.output<typeof laneSchema>;
export type RaceSpec = z.output<typeof raceSchema>;
export type SweepSpec = z.output<typeof sweepSchema>;
export type Spec = RaceSpec | SweepSpec;
/** A spec as a caller writes it, with defaults left out. */
export type SpecInput = z.input<typeof specSchema>;

/** `spell` gives a field the name that the caller knows it by. */
export function usageError(error: z.ZodError, spell: (field: string) => string = String): PitwallError {
  const problems = error.issues.map(({ path, message }) => {
    if (path.length === 0) return `${message}.`;
    // Ours continue a sentence, while zod's own start one.
    return `${spell(String(path[0]))}${/^[A-Z]/.test(message) ? ':' : ''} ${message}.`;
  });
  return new PitwallError('usage', [...new Set(problems)].join(' '));
}

/** Validates a spec and fills its defaults. */
export function parseSpec(input: unknown, spell?: (field: string) => string): Spec {
  const parsed = specSchema.safeParse(input);
  if (parsed.success) return parsed.data;
  throw usageError(parsed.error, spell);
}
