// The hub's wire formats. The page imports these as types only.

import { z } from 'zod';
import { attachmentHeadSchema, attachmentSchema } from './attachment.ts';
import type { RunEvent } from './events.ts';
import { memberSchema } from './fleet/member.ts';
import { pictureSchema } from './image/picture.ts';
import type { LiveRun } from './live.ts';
import { requestRecordSchema, resultSchema, sourceSchema } from './result.ts';
import { type AnyRun, importedRunSchema, runSchema } from './run.ts';
import { runTelemetrySchema } from './telemetry/timeline.ts';

export const errorReplySchema = z.object({
  error: z.object({
    code: z.string(),
    message: z.string(),
    reason: z
      .string()
      .optional()
      .describe('For a token: missing, unknown, revoked, expired, used, wrong_role or rate_limited'),
  }),
});

export const sessionReplySchema = z.object({
  role: z.enum(['admin', 'read']).describe('`read` has a read token, or is a visitor to a public hub'),
  version: z.string(),
});

export const machinesReplySchema = z.object({ machines: z.array(memberSchema) });

export const runReplySchema = z.object({ run: runSchema });

export const runWithResultsSchema = z.object({ run: runSchema, results: z.array(resultSchema) });

export const runsPageSchema = z.object({
  runs: z.array(runWithResultsSchema.extend({ imported: z.boolean().describe('Another Pitwall measured it') })),
  next: z.string().nullable(),
});

const runCountsSchema = z.object({ results: z.number(), ok: z.number(), attachments: z.number() });

const countedRunSchema = z.object({ run: importedRunSchema, counts: runCountsSchema });

export const importedRunsPageSchema = z.object({
  runs: z.array(countedRunSchema.extend({ subject: z.string().describe('Its first few models and hardware') })),
  next: z.string().nullable(),
});

const runSeriesSchema = resultSchema
  .pick({ kind: true, model: true, hardware: true, framework: true, precision: true, spec_method: true })
  .extend(resultSchema.pick({ disagg: true, isl: true, osl: true, method: true, machine: true }).shape)
  .extend({
    results: z.number(),
    ok: z.number(),
    concurrency: z.object({ least: z.number(), most: z.number() }).nullable(),
  });

export const importedRunDetailSchema = countedRunSchema.extend({
  sources: z.array(sourceSchema),
  series: z.array(runSeriesSchema),
  attachments: z.array(attachmentHeadSchema).describe('Their data is in the export'),
  results: z.array(resultSchema),
  next: z.string().nullable().describe('The `cursor` for more results, at /api/results?run='),
});

export const runDetailSchema = runWithResultsSchema.extend({
  outputs: z
    .array(z.object({ result_id: z.string(), text: z.string(), reasoning: z.string() }))
    .describe("The last reply of each of a race's results"),
});

export const runExportSchema = runWithResultsSchema.extend({
  format: z.literal('pitwall-run/1'),
  run: z.union([runSchema, importedRunSchema]),
  attachments: z.array(attachmentSchema),
  requests: z.array(requestRecordSchema.extend({ result_id: z.string() })),
  pictures: z
    .array(pictureSchema.extend({ result_id: z.string() }))
    .optional()
    .describe('Of an image run'),
  ...runTelemetrySchema.partial().shape,
});

export const resultsPageSchema = z.object({ results: z.array(resultSchema), next: z.string().nullable() });

export const baselinesReplySchema = z.object({
  race: z.string().nullable(),
  sweep: z.string().nullable().describe('A sweep or a plan'),
  compute: z.string().nullable(),
  image: z.string().nullable(),
});

const distributionSchema = z.object({
  count: z.number(),
  zeros: z.number().describe('Times of zero, which are in no bin: chunks that arrived in one read'),
  edges: z.array(z.number()).describe('In milliseconds, evenly spaced on a log scale; one more than the bins'),
  counts: z.array(z.number()),
});

const timelineBarSchema = requestRecordSchema
  .pick({
    index: true,
    status: true,
    error: true,
    scheduled_ms: true,
    resent: true,
    start_ms: true,
    ttft_ms: true,
    output_tokens: true,
  })
  .extend({ last_token_ms: z.number().nullable().describe('From sending to the last token, even if it then failed') });

const timelineSchema = z.object({
  repeat: z.number(),
  requests: z.number(),
  unsuccessful: z.number().describe('How many of those failed or were cancelled'),
  bars: z.array(timelineBarSchema).describe('Every request, or an even sample with the unsuccessful sampled apart'),
});

export const pointProfileSchema = z.object({
  distributions: z
    .partialRecord(z.enum(['ttft', 'tpot', 'itl', 'e2el', 'sched_ttft', 'sched_e2el']), distributionSchema)
    .describe('Of every successful request'),
  timelines: z.array(timelineSchema).describe('One for each repeat'),
  pruned_at: z.string().optional().describe('When the retention rule removed the records, which leaves both empty'),
});

export const anyRunWithResultsSchema = runWithResultsSchema.extend({ run: z.union([runSchema, importedRunSchema]) });

export type ResultsPage = z.infer<typeof resultsPageSchema>;
export type ErrorReply = z.infer<typeof errorReplySchema>;
export type SessionReply = z.infer<typeof sessionReplySchema>;
export type MachinesReply = z.infer<typeof machinesReplySchema>;
export type RunReply = z.infer<typeof runReplySchema>;
export type RunWithResults = z.infer<typeof runWithResultsSchema>;
export type RunsPage = z.infer<typeof runsPageSchema>;
export type RunExport = z.infer<typeof runExportSchema>;
export type RunDetail = z.infer<typeof runDetailSchema>;
export type AnyRunWithResults = Omit<RunWithResults, 'run'> & { run: AnyRun };
export type RunCounts = z.infer<typeof runCountsSchema>;
export type RunSeries = z.infer<typeof runSeriesSchema>;
export type ImportedRunsPage = z.infer<typeof importedRunsPageSchema>;
export type ImportedRunDetail = z.infer<typeof importedRunDetailSchema>;
export type BaselinesReply = z.infer<typeof baselinesReplySchema>;
export type Distribution = z.infer<typeof distributionSchema>;
export type TimelineBar = z.infer<typeof timelineBarSchema>;
export type Timeline = z.infer<typeof timelineSchema>;
export type PointProfile = z.infer<typeof pointProfileSchema>;

/** A message on `GET /api/live`: first the hub's current or latest job, then what happens next. */
export type LiveMessage = { type: 'snapshot'; live: LiveRun | null } | RunEvent;
