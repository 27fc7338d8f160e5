// What the dashboard's charts are drawn from. The page imports these as types only.
import { z } from 'zod';
import { ownershipSchema } from '../doctor.ts';

const text = z.string().nullable();
const count = z.number().nullable();

const seriesSchema = z.object({
  key: z.string().describe('The same for as long as its names resolve as they do'),
  origin: z.enum(['own', 'imported', 'overlay']).describe('`own` was measured by Pitwall; `overlay` is not stored'),
  kind: z.string(),
  model: z.string(),
  workload: z.string().describe('Such as 8k1k, 256-128 or agentic'),
  hardware: text,
  framework: text,
  precision: text,
  spec_method: text.describe('Null for none'),
  disagg: z.boolean(),
  isl: count,
  osl: count,
  method: z.string(),
  machine: text,
  machine_id: text,
  variant: text.describe('What else sets its hardware or weights apart, in words'),
  conditions: z.string().optional().describe("What was unusual in its requests, and which of its run's set-ups it is"),
  per: z.enum(['gpu', 'machine']).describe('What its throughput, price and power are each of'),
  is_listed: z.boolean().describe("Whether its hardware's price and power in the registry may be applied to it"),
  price_key: z.string().describe('Series that share it take one price and one power from the user'),
  ownership: ownershipSchema.optional().describe('What its machine cost. Only an admin is told'),
});

const pointSchema = z.object({
  id: z.string().describe("The result's"),
  series: z.string(),
  run_id: z.string(),
  date: text,
  gpus: count,
  concurrency: count,
  rate: count,
  parallelism: text.describe('Such as TP8 EP8 DPA'),
  version: text.describe("The engine's version, or its image"),
  flags: z.array(z.string()),
  figures: z
    .record(z.string(), z.number())
    .describe('Latencies under their usual names; `tput_*`, `measured_w` and `own_*` are for each GPU or machine'),
});

const curveRunSchema = z.object({
  id: z.string(),
  kind: z.string(),
  label: text,
  started_at: text,
  url: text,
  credits: z.array(z.string()),
  is_append_only: z.boolean().describe('Its changelog says that it adds to the curves before it'),
});

export const curvesSchema = z.object({
  series: z.array(seriesSchema),
  points: z.array(pointSchema),
  runs: z.array(curveRunSchema).describe('Those that the points name'),
});

const sliceSchema = z.object({
  kind: z.string(),
  model: z.string(),
  workload: z.string(),
  isl: count,
  osl: count,
  precisions: z.record(z.string(), z.number()).describe('Successful results of each; `unknown` where none is named'),
  own: z.number().describe('How many of them Pitwall measured'),
  imported: z.number(),
  from_tools: z.number().optional().describe("How many of the imported are not by InferenceX's harness, if any"),
  latest: text.describe('The newest date'),
});

export const catalogSchema = z.object({
  slices: z.array(sliceSchema).describe('One for each kind, model and workload that has a successful result'),
  latest_sweep: z
    .object({ run_id: z.string(), series: z.array(seriesSchema) })
    .nullable()
    .describe('The newest sweep that Pitwall measured'),
});

export const daysSchema = z.object({
  days: z
    .array(z.object({ date: text, run_id: z.string(), results: z.number() }))
    .describe('One for each date and run, newest first and the undated last'),
});

export type Series = z.infer<typeof seriesSchema>;
export type Point = z.infer<typeof pointSchema>;
export type CurveRun = z.infer<typeof curveRunSchema>;
export type Curves = z.infer<typeof curvesSchema>;
export type Slice = z.infer<typeof sliceSchema>;
export type Catalog = z.infer<typeof catalogSchema>;
export type Days = z.infer<typeof daysSchema>;
export type Figures = Point['figures'];
