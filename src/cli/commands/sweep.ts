import { type Command, Option } from 'commander';
import { SEARCH_RANGE, SWEEP_DEFAULTS } from '../../core/defaults.ts';
import { PitwallError } from '../../core/errors.ts';
import { toNumber, toSeconds, toTokens } from '../../core/numbers.ts';
import { lengthsOf } from '../../core/registry/registry.ts';
import { homePath } from '../../machine/home.ts';
import { describeDataset } from '../../measure/workload/dataset.ts';
import { hasStore } from '../../store/open.ts';
import { loadRegistry, shippedRegistry } from '../../store/registry.ts';
import { checkOn } from '../on/refusals.ts';
import { collect, type JobOptions, jobOptions, laneOptions, listOf } from '../options/job.ts';
import { runJobCommand } from '../run/job.ts';
import { note } from '../terminal.ts';
import { withStoreBriefly } from '../with-store.ts';

interface Lengths {
  isl?: number;
  osl?: number;
}

interface Options extends JobOptions, Lengths {
  seq?: string;
  dataset?: string;
  sharedPrefix?: number;
  method?: string;
  concurrency?: number[];
  rate?: number[];
  arrival?: string;
  duration?: number;
  ramp?: number;
  workers?: number;
  slo?: string[];
  findMax?: boolean;
  plan?: string;
  fresh?: boolean;
  dryRun?: boolean;
  slurm?: boolean;
  detach?: boolean;
  requests?: number;
  warmup?: number;
  repeat?: number;
}

async function lengthsNamed(name: string): Promise<Lengths> {
  return (
    lengthsOf(name) ??
    ((await hasStore(homePath())) ? await withStoreBriefly(loadRegistry) : shippedRegistry()).lengthsNamed(name)
  );
}

function workloadOptions(command: Command): Command {
  return command
    .optionsGroup('Workload:')
    .addOption(
      new Option('--seq <lengths>', 'input and output lengths, such as 1k1k, or a sequence of the registry').conflicts([
        'isl',
        'osl',
        'dataset',
      ]),
    )
    .option('--isl <tokens>', `input length (default: ${SWEEP_DEFAULTS.isl})`, toTokens)
    .option('--osl <tokens>', `output length (default: ${SWEEP_DEFAULTS.osl}, or a dataset's own)`, toTokens)
    .option('--dataset <file>', 'your own prompts: JSONL, ShareGPT, or one to a line')
    .option('--shared-prefix <tokens>', "open every prompt alike, to use the engine's cache", toTokens)
    .option('--method <name>', 'pitwall, or inferencex to compare with its published results (default: pitwall)');
}

function loadOptions(command: Command): Command {
  return command
    .optionsGroup('Load:')
    .option(
      '--concurrency <n,…>',
      `requests in flight at each point; beside --rate, a cap (default: ${SWEEP_DEFAULTS.concurrency})`,
      listOf(toNumber),
    )
    .option('--rate <r,…>', 'instead, requests a second at each point', listOf(toNumber))
    .option('--arrival <kind>', 'poisson or constant, at a rate (default: poisson)')
    .option(
      '--requests <n>',
      'measured requests per point (default: 4 per stream, or 10 s of a rate; at least 8)',
      toNumber,
    )
    .option('--duration <seconds>', 'instead, how long each point keeps sending', toSeconds)
    .option('--warmup <n>', 'unmeasured requests per point (default: 1 per stream)', toNumber)
    .option('--repeat <n>', 'times to measure each point, for intervals across them (default: 1)', toNumber)
    .option('--ramp <seconds>', "how long a point's streams take to start (default: up to 2 ms each)", toSeconds)
    .option('--workers <n>', 'timing threads (default: 1 for 256 streams, up to the cores)', toNumber)
    .option('--slo <limits>', "report goodput against limits such as 'p99_ttft_ms<=500,median_intvty>=30'", collect)
    .option('--find-max', `search for the most users that meet --slo, up to --concurrency or else ${SEARCH_RANGE.to}`);
}

function planOptions(command: Command): Command {
  return command
    .optionsGroup('Plans:')
    .option('--plan <file>', 'run a YAML matrix of sweeps, or resume it; its keys are these options')
    .option('--fresh', "start the plan's run anew")
    .option('--dry-run', 'list what the plan would run')
    .option('--slurm', 'submit the plan as an array job, and follow it; see `pitwall slurm`')
    .option('--detach', 'with --slurm, return once it is submitted');
}

const BESIDE_A_PLAN = ['plan', 'fresh', 'dryRun', 'label', 'json', 'telemetry', 'telemetryInterval'];
const BESIDE_SLURM = [...BESIDE_A_PLAN, 'slurm', 'detach', 'hub', 'pin'];

async function plan(file: string, options: Options, command: Command): Promise<void> {
  const other = command.options.find(
    (one) =>
      one.attributeName() in options && !(options.slurm ? BESIDE_SLURM : BESIDE_A_PLAN).includes(one.attributeName()),
  );
  if (other) throw new PitwallError('usage', `${other.long} cannot be used with --plan. Put it in the plan's file.`);
  if (options.slurm) return (await import('../run/slurm.ts')).runSlurmCommand(file, options);
  await (await import('../run/plan.ts')).runPlanCommand(file, options);
}

async function sweep(options: Options, command: Command): Promise<void> {
  if (!options.slurm) checkOn(options);
  if (options.detach && !options.slurm)
    throw new PitwallError('usage', '--detach goes with --slurm. Add that, or leave it out.');
  if (options.plan !== undefined) return plan(options.plan, options, command);
  const stray = (options.slurm && '--slurm') || (options.fresh && '--fresh') || (options.dryRun && '--dry-run');
  if (stray) throw new PitwallError('usage', `${stray} goes with --plan. Name one, or leave it out.`);
  const { method, concurrency, rate, arrival, requests, warmup, repeat, workers } = options;
  if (arrival && !rate)
    throw new PitwallError('usage', '--arrival says how a --rate is spaced. Give one, or leave it out.');
  const { isl, osl } = options.seq === undefined ? options : await lengthsNamed(options.seq);
  await runJobCommand(options, {
    ...{ kind: 'sweep', method, isl, osl, concurrency, rate, arrival, requests, warmup, repeat, workers },
    dataset: options.dataset === undefined ? undefined : await describeDataset(options.dataset, note),
    shared_prefix: options.sharedPrefix,
    duration_s: options.duration,
    ramp_s: options.ramp,
    slo: options.slo?.join(','),
    find_max: options.findMax,
  });
}

export function define(command: Command): void {
  planOptions(loadOptions(workloadOptions(laneOptions(command)))).optionsGroup('Engine and run:');
  jobOptions(command, SWEEP_DEFAULTS.temperature).action(sweep);
}
