// What the page of evals is drawn from. The page imports these as types only.
import { z } from 'zod';
import { curvesSchema } from '../curves.ts';

const text = z.string().nullable();
const count = z.number().nullable();

const scoreSchema = z.object({
  value: z.number().describe('A share of the questions, from 0 to 1'),
  se: count.describe("The source's standard error"),
});

const evalSchema = z.object({
  id: z.string().describe("The result's"),
  run_id: z.string(),
  date: text,
  is_failed: z.boolean(),
  model: z.string(),
  task: z.string(),
  hardware: text,
  framework: text,
  precision: z.string().describe('`unknown` where none is named'),
  spec_method: text.describe('Null for none'),
  disagg: z.boolean(),
  variant: text.describe('How the questions were put, where the source says, such as `5-shot`'),
  parallelism: text,
  concurrency: count,
  questions: count,
  score_name: text.describe('Which of its scores the source goes by'),
  scores: z.record(z.string(), scoreSchema).describe('By kind, such as em_strict. Empty for one that failed'),
});

export const evalsSchema = z.object({ evals: z.array(evalSchema), runs: curvesSchema.shape.runs });

export const evalSetsSchema = z.object({
  sets: z
    .array(z.object({ model: z.string(), task: z.string(), evals: z.number() }))
    .describe('One for each model and task, the fullest first'),
});

export type Score = z.infer<typeof scoreSchema>;
export type Eval = z.infer<typeof evalSchema>;
export type Evals = z.infer<typeof evalsSchema>;
export type EvalSets = z.infer<typeof evalSetsSchema>;
export type EvalSet = EvalSets['sets'][number];
