// InferenceX's rows. The fields are those of its API of June 2026, and a few that its later clients look for.
import { z } from 'zod';

const text = z.string().nullable();
const day = z.string().describe('YYYY-MM-DD, in UTC');
const time = z.string().describe('In UTC; only the day where no more is known');
const bigId = z.string().describe('A whole number, as text');

const namesSchema = z.object({
  hardware: z.string(),
  framework: z.string(),
  model: z.string().describe("The model's key, such as dsr1"),
  precision: z.string(),
  spec_method: z.string(),
  disagg: z.boolean(),
});

/** Fields that are not listed, such as `prefill_pp`, are there only for a deployment that has them. */
const configSchema = namesSchema.extend({
  is_multinode: z.boolean(),
  prefill_tp: z.number(),
  prefill_ep: z.number(),
  prefill_dp_attention: z.boolean(),
  prefill_num_workers: z.number(),
  decode_tp: z.number(),
  decode_ep: z.number(),
  decode_dp_attention: z.boolean(),
  decode_num_workers: z.number(),
  num_prefill_gpu: z.number(),
  num_decode_gpu: z.number().describe('Add the two for two pools. One pool is repeated in both'),
});

const lengths = { isl: z.number().nullable(), osl: z.number().nullable() };
const benchmark_type = z.enum(['single_turn', 'agentic_traces']);

const measuredBySchema = z.object({
  method: z.string(),
  machine: text,
  flags: z.array(z.object({ code: z.string(), message: z.string() })),
});

export const benchmarkRowSchema = configSchema.extend({
  id: bigId.describe('For server-log'),
  benchmark_type,
  offload_mode: z.enum(['on', 'off']),
  ...lengths,
  conc: z.number(),
  image: text.optional().describe('Not in a history'),
  metrics: z.record(z.string(), z.number()).describe('Times in seconds, and throughput in tok/s over all GPUs'),
  workers: z.unknown().describe("Each worker's measured power, or null"),
  date: day,
  run_url: text,
  pitwall: measuredBySchema.optional().describe("Only where InferenceX's harness did not measure it"),
});

export const evalRowSchema = configSchema.extend({
  id: bigId,
  config_id: z.number(),
  task: z.string(),
  date: day,
  conc: z.number().nullable(),
  metrics: z.record(z.string(), z.number()).describe('Scores from 0 to 1'),
  timestamp: time,
  run_url: text,
});

export const availableSchema = namesSchema.extend({ ...lengths, benchmark_type, date: day });

export const reliabilityRowSchema = z.object({
  hardware: z.string(),
  date: day,
  n_success: z.number(),
  total: z.number(),
});

export const workflowInfoSchema = z.object({
  runs: z.array(
    z.object({
      github_run_id: bigId,
      name: z.string(),
      conclusion: text,
      run_attempt: z.number(),
      html_url: text,
      created_at: time,
      date: day,
    }),
  ),
  changelogs: z.array(
    z.object({
      workflow_run_id: bigId,
      date: day,
      base_ref: z.string(),
      head_ref: z.string(),
      config_keys: z.array(z.string()),
      description: z.string(),
      pr_link: text,
      append_only: z.boolean().optional(),
    }),
  ),
  configs: z.array(namesSchema.extend(lengths)),
  runConfigs: z.array(
    namesSchema.extend({ github_run_id: bigId, run_started_at: time, html_url: text, head_sha: text }),
  ),
});

export const submissionsSchema = z.object({
  summary: z.array(
    configSchema
      .omit({ prefill_dp_attention: true, prefill_num_workers: true })
      .omit({ decode_dp_attention: true, decode_num_workers: true })
      .extend({
        date: day,
        total_datapoints: z.number(),
        distinct_sequences: z.number(),
        distinct_concurrencies: z.number(),
        max_concurrency: z.number(),
        image: text,
      }),
  ),
  volume: z.array(z.object({ date: day, hardware: z.string(), datapoints: z.number() })),
});

const runInfoSchema = z.object({
  id: z.number(),
  name: z.string(),
  branch: text,
  sha: text,
  createdAt: time.nullable(),
  url: text,
  conclusion: text,
  status: text,
});

const unofficialInfoSchema = runInfoSchema.extend({ isNonMainBranch: z.boolean() });

export const unofficialRunSchema = z.object({
  runInfo: unofficialInfoSchema.optional().describe('Where one run was asked for'),
  runInfos: z.array(unofficialInfoSchema),
  benchmarks: z.array(benchmarkRowSchema),
  evaluations: z.array(evalRowSchema),
});

const sampleSchema = z
  .object({ timestamp: z.string(), index: z.number() })
  .catchall(z.union([z.number(), z.string()]))
  .describe(
    'With those of power (W), temperature, memTemp (°C), smClock, memClock (MHz), gpuUtil, memUtil (%) that were read',
  );

export const gpuMetricsSchema = z.object({
  runInfo: runInfoSchema,
  artifacts: z.array(z.object({ name: z.string(), data: z.array(sampleSchema) })),
});

export type RowNames = z.infer<typeof namesSchema>;
export type RowConfig = z.infer<typeof configSchema>;
export type BenchmarkRow = z.infer<typeof benchmarkRowSchema>;
export type EvalRow = z.infer<typeof evalRowSchema>;
export type Available = z.infer<typeof availableSchema>;
export type ReliabilityRow = z.infer<typeof reliabilityRowSchema>;
export type WorkflowInfo = z.infer<typeof workflowInfoSchema>;
export type Submissions = z.infer<typeof submissionsSchema>;
export type RunInfo = z.infer<typeof runInfoSchema>;
export type UnofficialRun = z.infer<typeof unofficialRunSchema>;
export type GpuMetrics = z.infer<typeof gpuMetricsSchema>;
