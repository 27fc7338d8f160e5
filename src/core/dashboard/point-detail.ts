// What a point's dialog shows beyond the chart's own data. The page imports these as types only.
import { z } from 'zod';
import { resultSchema } from '../result.ts';

const text = z.string().nullable();

/** A part of the result, without the engine's address, the file's path or a cost: anyone may be reading. */
export const pointDetailSchema = resultSchema
  .pick({ model_raw: true, label: true, setup: true, flags: true, metrics: true, intervals: true })
  .extend({
    api: text.describe('chat or completions, where Pitwall measured it'),
    backend: text,
    logs: z.array(z.object({ id: z.string(), name: z.string() })).describe("Its job's, for /api/dashboard/log"),
    is_log_by_name: z.boolean().describe('Its source names no job, so the logs are those whose names agree with it'),
  });

export const logSchema = z.object({
  name: z.string(),
  text: z.string(),
  omitted: z.number().describe('Characters that were left out of its middle on import'),
});

export type PointDetail = z.infer<typeof pointDetailSchema>;
export type ServerLog = z.infer<typeof logSchema>;
