import type { Command } from 'commander';
import { RACE_DEFAULTS } from '../../core/defaults.ts';
import { toNumber, toTokens } from '../../core/numbers.ts';
import { checkOn } from '../on/refusals.ts';
import { type JobOptions, jobOptions, laneOptions, listOf } from '../options/job.ts';
import { runJobCommand } from '../run/job.ts';

interface Options extends JobOptions {
  prompt?: string;
  isl?: number[];
  maxTokens?: number;
  repeat?: number;
  warmup?: number;
}

export function define(command: Command): void {
  laneOptions(command)
    .option('--prompt <text>', 'the prompt (default: one that asks for a long answer)')
    .option('--isl <tokens,…>', 'instead, generated prompts of these lengths', listOf(toTokens))
    .option('--max-tokens <n>', `tokens to generate (default: ${RACE_DEFAULTS.max_tokens})`, toTokens)
    .option('--repeat <n>', `measured requests (default: ${RACE_DEFAULTS.repeat})`, toNumber)
    .option('--warmup <n>', `unmeasured requests before them (default: ${RACE_DEFAULTS.warmup})`, toNumber);
  jobOptions(command, RACE_DEFAULTS.temperature).action((options: Options) => {
    checkOn(options);
    const { prompt, isl, maxTokens, repeat, warmup } = options;
    return runJobCommand(options, { kind: 'race', prompt, isl, max_tokens: maxTokens, repeat, warmup });
  });
}
