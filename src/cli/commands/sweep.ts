import { type Command, InvalidArgumentError, Option } from 'commander';
import { SWEEP_DEFAULTS } from '../../core/defaults.ts';
import { type JobOptions, jobOptions, laneOptions, listOf, toNumber, toTokens } from '../options.ts';
import { runJobCommand } from '../run-job.ts';

interface Lengths {
  isl?: number;
  osl?: number;
}

interface Options extends JobOptions, Lengths {
  seq?: Lengths;
  concurrency?: number[];
  requests?: number;
  warmup?: number;
  repeat?: number;
}

function toLengths(value: string): Lengths {
  const [, isl, osl] = value.match(/^(\d+k)(\d+k)$/i) ?? [];
  if (!isl || !osl) throw new InvalidArgumentError('Write it like 1k1k or 8k1k, or use --isl and --osl.');
  return { isl: toTokens(isl), osl: toTokens(osl) };
}

export function define(command: Command): void {
  laneOptions(command)
    .addOption(
      new Option('--seq <lengths>', 'input and output lengths, such as 1k1k')
        .argParser(toLengths)
        .conflicts(['isl', 'osl']),
    )
    .option('--isl <tokens>', `input length (default: ${SWEEP_DEFAULTS.isl})`, toTokens)
    .option('--osl <tokens>', `output length (default: ${SWEEP_DEFAULTS.osl})`, toTokens)
    .option(
      '--concurrency <n,…>',
      `requests in flight at each point (default: ${SWEEP_DEFAULTS.concurrency})`,
      listOf(toNumber),
    )
    .option('--requests <n>', 'measured requests per point (default: 4 per stream, at least 8)', toNumber)
    .option('--warmup <n>', 'unmeasured requests per point (default: 1 per stream)', toNumber)
    .option('--repeat <n>', 'times to measure each point (default: 1)', toNumber);
  jobOptions(command, SWEEP_DEFAULTS.temperature).action((options: Options) => {
    const { concurrency, requests, warmup, repeat } = options;
    const { isl, osl } = options.seq ?? options;
    return runJobCommand(options, { kind: 'sweep', isl, osl, concurrency, requests, warmup, repeat });
  });
}
