// The answers of two `--find-max` searches, which measure few of the same points once their answers differ.
import type { AnyRunWithResults, RunWithResults } from '../api.ts';
import { hasFlag } from '../flags.ts';
import { plural } from '../format.ts';
import { laneNamesOf } from '../lane-names.ts';
import type { Result } from '../result.ts';
import { isWithin, metricOf, parseSlo } from '../slo.ts';
import { type Capacity, capacitiesOf } from '../verdicts/slo-verdict.ts';
import type { ComparedPoint, ComparedSearch } from './comparison.ts';
import { isClientBound, isUncounted } from './excuses.ts';
import { NOISE_MS, TAIL_NOISE_MS } from './headlines.ts';
import type { Pair } from './pair.ts';
import { sharedSlo } from './slos.ts';
import { isMeasured, isSearch, type Side } from './workloads.ts';

/** How many users the answer of an unchanged server may move by. */
const wobbleOf = (users: number): number => Math.max(1, 0.03 * users);
/** A search is steered by single points, often by their p99, so a small miss proves nothing. */
const CLEAR_MISS = 0.1;

interface Search extends Capacity {
  users: number;
  results: Result[];
}

function searchOf({ run, results }: RunWithResults, { result: { lane } }: Side): Search {
  const capacity = capacitiesOf(run.spec, results).find((one) => one.lane === lane) as Capacity;
  return { ...capacity, users: capacity.concurrency ?? 0, results: results.filter((one) => one.lane === lane) };
}

const hasFailures = ({ status, metrics }: Result): boolean => status === 'failed' || (metrics.failed ?? 0) > 0;

/** Whether the engine is clearly why a point missed an SLO that `best` met under as much load or more. */
function missesClearly(point: Result, best: Result, slo: string, threshold: number): boolean {
  if (hasFailures(point)) return true;
  if (point.status !== 'ok' || isClientBound(point)) return false;
  const isStalled = hasFlag(point, 'client_saturated');
  if (!isStalled && hasFlag(point, 'queued')) return true;
  const isCounted = !isUncounted(point, 'output') && !isUncounted(best, 'output');
  return parseSlo(slo).some((objective) => {
    const { statistic, quantity } = objective;
    const [met, missed] = [best, point].map(({ metrics }) => metrics[metricOf(objective, false)]);
    if (met === undefined || missed === undefined || isWithin(objective, missed)) return false;
    if ((isStalled && statistic !== 'median') || (quantity === 'e2el_ms' && !isCounted)) return false;
    const isWait = quantity === 'ttft_ms' || quantity === 'e2el_ms';
    if (isWait && missed - met <= (statistic === 'p99' ? TAIL_NOISE_MS : NOISE_MS)) return false;
    return Math.max(missed / met, met / missed) - 1 > Math.max(threshold, CLEAR_MISS);
  });
}

/** How far `other` falls short of `one`. A search that never missed may serve any number. */
function dropOf(one: Search, other: Search, threshold: number): 'none' | 'slight' | 'unproven' | 'clear' {
  const drop = one.users - ((other.limit?.concurrency ?? Number.POSITIVE_INFINITY) - 1);
  if (drop <= threshold * one.users) return 'none';
  if (drop <= threshold * one.users + wobbleOf(one.users)) return 'slight';
  const best = one.results.find(({ id }) => id === one.result_id) as Result;
  const between = other.results.filter(({ concurrency: at }) => at !== null && at > other.users && at <= one.users);
  return between.some((point) => missesClearly(point, best, one.slo, threshold)) ? 'clear' : 'unproven';
}

type Judgement = [ComparedSearch['verdict'], string];

function judged(a: Search, b: Search, threshold: number): Judgement {
  const [fall, rise] = [dropOf(a, b, threshold), dropOf(b, a, threshold)];
  const limit = b.limit && `At ${plural(b.limit.concurrency ?? 0, 'user')} in B, ${b.limit.misses.join(' and ')}.`;
  if (fall === 'clear') return ['slower', ` ${limit}`];
  if (fall === 'unproven') return ['incomplete', ` ${limit} That may be chance, or Pitwall's own delay: search again.`];
  if (rise === 'clear') return ['faster', ''];
  if (fall === 'none' && rise === 'none') return ['same', ''];
  return ['inconclusive', ' A search can vary this much.'];
}

function answerOf({ users, limit }: Search): string {
  return users === 0 ? 'no load that it tried' : `${plural(users, 'user')}${limit ? '' : ' or more'}`;
}

const areSearches = (pair: Pair): pair is [Side, Side] => pair.every((side) => side !== null && isSearch(side));

/**
 * Where A's search was ended by failures, the load at which they start wobbles too. So they are not new in B within
 * that wobble of A's answer.
 */
export function isAtFailingEdge(pair: Pair, a: AnyRunWithResults): boolean {
  if (!areSearches(pair) || !isMeasured(a)) return false;
  const { users, limit, results } = searchOf(a, pair[0]);
  const isEndedByFailures = results.some((result) => result.id === limit?.result_id && hasFailures(result));
  return isEndedByFailures && (pair[0].result.concurrency ?? 0) > Math.max(1, users - wobbleOf(users));
}

/** `points` are those of `pairs`, and `threshold` is a fraction. `isGuessed` says that a pair may be two servers. */
export function searchesOf(
  [a, b]: [RunWithResults, RunWithResults],
  pairs: Pair[],
  points: ComparedPoint[],
  threshold: number,
  isGuessed: (pair: Pair) => boolean,
): ComparedSearch[] {
  const names = laneNamesOf(a.run.spec, a.results);
  const firsts = new Map(
    pairs
      .filter(areSearches)
      .reverse()
      .map((pair) => [pair[0].result.lane, pair]),
  );
  return [...firsts].reverse().map(([lane, pair]) => {
    const [before, after] = [searchOf(a, pair[0]), searchOf(b, pair[1])];
    const isShared = sharedSlo(...pair) !== null;
    const isUnlike = points.some(({ verdict }, at) => verdict === 'unlike' && pairs[at]?.[0]?.result.lane === lane);
    const [verdict, why]: Judgement =
      isShared && !isUnlike && !isGuessed(pair) ? judged(before, after, threshold) : ['unlike', ' They are not alike.'];
    const name = names.length > 1 ? (names[lane] as string) : null;
    const answers = `A meets ${before.slo} at ${answerOf(before)}, and B ${isShared ? '' : `meets ${after.slo} `}at ${answerOf(after)}.`;
    const summary = `${name === null ? '' : `For ${name}, `}${answers}${why}`;
    return { name, a: before.concurrency, b: after.concurrency, verdict, summary };
  });
}
