import { z } from 'zod';

/** Work on a machine that is not a run, such as a download or a reset. The hub keeps the latest in memory. */
export const taskSchema = z.object({
  id: z.string(),
  machine: z.string().describe('Its name'),
  kind: z.string(),
  subject: z.string().describe('The model or the engine'),
  status: z.enum(['running', 'ok', 'failed', 'cancelled']),
  started_at: z.string(),
  detail: z.string().nullable(),
  progress: z.object({ done: z.number(), total: z.number() }).nullable().describe('In bytes'),
  error: z.string().nullable(),
  outcome: z.unknown().describe('What its kind reports, so far'),
});

export const taskReplySchema = z.object({ task: taskSchema });

export type Task = z.infer<typeof taskSchema>;
