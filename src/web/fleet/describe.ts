// A machine in words.
import { formatBytes, formatCount, plural } from '../../core/format.ts';
import type { Gpu, Machine, Problem } from '../../core/machine.ts';

/** Each kind of item once, described with how many there are of it. */
function counted<Item>(items: readonly Item[], describe: (item: Item, count: number) => string): string[] {
  const countOf = (item: Item): number => items.filter((other) => describe(other, 1) === describe(item, 1)).length;
  return [...new Set(items.map((item) => describe(item, countOf(item))))];
}

function describeGpu({ name, memory_bytes, unified, usable }: Gpu, count: number): string {
  const cards = count > 1 ? `${count} × ${name}` : name;
  if (!usable) return `${cards}, with no working driver`;
  if (memory_bytes === null) return cards;
  return `${cards}, ${formatBytes(memory_bytes)}${unified ? ' unified' : ''}${count > 1 ? ' each' : ''}`;
}

/** Its GPUs, with like ones counted, then its processor and its memory. */
export function describeMachine({ gpus, cpu, cores, memory_bytes, host }: Machine): string[] {
  const cards = counted(gpus ?? [], describeGpu);
  const isPool = gpus?.some((gpu) => gpu.usable && gpu.unified && gpu.memory_bytes === memory_bytes);
  return [
    ...(cards.length > 0 ? cards : [gpus ? 'No GPU' : 'GPUs unknown']),
    [cpu, plural(cores, 'thread')].filter(Boolean).join(', '),
    ...(isPool ? [] : [`${formatBytes(memory_bytes)} of RAM`]),
    ...(host ? ["Within a container's limits"] : []),
  ];
}

/** `1 error and 2 warnings`. Notes are nothing wrong. */
export function describeHealth(problems: readonly Problem[]): string {
  const counts = (['error', 'warning'] as const).flatMap((kind) => {
    const count = problems.filter(({ severity }) => severity === kind).length;
    return count > 0 ? plural(count, kind) : [];
  });
  return counts.join(' and ') || 'No problems found';
}

/** A fact's name, its value, and the field by which the user can set it. */
export type Row = [name: string, value: string | null, field?: string];

const size = (bytes: number | null): string | null => (bytes === null ? null : formatBytes(bytes));
const speed = (gbS: number | null): string | null => (gbS === null ? null : `${gbS.toLocaleString('en-US')} GB/s`);
const rowIf = (shown: unknown, ...row: Row): Row[] => (shown ? [row] : []);

function describeInstance({ profile, memory_bytes }: Gpu['mig'][number], count: number): string {
  return `${count} × ${profile}${memory_bytes === null ? '' : ` (${formatBytes(memory_bytes)})`}`;
}

export function gpuRows(gpu: Gpu): Row[] {
  const kind = gpu.unified ? 'Unified' : 'Discrete';
  return [
    ['Name', gpu.name, 'name'],
    ['Memory', size(gpu.memory_bytes), 'memory_bytes'],
    ['Kind of memory', gpu.unified === null ? null : kind, 'unified'],
    ...rowIf(gpu.working_set_bytes, 'Most for the GPU', size(gpu.working_set_bytes), 'working_set_bytes'),
    ['Bandwidth', speed(gpu.bandwidth_gb_s), 'bandwidth_gb_s'],
    ...rowIf(gpu.cores, 'Cores', formatCount(gpu.cores), 'cores'),
    ...rowIf(gpu.vendor !== 'apple', 'Compute capability', gpu.compute_capability, 'compute_capability'),
    ...rowIf(gpu.vendor !== 'apple', 'Driver', gpu.usable ? gpu.driver : 'Not working', 'driver'),
    ...rowIf(gpu.mig.length > 0, 'MIG', counted(gpu.mig, describeInstance).join(', ')),
    ...rowIf(gpu.hidden, 'Hidden', 'From engines that Pitwall starts, by CUDA_VISIBLE_DEVICES'),
    ['Registry entry', gpu.hardware ?? 'None', 'hardware'],
  ];
}

export function systemRows({ cpu, cores, memory_bytes, host, bandwidth_gb_s }: Machine): Row[] {
  const within = (own: string, whole: string | null): string =>
    whole === null || whole === own ? own : `${own}, limited from the host's ${whole}`;
  return [
    ['Name', cpu, 'cpu'],
    ['Threads', within(formatCount(cores), host && formatCount(host.cores)), 'cores'],
    ['RAM', within(formatBytes(memory_bytes), host && formatBytes(host.memory_bytes)), 'memory_bytes'],
    ...rowIf(bandwidth_gb_s, 'Bandwidth', speed(bandwidth_gb_s), 'bandwidth_gb_s'),
  ];
}
