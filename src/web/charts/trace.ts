// Where a sparkline's marks go, in a box of 100 by 100 with the latest sample at its right edge.
import type { Sample } from '../../core/telemetry/samples.ts';

export interface Span {
  /** Oldest first. */
  samples: Sample[];
  intervalMs: number;
  lengthMs: number;
}

export interface Mark {
  x: number;
  value: number;
}

/** A vendor's tool sets its own pace, up to two intervals. Any longer, and samples were missed. */
const GAP_INTERVALS = 2.5;

/** The samples that are within sight of the latest. Those from before a clock was put back are not. */
export function spanOf(samples: Sample[], intervalMs: number, keep: number): Span {
  const lengthMs = intervalMs * Math.max(1, keep - 1);
  const end = samples.at(-1)?.at ?? 0;
  const turn = samples.findLastIndex(({ at }, index) => at < (samples[index - 1]?.at ?? at));
  return { samples: samples.slice(Math.max(0, turn)).filter(({ at }) => end - at <= lengthMs), intervalMs, lengthMs };
}

/** Unbroken runs of readings. One ends where a reading is absent, or where samples are missing. */
export function runsOf({ samples, intervalMs, lengthMs }: Span, read: (sample: Sample) => number | null): Mark[][] {
  const end = samples.at(-1)?.at ?? 0;
  const runs: Mark[][] = [];
  let before = Number.NEGATIVE_INFINITY;
  for (const sample of samples) {
    const value = read(sample);
    if (value !== null) {
      if (sample.at - before > GAP_INTERVALS * intervalMs) runs.push([]);
      runs.at(-1)?.push({ x: 100 - (100 * (end - sample.at)) / lengthMs, value });
    }
    before = value === null ? Number.NEGATIVE_INFINITY : sample.at;
  }
  return runs;
}

/** SVG paths. A reading that stands alone is a line of no length, which a round cap draws as a dot. */
export function pathsOf(runs: Mark[][], top: number): { line: string; area: string } {
  const at = ({ x, value }: Mark): string => `${x.toFixed(2)},${(100 - 100 * Math.min(1, value / top)).toFixed(1)}`;
  const lines = runs.map((run) => `M${run.map(at).join('L')}h0`);
  return {
    line: lines.join(''),
    area: lines.map((line, index) => `${line}V100H${runs[index]?.[0]?.x.toFixed(2)}Z`).join(''),
  };
}
