// Which machine has which model, and what a hub asks of an agent to change that.
import { z } from 'zod';
import { LONGEST_NAME } from './fetchable.ts';
import { method } from './method.ts';
import { taskSchema } from './task.ts';

export const MOST_REQUIRED = 200;

/** Longer than a good name may be, so that the name check gives the reason. */
const nameSchema = z
  .string()
  .trim()
  .max(10 * LONGEST_NAME);
const namesSchema = z.array(nameSchema).max(MOST_REQUIRED);

export const policyChangeSchema = z.strictObject({
  require: namesSchema.optional(),
  unrequire: namesSchema.optional(),
});

export const policySchema = z.object({ required: z.array(z.string()) });

/** An image model on the hub's list. */
export const checkpointSchema = z.object({
  id: z.string().describe('The SHA-256 of its URL'),
  url: z.string(),
  filename: z.string(),
  sha256: z.string().nullable(),
  label: z.string().nullable(),
  size_bytes: z.number().optional().describe('Absent until the hub has first downloaded it'),
});

const copySchema = z.object({
  engine: z.string().describe('Its address'),
  framework: z.string(),
  name: z.string().describe('As that engine lists it'),
  quantization: z.string().nullable(),
  size_bytes: z.number().nullable(),
  digest: z.string().nullable(),
  can_delete: z.boolean(),
});

const cellSchema = z.object({
  machine: z.string(),
  state: z.enum(['present', 'missing', 'unknown']),
  copies: z.array(copySchema).describe('As last seen, when the machine is offline'),
  can_sync: z.boolean(),
  reason: z.string().nullable().describe('Why it is unknown, or cannot be synced'),
});

const rowSchema = z.object({
  name: z.string(),
  required: z.boolean(),
  difference: z.string().nullable().describe('How the copies differ in quantisation or digest'),
  cells: z.array(cellSchema).describe('In the order of `machines`'),
});

/** `GET /api/models`. */
export const modelTableSchema = z.object({
  machines: z.array(
    z.object({
      id: z.string(),
      name: z.string(),
      online: z.boolean(),
      excluded: z.boolean(),
      other_hub: z
        .literal(true)
        .optional()
        .describe('Another hub runs the fleet, so it may be running though not `online`'),
    }),
  ),
  models: z.array(rowSchema).describe('The required ones in their order, and then all others that a machine has'),
  checkpoints: z.array(checkpointSchema.omit({ url: true })).describe('/api/checkpoints says which machine has them'),
});

export const modelOrderSchema = z.strictObject({
  engine: z
    .string()
    .max(2000)
    .optional()
    .describe('An address that the machine advertises. By default, the one that fits'),
  model: nameSchema,
});

export const syncOrderSchema = z.strictObject({
  models: namesSchema.optional().describe('By default, the required ones'),
  machines: z
    .array(z.string().max(200))
    .max(1000)
    .optional()
    .describe('By default `all`, which is those that are not excluded'),
  update: z.boolean().optional().describe('Also pull again what is there, in case its tag has moved'),
});

export const syncReplySchema = z.object({
  tasks: z.array(taskSchema),
  skipped: z.array(z.object({ machine: z.string(), model: z.string(), reason: z.string() })),
});

const changeSchema = z.object({ engine: z.string().max(2000), model: z.string().max(LONGEST_NAME) });
const changedSchema = z.object({ done: z.boolean().describe('False when it gave way to a run. Ask again after') });
export const stepSchema = z.object({
  detail: z.string().max(500),
  progress: z.object({ done: z.number().nonnegative(), total: z.number().nonnegative() }).nullable(),
});

const change = { params: changeSchema, reply: changedSchema, progress: stepSchema };

export const FETCH_MODEL = method({ name: 'models.fetch', ...change });
export const DELETE_MODEL = method({ name: 'models.delete', ...change });

/** Answered once nothing is being downloaded, checked or deleted. */
export const PAUSE_MODELS = method({ name: 'models.pause', params: z.null(), reply: z.null() });

export type PolicyChange = z.infer<typeof policyChangeSchema>;
export type Policy = z.infer<typeof policySchema>;
export type Checkpoint = z.infer<typeof checkpointSchema>;
export type ModelCopy = z.infer<typeof copySchema>;
export type ModelCell = z.infer<typeof cellSchema>;
export type ModelRow = z.infer<typeof rowSchema>;
export type ModelTable = z.infer<typeof modelTableSchema>;
export type ModelOrder = z.infer<typeof modelOrderSchema>;
export type SyncOrder = z.infer<typeof syncOrderSchema>;
export type SyncReply = z.infer<typeof syncReplySchema>;
export type ModelChange = z.infer<typeof changeSchema>;
export type ModelStep = z.infer<typeof stepSchema>;
