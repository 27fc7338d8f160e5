// `pitwall fit` as a tool. It takes no engine's address, to which a key from the environment would be sent.
import { z } from 'zod';
import { QUANTIZATION_NAMES } from '../../core/fit/quantize.ts';
import { FIT_DEFAULTS, fitQuestionSchema } from '../../core/fit/question.ts';
import { KV_TYPES } from '../../core/fit/report.ts';
import { usageError } from '../../core/spec.ts';
import { tool } from './tool.ts';

const text = (about: string): z.ZodOptional<z.ZodString> => z.string().optional().describe(about);
const figure = (about: string): z.ZodType => z.union([z.number(), z.string()]).optional().describe(about);
const flag = (about: string): z.ZodType => z.boolean().optional().describe(about);
const names = (about: string): z.ZodType =>
  z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe(about);

export const fit = tool({
  name: 'fit',
  title: 'Does a model fit?',
  description:
    "Whether a model fits in the memory of the user's machines, or of any GPU, and how fast it would generate. Each machine " +
    'is labelled good, risk or fail, with what would fit in its place. Give `model` or `size`.',
  isOpenWorld: true,
  input: z.strictObject({
    model: text('An Ollama model such as llama3.3:70b, hf:owner/repo[:quant], a GGUF file or shape:NAME'),
    size: text('In place of a model, its weights with a unit, such as 40GiB'),
    context: figure(`Tokens for each stream, such as 8192 or "8k" (default ${FIT_DEFAULTS.context})`),
    streams: figure('Requests served at once'),
    kv_type: text(`The KV cache's type: ${KV_TYPES.join(', ')}`),
    quantization: text(`Estimate the model in another one: ${QUANTIZATION_NAMES.join(', ')}`),
    machine: names("Only these of the user's machines"),
    hardware: names("In place of the user's machines, GPUs by their keys, such as rtx5090 or h200"),
    memory: text('In place of those, a GPU with this much memory, such as 24GiB'),
    gpus: figure("How many such GPUs; 0 for this machine's CPU"),
    gpu_layers: figure('Keep only so many layers on the GPU'),
    cpu_expert_layers: figure("Keep so many layers' experts in system memory"),
    flash_attention: flag('False for an engine that runs without it'),
    speed: flag("False predicts no speed, and so never probes this machine's memory"),
  }),
  answer(asked, { askFit }): Promise<unknown> {
    const query = Object.fromEntries(
      Object.entries(asked).map(([field, value]) => [field, Array.isArray(value) ? value : String(value)]),
    );
    const parsed = fitQuestionSchema.safeParse(query);
    return parsed.success ? askFit(parsed.data, query) : Promise.reject(usageError(parsed.error));
  },
});
