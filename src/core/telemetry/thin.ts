// Fewer samples that still show every peak.
import type { GpuSample, Throttle } from './samples.ts';
import type { KeptSample } from './timeline.ts';

const higher = (a: number | null, b: number | null): number | null => (a === null || (b !== null && b > a) ? b : a);

const either = (a: Throttle[] | null, b: Throttle[] | null): Throttle[] | null =>
  a && b ? [...new Set([...a, ...b])] : (a ?? b);

function gpuPeaks(a: GpuSample, b: GpuSample = a): GpuSample {
  return {
    util_pct: higher(a.util_pct, b.util_pct),
    memory_bytes: higher(a.memory_bytes, b.memory_bytes),
    power_w: higher(a.power_w, b.power_w),
    temp_c: higher(a.temp_c, b.temp_c),
    throttled: either(a.throttled, b.throttled),
  };
}

function peaks(a: KeptSample, b: KeptSample): KeptSample {
  return {
    at: a.at,
    ...(a.machine !== undefined && { machine: a.machine }),
    merged: (a.merged ?? 1) + (b.merged ?? 1),
    cpu_pct: higher(a.cpu_pct, b.cpu_pct),
    ram_bytes: higher(a.ram_bytes, b.ram_bytes),
    package_w: higher(a.package_w, b.package_w),
    cpu_temp_c: higher(a.cpu_temp_c, b.cpu_temp_c),
    cpu_throttled: either(a.cpu_throttled, b.cpu_throttled),
    gpus: a.gpus.map((gpu, index) => gpuPeaks(gpu, b.gpus[index])),
  };
}

/**
 * Samples are grouped by the clock, in steps that are powers of two, so that thinning again leaves the earlier
 * groups whole and no group reaches across a pause in the run.
 */
function thinnedAlone(samples: readonly KeptSample[], most: number): KeptSample[] {
  if (samples.length <= most) return [...samples];
  let step = 1;
  const opens = (index: number): boolean =>
    index === 0 ||
    Math.floor((samples[index] as KeptSample).at / step) !== Math.floor((samples[index - 1] as KeptSample).at / step);
  while (Number.isFinite(step) && samples.filter((_, index) => opens(index)).length > most) step *= 2;
  const kept: KeptSample[] = [];
  for (const [index, sample] of samples.entries())
    kept.push(opens(index) ? sample : peaks(kept.pop() as KeptSample, sample));
  return kept;
}

/** At most `most` for each machine, of samples that are in order. */
export function thinned(samples: readonly KeptSample[], most: number): KeptSample[] {
  const byMachine = new Map<number | undefined, KeptSample[]>(samples.map(({ machine }) => [machine, []]));
  for (const sample of samples) byMachine.get(sample.machine)?.push(sample);
  return [...byMachine.values()].flatMap((own) => thinnedAlone(own, most)).sort((a, b) => a.at - b.at);
}
