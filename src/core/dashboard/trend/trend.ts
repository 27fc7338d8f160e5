// A measure over dates or versions, as the hub sends it. The page imports these as types only.
import { z } from 'zod';
import { changelogSchema } from '../changelogs.ts';
import { curvesSchema } from '../curves.ts';

const text = z.string().nullable();
const range = z.array(z.number()).nullable();

const neighbourSchema = curvesSchema.shape.points.element
  .pick({ id: true, run_id: true, gpus: true, concurrency: true, rate: true, parallelism: true, flags: true })
  .extend({ interactivity: z.number().nullable(), throughput: z.number().nullable() });

const stepSchema = z.object({
  id: z.string(),
  series: z.string(),
  run_id: z.string(),
  date: z.string(),
  time: z.number().describe('In milliseconds. Runs that give only their day are spread over it, in order'),
  version: text,
  slot: z.number().nullable().describe('Its place in `slots`'),
  gap: z.enum(['too_slow', 'faster', 'unplaced']).nullable().describe('Why it has no figures at the target'),
  gpus: z.number().nullable(),
  figures: z.record(z.string(), z.number()).describe('Without the latencies that the measure does not read'),
  interval: range.describe("95%, of a race's measure and in its unit"),
  points: z.array(neighbourSchema).describe('What was measured on either side of the target, or nearest to it'),
});

const dropSchema = z.object({
  from: z.string().describe("A step's id, as is `to`"),
  to: z.string(),
  change: z.number().nullable().describe('Of the measure, as a fraction. Null where the target is no longer reached'),
  verdict: z.enum(['regression', 'coverage', 'interpolation', 'inconclusive']),
  reason: z.string(),
});

export const trendSchema = curvesSchema.pick({ series: true, runs: true }).extend({
  kind: z.string(),
  by: z.enum(['date', 'version']),
  measure: z.string(),
  threshold: z.number().describe('In percent'),
  target: z.number().nullable().describe('Tokens a second for each user. Null for races'),
  statistic: z.string().describe('Of the interactivity that the target is'),
  steps: z.array(stepSchema).describe('Each series in turn, in the order of the axis'),
  slots: z.array(z.object({ framework: text, label: z.string() })).describe('The versions, in order'),
  drops: z.array(dropSchema).describe('Each change for the worse that passes the threshold'),
  changelog: changelogSchema.shape.changes.describe('Of those runs'),
  undated: z.number().describe('Results that were left out, as are the next'),
  unversioned: z.number(),
});

export type Trend = z.infer<typeof trendSchema>;
export type Step = z.infer<typeof stepSchema>;
export type Drop = z.infer<typeof dropSchema>;
