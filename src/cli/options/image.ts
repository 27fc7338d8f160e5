// What `pitwall image` is asked to make, as the fields of a spec.
import { PitwallError } from '../../core/errors.ts';
import { IMAGE_LIMITS } from '../../core/image/defaults.ts';
import { samplerOf } from '../../core/image/names.ts';
import { firstSeed, type Graph, modelOf, soleCheckpoint } from '../../core/image/workflow.ts';
import { toNumber } from '../../core/numbers.ts';
import { flagName, type JobOptions } from './job.ts';

export interface ImageOptions extends Omit<JobOptions, 'seed'> {
  checkpoint?: string[];
  workflow?: string;
  prompt?: string;
  negativePrompt?: string;
  steps?: number;
  size?: { width: number; height: number };
  sampler?: string;
  scheduler?: string;
  cfg?: number;
  seed?: number | 'random';
  count?: number;
  repeat?: number;
  warmup?: number;
}

export function toSize(text: string): ImageOptions['size'] {
  const [, width, height = width] = /^\s*(\d+)(?:\s*[x×*]\s*(\d+))?\s*$/i.exec(text) ?? [];
  if (width === undefined)
    throw new PitwallError('usage', '--size must be a width and a height. Write it like 512x768.');
  return { width: Number(width), height: Number(height) };
}

export const toSeed = (text: string): ImageOptions['seed'] =>
  /^(random|-1)$/i.test(text.trim()) ? 'random' : toNumber(text);

const FLAGS: Record<string, string> = { lanes: '--checkpoint', width: "--size's width", height: "--size's height" };

export const imageFlag = (field: string): string => FLAGS[field] ?? flagName(field);

function checkBeside(workflow: Graph, options: ImageOptions): void {
  const { prompt, negativePrompt: negative_prompt, steps, size, sampler, scheduler, cfg } = options;
  const own = { prompt, negative_prompt, steps, size, sampler, scheduler, cfg };
  const [field] = Object.entries(own).find(([, value]) => value !== undefined) ?? [];
  if (field)
    throw new PitwallError('usage', `${flagName(field)} cannot be used with --workflow. Set it in the workflow.`);
  if (options.checkpoint && soleCheckpoint(workflow) === null) {
    throw new PitwallError(
      'usage',
      '--checkpoint replaces the one checkpoint that a workflow loads, and this one loads none or several. Leave it out.',
    );
  }
}

export const checkpointsOf = ({ checkpoint }: ImageOptions, workflow: Graph | null): string[] =>
  checkpoint ?? (workflow ? [modelOf(workflow)] : []);

/** A workflow keeps its own seed unless it is given another. */
function ownSeed(workflow: Graph | null): number | undefined {
  const seed = workflow && firstSeed(workflow);
  return seed !== null && seed >= 0 && Number.isSafeInteger(seed + IMAGE_LIMITS.images) ? seed : undefined;
}

/** All but the lanes and the workflow. */
export function imageFields(options: ImageOptions, workflow: Graph | null): object {
  if (workflow) checkBeside(workflow, options);
  const { prompt, negativePrompt, steps, size, cfg, seed, count, repeat, warmup, timeout, label, hardware, gpus } =
    options;
  const named = options.sampler === undefined ? null : samplerOf(options.sampler);
  return {
    kind: 'image',
    ...{ prompt, negative_prompt: negativePrompt, steps, ...size, cfg },
    sampler: named?.sampler,
    scheduler: options.scheduler?.trim().toLowerCase() ?? named?.scheduler,
    seed: seed === 'random' ? null : (seed ?? ownSeed(workflow)),
    ...{ count, repeat, warmup, timeout_s: timeout, label, hardware, gpus },
    ...(options.startDeadline !== undefined && { start_deadline_s: options.startDeadline }),
  };
}
