// The hub's wire formats. The page imports these as types only.
import { z } from 'zod';
import { engineInfoSchema } from './catalog.ts';
import type { RunEvent } from './events.ts';
import type { LiveRun } from './live.ts';
import { requestRecordSchema, resultSchema } from './result.ts';
import { machineSchema, runSchema } from './run.ts';

export const errorReplySchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });

export const sessionReplySchema = z.object({
  role: z.enum(['admin', 'read']).describe('`read` is an anonymous visitor to a public hub'),
  version: z.string(),
});

/** What an agent advertises. A job from the hub may name only these engines. */
export const advertSchema = z.object({ machine: machineSchema, engines: z.array(engineInfoSchema) });

export const machinesReplySchema = z.object({ machines: z.array(advertSchema) });

export const runReplySchema = z.object({ run: runSchema });

export const runWithResultsSchema = z.object({ run: runSchema, results: z.array(resultSchema) });

export const runsPageSchema = z.object({ runs: z.array(runWithResultsSchema), next: z.string().nullable() });

export const runDetailSchema = runWithResultsSchema.extend({
  outputs: z
    .array(z.object({ result_id: z.string(), text: z.string(), reasoning: z.string() }))
    .describe("The last reply of each of a race's results"),
});

export const runExportSchema = runWithResultsSchema.extend({
  format: z.literal('pitwall-run/1'),
  requests: z.array(requestRecordSchema.extend({ result_id: z.string() })),
});

export const resultsPageSchema = z.object({ results: z.array(resultSchema), next: z.string().nullable() });

export type ErrorReply = z.infer<typeof errorReplySchema>;
export type SessionReply = z.infer<typeof sessionReplySchema>;
export type Advert = z.infer<typeof advertSchema>;
export type MachinesReply = z.infer<typeof machinesReplySchema>;
export type RunReply = z.infer<typeof runReplySchema>;
export type RunWithResults = z.infer<typeof runWithResultsSchema>;
export type RunsPage = z.infer<typeof runsPageSchema>;
export type RunDetail = z.infer<typeof runDetailSchema>;
export type RunExport = z.infer<typeof runExportSchema>;

/** A message on `GET /api/live`: first the hub's current or latest job, then what happens next. */
export type LiveMessage = { type: 'snapshot'; live: LiveRun | null } | RunEvent;
