// Flags that only the registry can raise. They are worked out on every read, so they follow its changes.
import { hasFlag } from '../flags.ts';
import type { Flag, Result } from '../result.ts';
import { fold, isMountPoint, type Registry } from './registry.ts';

export const MODEL_MISMATCH = 'model_mismatch';

/** A user's entry may be a CPU or a whole machine, so it is one only where its figures say so. */
export function isDiscreteGpu(key: string, { entries, shipped }: Registry): boolean {
  const { specs, topology, desktop } = entries.gpu.get(key) ?? {};
  if (specs?.unified) return false;
  return shipped.entries.gpu.has(key) || Boolean(topology ?? desktop) || /^(hbm|gddr)/i.test(specs?.memory_type ?? '');
}

/** The model that has this very path, unless that is `model` or goes by the same display name. */
export function rivalOf(model: string, path: string, registry: Registry): string | null {
  const owner = isMountPoint(path) ? null : registry.owner('model', path);
  if (owner === null || owner === model) return null;
  const [one, other] = [model, owner].map((key) => registry.entries.model.get(key)?.display_name);
  return one && other && fold(one) === fold(other) ? null : owner;
}

function modelMismatch({ model, model_raw, model_prefix }: Result, registry: Registry): Flag[] {
  const rival = model_prefix && model && model_raw && rivalOf(model, model_raw, registry);
  if (!rival) return [];
  const message = `Its prefix ${model_prefix} means ${model}, but ${model_raw} is ${rival}. Check which of them ran.`;
  return [{ code: MODEL_MISMATCH, message }];
}

function cpuFallback(result: Result, registry: Registry): Flag[] {
  const { status, engine, hardware, hardware_raw } = result;
  if (status !== 'ok' || engine?.backend !== 'cpu' || hasFlag(result, 'cpu_fallback')) return [];
  if (hardware === null || !isDiscreteGpu(hardware, registry)) return [];
  const message =
    `${hardware_raw} was declared, but the engine says that it ran on the CPU. Its build or the driver does not ` +
    'suit the GPU: fix that, or leave out --hardware.';
  return [{ code: 'cpu_fallback', message }];
}

export function doubted(result: Result, registry: Registry): Result {
  const raised = [...modelMismatch(result, registry), ...cpuFallback(result, registry)];
  if (raised.length === 0 && !hasFlag(result, MODEL_MISMATCH)) return result;
  // An export may carry one that was raised under another registry.
  return { ...result, flags: [...result.flags.filter(({ code }) => code !== MODEL_MISMATCH), ...raised] };
}
