// The node that a task runs on, as far as it is the task's.
import type { Gpu, Machine } from '../../core/machine.ts';
import { noOverrides } from '../../core/overrides.ts';
import type { RawResult } from '../../core/result.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import { shippedRegistry } from '../../store/registry.ts';
import { configuredBy } from '../machines/configured.ts';
import { withoutSharedReadings } from '../record/contention.ts';
import type { Mark } from './folder.ts';

/** A task says this often that it is alive. */
export const BEAT_MS = 10_000;

/**
 * nvidia-smi lists only what a cgroup allows, and discovery has applied CUDA_VISIBLE_DEVICES to the rest. Other cards
 * are read from /sys, which shows them all, so they go by the numbers that Slurm has for the whole node.
 */
function isGiven(gpu: Gpu, all: readonly Gpu[], env: NodeJS.ProcessEnv): boolean {
  if (gpu.vendor === 'nvidia') return !gpu.hidden;
  const given = env.SLURM_JOB_GPUS ?? env.ROCR_VISIBLE_DEVICES;
  if (given === undefined) return true;
  if (all.some(({ vendor }) => vendor === 'nvidia')) return false;
  const cards = all.filter(({ vendor }) => vendor === gpu.vendor);
  return given.split(',').includes(`${cards.indexOf(gpu)}`);
}

/** With the shipped registry and no overrides, since a task opens no store. */
export function rigOfTask(detected: Machine, env: NodeJS.ProcessEnv): Rig {
  const all = detected.gpus ?? [];
  const given = all.filter((gpu) => isGiven(gpu, all, env));
  const machine = configuredBy({ ...detected, gpus: detected.gpus && given }, noOverrides(), shippedRegistry());
  return { machine, detected, seats: given.map((gpu) => all.indexOf(gpu)) };
}

/** Slurm gives a task GPUs of its own, but tasks on one node share its processor's caches, memory bus and power. */
export function withNeighbours(result: RawResult, node: Machine, others: readonly Mark[], fromMs: number): RawResult {
  if (result.status !== 'ok' || result.machine_id === null) return result;
  const hasOwnGpus = (other: Machine): boolean =>
    result.gpus !== 0 &&
    Boolean(node.gpus?.length) &&
    !other.gpus?.some(({ bus }) => node.gpus?.some((own) => own.bus === bus));
  const wasBeside = ({ node: other, seen_ms, finished }: Mark): boolean =>
    other.name === node.name && !hasOwnGpus(other) && seen_ms + (finished ? 0 : BEAT_MS) > fromMs;
  if (!others.some(wasBeside)) return result;
  const message =
    `Another task of this run was on ${node.name} at the same time, so each had only part of it, and no energy is ` +
    "given. To measure the hardware, set `exclusive` or `at-once: 1` in the plan's `slurm` section.";
  return { ...withoutSharedReadings(result), flags: [...result.flags, { code: 'shared_host', message }] };
}
