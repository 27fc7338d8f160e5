// Why a figure at the target deserves less trust than its digits suggest.
import { isDoubt } from '../../flags.ts';
import { isWideGap } from '../along.ts';
import type { Point } from '../curves.ts';
import { formatMeasure, type Statistic } from '../measures.ts';
import { LONG_WAIT_S, waitOf } from './quote.ts';

export interface Doubt {
  code: 'far_apart' | 'unlike' | 'two_runs' | 'long_wait' | 'flagged';
  words: string;
}

/** Of the one or two measured points that a figure rests on, the slower first. */
export function doubtsOf(points: readonly Point[], statistic: Statistic): Doubt[] {
  const differ = (of: (point: Point) => unknown): boolean => new Set(points.map(of)).size > 1;
  const throughputs = points.map(({ figures }) => figures.tput_total);
  const [most = 0, least = 0] = throughputs;
  const wait = Math.max(0, ...points.map((point) => waitOf(point, statistic) ?? 0));
  const flags = [...new Set(points.flatMap((point) => point.flags.filter(isDoubt)))];
  const all: [Doubt['code'], boolean, string][] = [
    ['far_apart', isWideGap(throughputs), `Points far apart: ${formatMeasure(most / least)}× in throughput`],
    ['unlike', differ(({ gpus, parallelism }) => `${gpus} ${parallelism}`), 'Between unlike deployments'],
    ['two_runs', differ(({ run_id, date }) => `${run_id} ${date}`), 'Between two runs'],
    ['long_wait', wait > LONG_WAIT_S, `First token after ${formatMeasure(wait)} s`],
    ['flagged', flags.length > 0, `Flagged ${flags.join(', ')}`],
  ];
  return all.flatMap(([code, holds, words]) => (holds ? [{ code, words }] : []));
}
