// An examination as it travels. The hub judges it, so that its checks and its registry apply to every machine.
import { z } from 'zod';
import { engineInfoSchema } from '../../core/catalog.ts';
import { method } from '../../core/fleet/method.ts';
import { machineSchema, problemSchema } from '../../core/machine.ts';
import type { Examination } from './examine.ts';

const text = z.string().nullable();
const figure = z.number().nullable();
const names = z.array(z.string());

const ollamaSchema = z.object({
  launcher: z.union([
    z.object({ kind: z.literal('systemd'), unit: z.string(), isUser: z.boolean() }),
    z.object({ kind: z.enum(['agent', 'container', 'shell', 'macos', 'windows']) }),
  ]),
  variables: z.record(z.string(), z.string()).nullable(),
  slots: z.array(z.number()),
  libraries: names.nullable(),
});

const llamaSchema = z.object({
  backends: names.nullable(),
  holdsGpu: z.boolean().nullable(),
  gpuLayers: figure,
  layers: figure,
  noDevice: z.boolean(),
  cpuTensors: text,
});

const observedSchema = engineInfoSchema.extend({
  isHere: z.boolean(),
  loaded: z.array(z.object({ name: z.string(), family: text, gpuShare: figure })).optional(),
  refusal: text.optional(),
  ollama: ollamaSchema.optional(),
  llama: llamaSchema.nullish(),
  cpuOffloadGb: z.number().optional(),
  builtin: z.union([z.object({ build: z.string(), devices: names }), z.object({ failure: z.string() })]).nullish(),
});

const examinationSchema: z.ZodType<Examination> = z.object({
  machine: machineSchema,
  engines: z.array(engineInfoSchema).max(100),
  problems: z.array(problemSchema).max(1000),
  observed: z.array(observedSchema).max(100),
});

export const EXAMINE = method({
  name: 'examine',
  params: z.object({ is_host_busy: z.boolean().describe('An agent on its hardware is running a job') }),
  reply: examinationSchema,
});
