// Decides where a model's layers go, and whether it fits at all, before any memory is taken.
import type { Llama } from 'node-llama-cpp';
import { PitwallError } from '../../../core/errors.ts';
import { formatBytes, plural } from '../../../core/format.ts';
import { availableMemory } from '../../../machine/limits.ts';
import { type Placement, realGpus } from '../placement.ts';
import type { Load } from '../protocol.ts';
import { USE_LESS_MEMORY } from './explain.ts';
import { contextOptions } from './load.ts';

/** The most layers that fit, where fewer never need more room. */
export async function mostLayers(total: number, fits: (layers: number) => Promise<boolean>): Promise<number> {
  if (await fits(total)) return total;
  let [low, high] = [0, total - 1];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (await fits(middle)) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** The library's own choice allows for one stream only, and counts swap as memory. */
export async function planLoad(llama: Llama, load: Load): Promise<Placement> {
  const { GgufInsights, readGgufFileInfo } = await import('node-llama-cpp');
  const insights = await GgufInsights.from(await readGgufFileInfo(load.path, { sourceType: 'filesystem' }), llama);

  async function needs(gpuLayers: number): Promise<{ ram: number; vram: number }> {
    const model = await insights.estimateModelResourceRequirementsV2({ gpuLayers });
    const contexts = await insights.estimateContextResourceRequirementsV2({
      ...contextOptions(load),
      modelGpuLayers: gpuLayers,
    });
    return { ram: model.cpuRam + contexts.cpuRam, vram: model.gpuVram + contexts.gpuVram };
  }

  const { totalLayers } = insights;
  const devices = llama.gpu === false ? [] : await llama.getGpuDeviceNames();
  let gpuLayers = 0;
  if (realGpus(devices).length > 0) {
    const room = (await llama.getVramState()).free - llama.vramPaddingSize;
    gpuLayers = await mostLayers(totalLayers, async (layers) => (await needs(layers)).vram <= room);
  }
  const { ram, vram } = await needs(gpuLayers);
  // On Apple silicon the GPU's share comes out of the same memory.
  const needed = llama.gpu === 'metal' ? ram + vram : ram;
  const available = await availableMemory();
  if (needed > available) {
    throw new PitwallError(
      'memory',
      `This model with ${plural(load.streams, 'stream')} of ${plural(load.context, 'token')} needs ` +
        `${formatBytes(needed)} of memory and ${formatBytes(available)} is available. ${USE_LESS_MEMORY}`,
    );
  }
  return { build: llama.gpu || 'cpu', devices, gpuLayers, totalLayers };
}
