// What a model takes, and where.
import { sum } from '../stats.ts';
import type { Anatomy, Structure } from './anatomy.ts';
import { layerKvBytes } from './cache.ts';
import { computeBytes } from './compute.ts';
import type { FitSettings, Footprint, Target } from './report.ts';

/** Kernels, handles and scratch pools, which no log lists. Ollama sets aside 457 MiB for them. */
const DRIVER_BYTES = 512 * 2 ** 20;

export interface Placement {
  footprint: Footprint;
  /** What must be whole on one GPU, in the order in which GPUs are filled. */
  units: number[];
  /** What every GPU holds, besides its units. */
  overhead_bytes: number;
  /** What the settings leave in system memory. */
  spilled_bytes: number;
}

interface Weights {
  input: number;
  /** With whatever else belongs to no layer. */
  output: number;
  layers: { dense: number; experts: number }[];
}

function weightsOf({ tensors, weights_bytes }: Anatomy, structure: Structure): Weights {
  const share = tensors.length === 0 ? Math.floor(weights_bytes / structure.layers.length) : 0;
  const layers = structure.layers.map(() => ({ dense: share, experts: 0 }));
  let input = 0;
  for (const { role, layer, bytes } of tensors) {
    const owner = layers[layer ?? -1];
    if (owner) owner[role === 'expert' ? 'experts' : 'dense'] += bytes;
    else if (role === 'input') input += bytes;
  }
  return { input, layers, output: weights_bytes - input - sum(layers.map(({ dense, experts }) => dense + experts)) };
}

function bySize({ weights_bytes }: Anatomy, { size_factor }: FitSettings): Placement {
  const unknown = { kv_bytes: null, state_bytes: null, compute_bytes: null, driver_bytes: null };
  const footprint = { weights_bytes, ...unknown, peak_bytes: Math.round(size_factor * weights_bytes) };
  return { footprint, units: [], overhead_bytes: 0, spilled_bytes: 0 };
}

export function place(anatomy: Anatomy, settings: FitSettings, target: Pick<Target, 'memory' | 'pools'>): Placement {
  const { structure } = anatomy;
  if (structure === null) return bySize(anatomy, settings);
  const weights = weightsOf(anatomy, structure);
  const isGpu = target.memory !== 'system';
  // Moving layers to system memory frees nothing where that is the memory in question.
  const { gpu_layers, cpu_expert_layers = 0 }: Partial<FitSettings> = target.memory === 'discrete' ? settings : {};
  const first = structure.layers.length - (gpu_layers ?? structure.layers.length);

  const layers = structure.layers.map((layer, index) => {
    const { dense, experts } = weights.layers[index] as Weights['layers'][number];
    const [kv, state] = [layerKvBytes(layer, settings), layer.state_bytes * settings.streams];
    return { kv, state, weights: dense + (index < cpu_expert_layers ? 0 : experts), isKept: index >= first };
  });
  const kept = layers.filter(({ isKept }) => isKept);
  const isSplit = first > 0 || weights.layers.slice(0, cpu_expert_layers).some(({ experts }) => experts > 0);
  // The input table is counted with the rest of a whole model. Split, every byte of the GPU's matters.
  const [input, output] = [isSplit ? 0 : weights.input, gpu_layers === 0 ? 0 : weights.output];
  const { device_bytes, staging_bytes } = computeBytes(structure, settings, isGpu);
  const driver = isGpu ? DRIVER_BYTES : 0;

  const parts = {
    weights_bytes: input + output + sum(kept.map((layer) => layer.weights)),
    kv_bytes: sum(kept.map(({ kv }) => kv)),
    state_bytes: sum(kept.map(({ state }) => state)),
    compute_bytes: device_bytes * target.pools.length + (target.memory === 'unified' ? staging_bytes : 0),
    driver_bytes: driver * target.pools.length,
  };
  const spilledCaches = sum(layers.map(({ kv, state, isKept }) => (isKept ? 0 : kv + state)));
  return {
    footprint: { ...parts, peak_bytes: sum(Object.values(parts)) },
    units: [input, ...kept.map((layer) => layer.weights + layer.kv + layer.state), output],
    overhead_bytes: device_bytes + driver,
    spilled_bytes: isSplit ? anatomy.weights_bytes - parts.weights_bytes + spilledCaches + staging_bytes : 0,
  };
}
