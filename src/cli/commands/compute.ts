import type { Command } from 'commander';
import { ALGORITHMS, COMPUTE_DEFAULTS } from '../../core/compute/defaults.ts';
import { toCount, toNumber } from '../../core/numbers.ts';
import { checkOn } from '../on/refusals.ts';
import { collect, runOptions } from '../options/job.ts';
import { type ComputeOptions, runCompute } from '../run/compute.ts';

const toAlgorithm = (text: string): string => text.trim().toLowerCase().replace(/[- ]/g, '_');

/** The word stands for the default. Commander would turn a null into an empty string. */
function or(word: string, parse: (text: string) => number): (text: string) => number | 'default' {
  return (text) => (text.trim().toLowerCase() === word ? 'default' : parse(text));
}

export function define(command: Command): void {
  const { algorithm, repeat, warmup } = COMPUTE_DEFAULTS;
  command
    .option('--algorithm <name>', `how to count: ${ALGORITHMS.join(', ')} (default: ${algorithm})`, toAlgorithm)
    .option(
      '--n <n|auto>',
      'count the primes up to this, such as 1e9 (default: auto, a few seconds of work)',
      or('auto', toCount),
    )
    .option('--threads <n|all>', 'threads that share the work (default: all)', or('all', toNumber))
    .option('--repeat <n>', `measured counts (default: ${repeat})`, toNumber)
    .option('--warmup <n>', `unmeasured counts before them (default: ${warmup})`, toNumber)
    .option('--on <all|name,…>', "race machines of the hub's fleet", collect);
  runOptions(command).action((options: ComputeOptions) => {
    checkOn(options);
    return runCompute(options);
  });
}
