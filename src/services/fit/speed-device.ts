// What would read a model on a target, and how fast.
import type { Speed } from '../../core/fit/report.ts';
import type { Device } from '../../core/fit/speed-pace.ts';
import { formatCount } from '../../core/format.ts';
import type { Machine } from '../../core/machine.ts';
import { bandwidthRangeOf } from '../../core/registry/ceiling.ts';
import type { Entry } from '../../core/registry/entries.ts';
import type { Registry } from '../../core/registry/registry.ts';
import { sum } from '../../core/stats.ts';
import { type Bandwidth, goesBySystemMemory } from '../../machine/bandwidth/bandwidth.ts';
import type { SpeedQuestion } from './speed.ts';
import { howToSet } from './speed-system.ts';

export interface Reading {
  device: Device;
  /** Under the device's own figure where its variant is unknown. */
  least_gb_s: number;
  source: Speed['bandwidth_source'];
  notes: string[];
}

interface DeviceQuestion extends SpeedQuestion {
  /** The bandwidth of the machine's system memory, or why it is not known. */
  system(): Promise<Bandwidth | string>;
}

const BUSY = 'Memory was probed while the machine was busy, so this may be low. It is probed again on a later run.';

/** Engines use a thread for each physical core. Counts this small are seldom hyperthreads. */
function physicalCores({ arch, cores }: Machine): number {
  return /^(arm|aarch)/.test(arch) ? cores : Math.max(Math.min(cores, 4), cores / 2);
}

function kindOf({ target }: SpeedQuestion, entry: Entry<'gpu'> | undefined): Exclude<Device['kind'], 'cpu'> {
  if (target.memory === 'unified') return target.vendor === 'apple' ? 'apple' : 'unified';
  if (/^hbm/i.test(entry?.specs?.memory_type ?? '')) return 'hbm';
  return target.vendor === 'nvidia' ? 'nvidia' : 'card';
}

function ofSystem(device: Device, { gb_s, source, quiet }: Bandwidth): Reading {
  return { device, least_gb_s: gb_s, source, notes: quiet ? [] : [BUSY] };
}

async function cpuReading({ machine, system }: DeviceQuestion): Promise<Reading | string> {
  if (!machine?.cores) return 'its CPU is not known.';
  const found = await system();
  if (typeof found === 'string') return found;
  return ofSystem({ kind: 'cpu', gb_s: found.gb_s, cores: physicalCores(machine) }, found);
}

async function unlistedReading(question: DeviceQuestion, device: Device): Promise<Reading | string> {
  const { machine, target, system } = question;
  if (machine === null || target.machine_id === null) {
    return target.hardware === null
      ? 'a size of memory says nothing of its bandwidth. Name the GPU with --hardware.'
      : `the registry has no bandwidth for it. Add one with \`pitwall add gpu ${target.hardware} --bandwidth GB/S\`.`;
  }
  const gpu = machine.gpus?.find(({ unified, vendor }) => unified && vendor === target.vendor);
  const found = target.memory === 'unified' && gpu && goesBySystemMemory(machine, gpu) ? await system() : null;
  if (found && typeof found !== 'string') return ofSystem({ ...device, gb_s: found.gb_s }, found);
  return `the GPU's bandwidth is not known. Give it with ${howToSet(question, '--gpu-bandwidth')}.`;
}

/** Or why there is none, as the rest of a sentence. */
export async function readingFor(question: DeviceQuestion, registry: Registry): Promise<Reading | string> {
  const { anatomy, machine, target } = question;
  if (target.memory === 'system') return cpuReading(question);
  const entry = registry.entries.gpu.get(target.hardware ?? '');
  const kind = kindOf(question, entry);
  const { pools } = target;
  // The registry's figure is that of the first GPU, and of a whole one.
  const listed = pools.every(({ bandwidth_gb_s }) => bandwidth_gb_s === null) && !target.is_slice;
  const ranges = pools.map(({ bandwidth_gb_s: own, memory_bytes }) =>
    own === null ? (listed ? bandwidthRangeOf(entry, { memory_bytes }) : null) : [own, own],
  );
  if (ranges.includes(null)) return unlistedReading(question, { kind, gb_s: 0 });

  // Tensor parallelism deals out whole heads. Any other count of GPUs is split by layers.
  const divides = anatomy.structure?.layers.every(({ heads }) => heads % pools.length === 0) ?? true;
  const exchanges = pools.length > 1 && anatomy.format === 'safetensors' && divides && !question.isSplit;
  const [least, most] = [0, 1].map((end) => {
    const each = ranges.map((range) => range?.[end] as number);
    // Equal shards wait for the slowest GPU. Layers are dealt out by memory, and read by one GPU after another.
    if (exchanges) return pools.length * Math.min(...each);
    const seconds = sum(pools.map(({ memory_bytes }, index) => memory_bytes / (each[index] as number)));
    return Number((sum(pools.map(({ memory_bytes }) => memory_bytes)) / seconds).toFixed(1));
  }) as [number, number];

  const notes = [];
  if (least < most) {
    notes.push(`${target.name} comes with ${formatCount(least)} to ${formatCount(most)} GB/s; the range covers both.`);
  }
  if (exchanges) notes.push('The speed is with tensor parallelism, where all the GPUs read at once.');
  else if (pools.length > 1) notes.push('Split by layers, one GPU reads at a time: more GPUs add room, and no speed.');
  const isSet = machine?.gpus?.some(
    ({ bandwidth_gb_s, hardware }, index) =>
      hardware === target.hardware &&
      bandwidth_gb_s !== null &&
      machine.overridden.includes(`gpus.${index}.bandwidth_gb_s`),
  );
  const source = isSet && target.machine_id !== null ? 'user' : 'registry';
  return { device: { kind, gb_s: most, exchanges }, least_gb_s: least, source, notes };
}
