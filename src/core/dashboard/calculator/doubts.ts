// Why a figure at the target deserves less trust than its digits suggest.
import type { Point } from '../curves.ts';
import { formatMeasure, type Statistic } from '../measures.ts';
import { LONG_WAIT_S, speedOf, waitOf } from './quote.ts';

export interface Doubt {
  code: 'far_apart' | 'unlike' | 'two_runs' | 'long_wait' | 'flagged';
  words: string;
}

/** Sweeps double the load at each step, which at most doubles throughput or halves speed. More means a gap. */
const FAR_APART = 2;

function spreadOf(values: (number | undefined)[]): number {
  const known = values.flatMap((value) => value ?? []);
  return Math.max(...known) / Math.min(...known);
}

/** Of the one or two measured points that a figure rests on. */
export function doubtsOf(points: readonly Point[], statistic: Statistic): Doubt[] {
  const differ = (of: (point: Point) => unknown): boolean => new Set(points.map(of)).size > 1;
  const throughputs = spreadOf(points.map(({ figures }) => figures.tput_total));
  const speeds = spreadOf(points.map((point) => speedOf(point, statistic)));
  const gap = `${formatMeasure(Math.max(throughputs, speeds))}× in ${throughputs > speeds ? 'throughput' : 'speed'}`;
  const wait = Math.max(0, ...points.map((point) => waitOf(point, statistic) ?? 0));
  const flags = [...new Set(points.flatMap((point) => point.flags))];
  const all: [Doubt['code'], boolean, string][] = [
    ['far_apart', throughputs > FAR_APART || speeds > FAR_APART, `Points far apart: ${gap}`],
    ['unlike', differ(({ gpus, parallelism }) => `${gpus} ${parallelism}`), 'Between unlike deployments'],
    ['two_runs', differ(({ run_id, date }) => `${run_id} ${date}`), 'Between two runs'],
    ['long_wait', wait > LONG_WAIT_S, `First token after ${formatMeasure(wait)} s`],
    ['flagged', flags.length > 0, `Flagged ${flags.join(', ')}`],
  ];
  return all.flatMap(([code, holds, words]) => (holds ? [{ code, words }] : []));
}
