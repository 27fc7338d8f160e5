// What an upload's JSON frames say. Its names are only text to report and store: the hub opens nothing by them.
import { z } from 'zod';
import type { ErrorReply } from '../../core/api.ts';
import type { ImportReport } from '../../core/import-report.ts';

export const IMPORTS_PATH = '/api/imports';
/** Frames, gzipped. */
export const UPLOAD_TYPE = 'application/vnd.pitwall.upload';
export const PROGRESS_TYPE = 'application/x-ndjson';

const text = z.string();
const count = z.number().int().min(0);
const runId = z.string().regex(/^[\w-]+$/);

/** The first frame. */
export const orderSchema = z.object({
  sources: z.array(text),
  repo: text.optional(),
  flags: z.object({
    model_raw: text.nullish(),
    hardware_raw: text.nullish(),
    framework_raw: text.nullish(),
    precision_raw: text.nullish(),
    gpus: count.nullish(),
    isl: count.nullish(),
    osl: count.nullish(),
    date: z.iso.date().nullish(),
  }),
  dryRun: z.boolean(),
});

export const fileSchema = z.object({
  name: text,
  path: z.array(text),
  isNamed: z.boolean(),
  isCatchUp: z.boolean().optional(),
  run: z
    .object({
      id: runId,
      label: text.nullish(),
      started_at: text.nullish(),
      url: text.nullish(),
      attempt: z.number().nullish(),
      conclusion: text.nullish(),
      commit: text.nullish(),
      branch: text.nullish(),
    })
    .optional(),
  artifact: z.object({ name: text, id: z.number().nullable() }).optional(),
  credit: text.optional(),
});

export const messageSchema = z.discriminatedUnion('type', [
  // Its bytes follow. One that lies `beside` the next input, under that name, is only read with it.
  z.object({ type: z.literal('file'), file: fileSchema, beside: text.optional() }),
  // The last file has come whole. An `unread` in place of this withdraws it.
  z.object({ type: z.literal('input') }),
  z.object({ type: z.literal('unread'), file: text, reason: text, isStranger: z.boolean() }),
  z.object({ type: z.literal('skipped'), file: text, reason: text }),
  z.object({ type: z.literal('failed'), file: text, reason: text }),
  z.object({ type: z.literal('note'), message: text }),
  z.object({ type: z.literal('fetched'), run: text, mark: text }),
]);

export type UploadOrder = z.infer<typeof orderSchema>;
export type Message = z.infer<typeof messageSchema>;

/** A line of the hub's answer. The last is the report, or an error. */
export type Tidings = { progress: string } | { report: ImportReport } | ErrorReply;
