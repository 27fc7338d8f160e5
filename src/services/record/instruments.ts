import type { Problem } from '../../core/machine.ts';
import type { Lane } from '../../core/spec.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import type { Instruments } from '../../jobs/metering/point-meter.ts';
import { hostOf, THIS_HOST } from '../../machine/hosts.ts';
import { type Sampling, startSampler } from '../../machine/telemetry/sampler.ts';

/** A sampler for the length of one command's run. There is none when it is off, or every engine is elsewhere. */
export async function withInstruments<T>(
  rig: Rig,
  sampling: Sampling | null,
  lanes: readonly Lane[],
  onProblem: (problem: Problem) => void,
  use: (instruments: Instruments | null) => Promise<T>,
): Promise<T> {
  if (sampling === null) return use(null);
  const hosts = await Promise.all(lanes.map(({ engine }) => hostOf(engine)));
  if (!hosts.includes(THIS_HOST)) return use(null);
  const sampler = startSampler(rig.detected, sampling);
  try {
    return await use({ rig, sampler });
  } finally {
    await sampler.stop();
    for (const problem of sampler.problems()) onProblem(problem);
  }
}
