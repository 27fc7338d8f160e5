// Adds to a single-stream result the facts that its share of the ceiling is worked out from, in core/registry/ceiling.ts.
import type { Anatomy } from '../../core/fit/anatomy.ts';
import { bytesOf, workOf } from '../../core/fit/speed-work.ts';
import { hasFlag } from '../../core/flags.ts';
import type { Gpu, Machine } from '../../core/machine.ts';
import type { CeilingFacts } from '../../core/registry/ceiling.ts';
import { fold } from '../../core/registry/registry.ts';
import type { RawResult } from '../../core/result.ts';
import { sum } from '../../core/stats.ts';
import type { Session } from '../../engines/engine.ts';
import { sharedBandwidth, systemBandwidth } from '../../machine/bandwidth/bandwidth.ts';
import { findEngineProcess } from '../../machine/engine-process.ts';
import { hostOf, THIS_HOST } from '../../machine/hosts.ts';
import type { TextJob } from '../job.ts';
import { candidateGpus, type Placement } from '../placement.ts';
import { type Point, pointsOf } from '../points.ts';
import { type Launch, launchOf } from './launch.ts';
import { anatomyOfSession } from './model.ts';

type Reader = Pick<CeilingFacts, 'bandwidth' | 'variant'>;

const UNKNOWN: Reader = { bandwidth: null, variant: null };

const isOneStream = ({ concurrency, rate }: Pick<Point, 'concurrency' | 'rate'>): boolean =>
  concurrency === 1 && rate === null;

/** Lanes on other machines are being timed meanwhile, on these same cores, unless another agent has them. */
async function isAlone({ spec, part }: TextJob): Promise<boolean> {
  const lanes = spec.lanes.filter((_, lane) => !part || part.lanes.includes(lane));
  return (await Promise.all(lanes.map(({ engine }) => hostOf(engine)))).every((host) => host === THIS_HOST);
}

/** Those that may have done the work. */
function gpusOf(machine: Machine, { hardware_raw }: Placement): Gpu[] {
  const gpus = machine.gpus ?? [];
  if (hardware_raw === null || gpus.length === 1) return candidateGpus(machine).map((index) => gpus[index] as Gpu);
  return gpus.filter(({ name, hardware }) => hardware === hardware_raw || fold(hardware_raw).includes(fold(name)));
}

async function cpuReader(job: TextJob): Promise<Reader> {
  const { machine, signal } = job;
  const found = await systemBandwidth(machine, await isAlone(job), signal);
  const variant = { cores: machine.cores, memory_bytes: machine.memory_bytes };
  return { bandwidth: found && { gb_s: found.gb_s, source: found.source }, variant };
}

/** Null where no one bandwidth holds: on a MIG instance, or with a model that the GPUs cannot hold. */
async function gpuReader(job: TextJob, placement: Placement, model: Anatomy): Promise<Reader | null> {
  const { machine, spec, signal } = job;
  const gpus = gpusOf(machine, placement);
  const [gpu] = gpus;
  if (gpu === undefined) return UNKNOWN;
  const memory = sum(gpus.map(({ memory_bytes }) => memory_bytes ?? Infinity));
  const held = sum(model.tensors.map(({ role, bytes }) => (role === 'input' || role === 'idle' ? 0 : bytes)));
  if (held > memory || gpus.some(({ mig }) => mig.length > 0)) return null;
  const isMixed = gpus.some(({ name, bandwidth_gb_s }) => name !== gpu.name || bandwidth_gb_s !== gpu.bandwidth_gb_s);
  if (isMixed) return UNKNOWN;

  const { cores, memory_bytes, bandwidth_gb_s } = gpu;
  const variant = { hardware: spec.hardware === null ? gpu.hardware : null, cores, memory_bytes };
  const isSet = machine.overridden.includes(`gpus.${machine.gpus?.indexOf(gpu)}.bandwidth_gb_s`);
  if (bandwidth_gb_s !== null) return { bandwidth: isSet ? { gb_s: bandwidth_gb_s, source: 'user' } : null, variant };
  const shared = await sharedBandwidth(machine, gpu, await isAlone(job), signal);
  return { bandwidth: shared && { gb_s: shared.gb_s, source: shared.source }, variant };
}

interface Basis {
  model: Anatomy;
  launch: Launch;
  reader: Reader;
}

async function basisOf(job: TextJob, session: Session, placement: Placement): Promise<Basis | null> {
  const { facts, wire } = session;
  const { spec, signal } = job;
  if (!pointsOf(spec).some(isOneStream) || (placement.hardware_raw ?? spec.hardware) === null) return null;
  if ((facts.specMethod ?? 'none') !== 'none' || facts.disagg || hasFlag(facts, 'partial_offload')) return null;
  const isHere = placement.machine_id !== null;
  const onCpu = placement.gpus === 0;
  const model = await anatomyOfSession(session, isHere, signal);
  if (!model?.structure) return null;
  const address = isHere && facts.kind === 'openai' ? wire?.route.endpoint.address : undefined;
  const server = address === undefined ? null : await findEngineProcess(address, facts.framework);
  const launch = launchOf(server?.commandLine ?? '', model, onCpu);
  if (launch === null) return null;
  const reader = !isHere ? UNKNOWN : onCpu ? await cpuReader(job) : await gpuReader(job, placement, model);
  return reader && { model, launch, reader };
}

function withFacts(result: RawResult, { model, launch, reader }: Basis, placement: Placement): RawResult {
  const { completed = 0, total_input_tokens: input, total_output_tokens: output } = result.metrics;
  if (result.status !== 'ok' || !isOneStream(result) || input === undefined || output === undefined) return result;
  const depth = Math.round((input + output / 2) / completed);
  const work = workOf(model, depth, { kv_type: launch.kv_type, latent_value_cache: false });
  const parallel = launch.parallel === 'all' ? result.gpus : launch.parallel;
  if (work === null || parallel === null) return result;
  const onCpu = result.gpus === 0 || result.engine?.backend === 'cpu';
  // That the CPU did the work may have been only an inference, which declaring other hardware overturns.
  const isOverturned = placement.gpus === 0 && !onCpu;
  const ceiling: CeilingFacts = {
    on: onCpu ? 'cpu' : 'gpu',
    ...(isOverturned ? UNKNOWN : reader),
    parallel: parallel || 1,
    depth,
    work,
  };
  return {
    ...result,
    metrics: { ...result.metrics, bytes_per_token: bytesOf(work) },
    details: { ...result.details, ceiling },
  };
}

/** Called with the model loaded and nothing being measured. A result does without its ceiling sooner than fail for it. */
export async function openCeiling(
  job: TextJob,
  session: Session,
  placement: Placement,
): Promise<(result: RawResult) => RawResult> {
  const basis = await basisOf(job, session, placement).catch(() => null);
  return (result) => (basis ? withFacts(result, basis, placement) : result);
}
