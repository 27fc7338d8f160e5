import type { RunWithResults } from '../../../core/api.ts';
import { formatCount, formatEstimate, formatLoad, formatMs, formatNumber, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import type { Run } from '../../../core/run.ts';
import { isTimed, sloOf } from '../../../core/run-spec.ts';
import { threadsOf } from '../../../core/timed-work.ts';
import { peakOf } from '../../../core/verdicts/peaks.ts';
import { missesOf } from '../../../core/verdicts/slo-verdict.ts';
import { rankRace } from '../../../core/verdicts/standings.ts';
import { paceScale, rankTimed } from '../../../core/verdicts/timed-standings.ts';
import { pieceOf } from '../image/pictures.ts';

/** A run's one figure, with what it is and the result that it came from. */
interface Headline {
  figure: string;
  unit: string;
  meaning: string;
  result: Result;
}

function raceHeadline(results: Result[], names: string[]): Headline | null {
  const best = rankRace(results, names)
    .flatMap(({ standings }) => standings)
    .find(({ generation }) => generation.estimate);
  if (!best) return null;
  const { generation, result } = best;
  const meaning = result.isl === null ? 'generation' : `generation at ${formatCount(result.isl)} tokens in`;
  return { figure: formatEstimate(generation.estimate), unit: 'tok/s', meaning, result };
}

/** Where there is an SLO, a point that misses it is not the best. */
function sweepHeadline(run: Run, results: Result[]): Headline | null {
  const peak = peakOf(
    results.filter((result) => {
      const slo = sloOf(run, result.lane);
      return slo === null || missesOf(result, slo).length === 0;
    }),
  );
  if (!peak) return null;
  const meaning = `best${sloOf(run, peak.lane) === null ? '' : ' within the SLO'}, at ${formatLoad(peak)}`;
  return { figure: formatNumber(peak.metrics.output_throughput), unit: 'tok/s', meaning, result: peak };
}

function timedHeadline(results: Result[], names: string[]): Headline | null {
  const [best] = rankTimed(results, names).standings;
  if (!best?.pace) return null;
  const { result, pace } = best;
  const { kind, metrics } = result;
  const threads = threadsOf(result);
  const meaning =
    kind === 'image'
      ? `${formatMs(metrics.image_ms)} per ${pieceOf([{ results: [result] }])}`
      : `${formatMs(metrics.elapsed_ms)}${threads ? ` on ${plural(threads, 'thread')}` : ''}`;
  const { unit, scaled } = paceScale(kind, pace.value);
  return { figure: formatEstimate(scaled(pace)), unit, meaning, result };
}

export function headlineOf({ run, results }: RunWithResults, names: string[]): Headline | null {
  if (isTimed(run.spec)) return timedHeadline(results, names);
  return run.spec.kind === 'race' ? raceHeadline(results, names) : sweepHeadline(run, results);
}
