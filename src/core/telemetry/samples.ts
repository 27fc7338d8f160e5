// What a machine's sensors read. Whatever cannot be read is null.
import { z } from 'zod';

const figure = z.number().nullable();
const throttled = z
  .array(z.enum(['power', 'thermal', 'hardware', 'quota']))
  .nullable()
  .describe("What is holding it back, where `quota` is a container's limit on CPU time; empty when nothing is");

const gpuSampleSchema = z.object({
  util_pct: figure,
  memory_bytes: figure.describe('In use. On unified memory, only where the driver counts its own share'),
  power_w: figure,
  temp_c: figure,
  throttled,
});

export const sampleSchema = z.object({
  at: z.number().describe("Milliseconds since 1970, on the machine's clock"),
  cpu_pct: figure.describe('Of all the cores that Pitwall may use, since the sample before'),
  ram_bytes: figure.describe('In use, without the cache that the system would give back'),
  package_w: figure.describe("The processor packages' power, which holds that of a GPU on the same chip"),
  cpu_temp_c: figure,
  cpu_throttled: throttled,
  gpus: z.array(gpuSampleSchema).describe("In the order of the machine's"),
});

export const machineTelemetrySchema = z.object({
  machine_id: z.string(),
  interval_ms: z.number().nullable().describe('Null when telemetry is off'),
  keep: z.number().describe('How many samples are kept'),
  samples: z.array(sampleSchema).describe('Oldest first'),
});

/** `GET /api/telemetry`, and the first message of `GET /api/telemetry/live`. */
export const recentTelemetrySchema = z.object({
  machines: z.array(machineTelemetrySchema).describe('Those that are connected'),
});

export type GpuSample = z.infer<typeof gpuSampleSchema>;
export type Sample = z.infer<typeof sampleSchema>;
export type Throttle = NonNullable<GpuSample['throttled']>[number];
export type RecentTelemetry = z.infer<typeof recentTelemetrySchema>;
export type MachineTelemetry = z.infer<typeof machineTelemetrySchema>;
export type TelemetryMessage =
  | ({ type: 'snapshot' } & RecentTelemetry)
  | { type: 'sample'; machine_id: string; sample: Sample }
  | { type: 'joined'; machine: MachineTelemetry }
  | { type: 'left'; machine_id: string };
