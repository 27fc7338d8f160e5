import type { Command } from 'commander';
import { PitwallError } from '../../core/errors.ts';
import { IMAGE_DEFAULTS } from '../../core/image/defaults.ts';
import { type Graph, holdsSecret, maskWorkflow } from '../../core/image/workflow.ts';
import { toNumber, toSeconds } from '../../core/numbers.ts';
import { type Lane, parseSpec, type Spec } from '../../core/spec.ts';
import { listEngines } from '../../services/engines.ts';
import { readExtras } from '../../services/lanes/extras.ts';
import { findImageLanes } from '../../services/lanes/image-lanes.ts';
import { engineAddress, pairLanes } from '../../services/lanes/lanes.ts';
import { readWorkflow } from '../../services/lanes/workflow-file.ts';
import { checkOn } from '../on/refusals.ts';
import { checkpointsOf, type ImageOptions, imageFields, imageFlag, toSeed, toSize } from '../options/image.ts';
import { collect, keysFor, runOptions } from '../options/job.ts';
import { beforeRun } from '../run/conclude.ts';
import { runHere } from '../run/here.ts';

type SpecFor = (lanes: Lane[]) => Spec;

/** Stands for a server that is not known yet, so that wrong usage is reported before any is looked for. */
const ANYWHERE = 'http://localhost';

async function throughHub(options: ImageOptions, workflow: Graph | null, specFor: SpecFor): Promise<void> {
  specFor([{ engine: ANYWHERE, model: 'any' }]);
  const [{ runOn }, { imageField }] = await Promise.all([import('../on/run.ts'), import('../on/timed-lanes.ts')]);
  const checkpoints = checkpointsOf(options, workflow);
  return runOn(options, {
    field: (machines) => imageField(options.on ?? [], checkpoints, machines, workflow !== null),
    specFor,
  });
}

async function fromHere(options: ImageOptions, workflow: Graph | null, specFor: SpecFor): Promise<void> {
  const { url = [], apiKey, header, ca, json = false } = options;
  const checkpoints = checkpointsOf(options, workflow);
  if (checkpoints.length === 0) {
    throw new PitwallError('usage', '--checkpoint is needed, or --workflow. `pitwall engines` lists what ComfyUI has.');
  }
  const addresses = url.map(engineAddress);
  const keys = keysFor(addresses, apiKey);
  const isSecret = workflow !== null && holdsSecret(workflow);
  const needsAddress = header ? '--header' : ca ? '--ca' : isSecret ? 'A workflow that holds a key' : null;
  if (needsAddress && addresses.length === 0) {
    throw new PitwallError('usage', `${needsAddress} goes with a server's address. Name one with --url.`);
  }
  const added = await readExtras({ headers: header, ca, extraBody: isSecret ? workflow : undefined });
  const extras = Object.fromEntries(addresses.map((address) => [address, added.extras]));

  let spec = specFor(pairLanes(checkpoints, addresses.length > 0 ? addresses : [ANYWHERE], 'checkpoint'));
  if (addresses.length === 0) {
    spec = await beforeRun(json, async () => specFor(findImageLanes(checkpoints, await listEngines([], {}))));
  }
  await runHere(spec, options, { keys, extras });
}

async function run(options: ImageOptions): Promise<void> {
  checkOn({ ...options, seed: undefined });
  const workflow = options.workflow === undefined ? null : await readWorkflow(options.workflow);
  // A hub stores what it is sent, so the spec refuses a workflow whose secret is not masked.
  const stored = workflow && !options.on && holdsSecret(workflow) ? maskWorkflow(workflow) : workflow;
  const fields = { ...imageFields(options, workflow), workflow: stored };
  const specFor: SpecFor = (lanes) => parseSpec({ ...fields, lanes }, imageFlag);
  return (options.on ? throughHub : fromHere)(options, workflow, specFor);
}

export function define(command: Command): void {
  const { steps, width, height, sampler, scheduler, cfg, seed, count, repeat, warmup, timeout_s } = IMAGE_DEFAULTS;
  command
    .option('--checkpoint <name>', 'a checkpoint, as ComfyUI lists it; repeat for more lanes', collect)
    .option('--url <address>', "ComfyUI's base address; repeat for more lanes (default: one on this machine)", collect)
    .option('--on <all|name,…>', "instead, machines of the hub's fleet, each as NAME[@ENGINE][=CHECKPOINT]", collect)
    .option('--prompt <text>', 'what to draw (default: a racing car in the pit lane)')
    .option('--negative-prompt <text>', 'what to leave out')
    .option('--steps <n>', `sampling steps (default: ${steps})`, toNumber)
    .option('--size <WxH>', `in pixels, multiples of 8 (default: ${width}x${height})`, toSize)
    .option('--sampler <name>', `such as euler, or "DPM++ 2M Karras" (default: ${sampler})`)
    .option(
      '--scheduler <name>',
      `such as simple (default: ${scheduler}; with --sampler, the one that it names, or normal)`,
    )
    .option('--cfg <scale>', `guidance (default: ${cfg})`, toNumber)
    .option(
      '--seed <n|random>',
      `the first image's; each next one adds 1 (default: ${seed}, or the workflow's)`,
      toSeed,
    )
    .option('--workflow <file>', "your own graph, saved with ComfyUI's Export (API)")
    .option('--count <n>', `images in one repeat (default: ${count})`, toNumber)
    .option('--repeat <n>', `measured repeats (default: ${repeat})`, toNumber)
    .option('--warmup <n>', `unmeasured images before them (default: ${warmup})`, toNumber)
    .option('--timeout <seconds>', `longest that one image may take (default: ${timeout_s})`, toSeconds)
    .option('--api-key <key>', 'for --url, once or once for each (default: OPENAI_API_KEY)', collect)
    .option('--header <name: value>', 'for --url; repeat for more. Its value is not stored', collect)
    .option('--ca <file>', 'a certificate to trust, for an HTTPS --url')
    .option('--hardware <name>', 'what ComfyUI runs on, where Pitwall cannot tell')
    .option('--gpus <n>', 'how many GPUs it uses', toNumber);
  runOptions(command).action(run);
}
