// Which memory a model would have: on a machine that was detected, or on one that is only asked about.

import { formatBytes, plural } from '../format.ts';
import type { Gpu, Machine } from '../machine.ts';
import { metalWorkingSet } from '../machine.ts';
import type { Target } from './report.ts';

type Pool = Target['pools'][number];

/** With what a reader should know of how it was chosen. */
export interface NotedTarget {
  target: Target;
  notes: string[];
}

/** Its largest GPUs, and past those that it has, more of the largest. */
export function withGpus(target: Target, count: number): Target {
  const pools = Array.from({ length: count }, (_, index) => (target.pools[index] ?? target.pools[0]) as Pool);
  return { ...target, pools: pools.toSorted((a, b) => b.memory_bytes - a.memory_bytes) };
}

export function counted({ target, notes }: NotedTarget, gpus: number | undefined): NotedTarget {
  if (gpus === undefined || gpus === target.pools.length) return { target, notes };
  if (target.memory === 'discrete' && !target.is_slice) return { target: withGpus(target, gpus), notes };
  const reason = target.memory === 'system' ? 'There is no GPU here to count' : 'Such a GPU is used alone';
  return { target, notes: [...notes, `${reason}, so this is not for ${plural(gpus, 'GPU')}.`] };
}

function poolOf({ memory_bytes, working_set_bytes, bandwidth_gb_s, mig, vendor }: Gpu): Pool {
  const whole = memory_bytes ?? 0;
  if (mig.length === 0) {
    const limit = working_set_bytes ?? (vendor === 'apple' ? metalWorkingSet(whole) : null);
    return { memory_bytes: whole, working_set_bytes: limit, bandwidth_gb_s };
  }
  // An instance's bandwidth goes with its memory.
  const slice = Math.max(...mig.map((instance) => instance.memory_bytes ?? 0));
  const share = memory_bytes && bandwidth_gb_s ? (bandwidth_gb_s * slice) / memory_bytes : null;
  return { memory_bytes: slice, working_set_bytes: null, bandwidth_gb_s: share };
}

function whyUnfit({ usable, hidden, memory_bytes, mig }: Gpu): string | null {
  if (hidden) return 'is hidden by CUDA_VISIBLE_DEVICES';
  if (!usable) return 'has no working driver';
  const isKnown = mig.length > 0 ? mig.some((instance) => instance.memory_bytes) : memory_bytes;
  return isKnown ? null : 'does not say how much memory it has';
}

/** The GPUs that one engine would use together: one vendor's cards, else a MIG instance, else an integrated GPU. */
function chooseGpus(machine: Machine): Gpu[] {
  const size = (gpus: Gpu[]): number => gpus.reduce((sum, gpu) => sum + poolOf(gpu).memory_bytes, 0);
  const able = (machine.gpus ?? []).filter((gpu) => !whyUnfit(gpu)).toSorted((a, b) => size([b]) - size([a]));
  const cards = able.filter(({ unified }) => !unified);
  const teams = cards.map((card) =>
    card.mig.length > 0 ? [card] : cards.filter(({ vendor, mig }) => vendor === card.vendor && mig.length === 0),
  );
  return teams.toSorted((a, b) => size(b) - size(a))[0] ?? able.slice(0, 1);
}

function leftOut(gpu: Gpu): string {
  const fault = whyUnfit(gpu);
  if (fault) return `${gpu.name} ${fault}, so it is not counted. \`pitwall doctor\` says more.`;
  return `${gpu.name} is not counted, since an engine would not use it together with the GPU that is.`;
}

/** `gpus` of 0 asks about its CPU. */
export function targetOfMachine(machine: Machine, gpus?: number): NotedTarget {
  const own = { name: machine.name, machine_id: machine.id };
  const chosen = gpus === 0 ? [] : chooseGpus(machine);
  const notes = gpus === 0 ? [] : [...new Set(machine.gpus?.filter((gpu) => !chosen.includes(gpu)).map(leftOut))];
  const [first] = chosen;
  if (!first) {
    const { memory_bytes, bandwidth_gb_s } = machine;
    if (machine.gpus === null && gpus !== 0)
      notes.push('Whether there is a GPU could not be told, so this is for the CPU.');
    if (machine.host && machine.host.memory_bytes > memory_bytes) {
      notes.push(`A container's limit leaves this much of the host's ${formatBytes(machine.host.memory_bytes)}.`);
    }
    const pools = [{ memory_bytes, working_set_bytes: null, bandwidth_gb_s }];
    const target: Target = { ...own, hardware: null, memory: 'system', pools, system_bytes: null, vendor: null };
    return counted({ target, notes }, gpus || undefined);
  }
  const is_slice = first.mig.length > 0;
  if (is_slice)
    notes.push(`${first.name} is split by MIG. An engine can use one instance, so this is for the largest.`);
  if (!first.unified && !is_slice && gpus !== undefined && gpus > chosen.length) {
    notes.push(
      `This machine has ${plural(chosen.length, 'GPU')} to use. The others are taken to be like ${first.name}.`,
    );
  }
  const target: Target = {
    ...own,
    hardware: first.hardware,
    memory: first.unified ? 'unified' : 'discrete',
    pools: chosen.map((gpu) => poolOf(gpu)),
    // Of a machine that has never connected, only its GPU may be known.
    system_bytes: machine.memory_bytes || null,
    vendor: first.vendor,
    is_slice,
  };
  return counted({ target, notes }, gpus);
}

export const UNOWNED = { machine_id: null, system_bytes: null };

export function targetOfMemory(memory_bytes: number, gpus?: number): NotedTarget {
  const pools = [{ memory_bytes, working_set_bytes: null, bandwidth_gb_s: null }];
  const name = `a GPU of ${formatBytes(memory_bytes)}`;
  const target: Target = { ...UNOWNED, name, hardware: null, memory: 'discrete', pools, vendor: null };
  return counted({ target, notes: [] }, gpus);
}
