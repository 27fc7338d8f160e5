// The `pitwall sweep` that does a published point's work.
import { INFERENCEX, LIMITS } from '../defaults.ts';
import { formatCount } from '../format.ts';
import type { Point, Series } from './curves.ts';
import { methodName } from './differences.ts';
import type { PointDetail } from './point-detail.ts';
import { AGENTIC } from './workload.ts';

export type Reproduction =
  /** The flags for its workload, which need a model after them. */
  | { flags: string[]; notes: string[] }
  /** Why Pitwall cannot do it. */
  | { obstacle: string };

type Load = Pick<Point, 'concurrency' | 'rate' | 'date'>;
type Detail = Pick<PointDetail, 'metrics' | 'setup'>;

/** When InferenceX's script gained `--num-warmups`. */
const WARM_SINCE = '2026-01-21';

const isWhole = (value: number | null | undefined, most: number): value is number =>
  Number.isInteger(value) && (value as number) >= 1 && (value as number) <= most;

function obstacleOf({ workload, method, isl, osl }: Series, { concurrency, rate }: Load): string | null {
  if (workload === AGENTIC) {
    return "It replays recorded agent sessions, whose turns build on each other's cache. Pitwall has no such workload.";
  }
  if (method === 'llama-bench') return 'llama-bench times llama.cpp with no server, and Pitwall times requests.';
  if (!isWhole(isl, LIMITS.tokens) || !isWhole(osl, LIMITS.tokens)) return 'Its source does not give its lengths.';
  if (rate !== null) return rate > 0 && rate <= LIMITS.rate ? null : 'Its rate is beyond what Pitwall can send.';
  if (concurrency === null) return 'Its source does not give its load.';
  return isWhole(concurrency, LIMITS.concurrency)
    ? null
    : `Pitwall sends at most ${formatCount(LIMITS.concurrency)} requests at once.`;
}

function recipeNotes(series: Series, { date }: Load, isCounted: boolean): string[] {
  const { rangeRatio, requestsPerStream, warmupsPerStream } = INFERENCEX;
  return [
    `Each length is drawn from ${100 * rangeRatio}–100% of these, as InferenceX does. Its prompts are random tokens, and Pitwall's are English words.`,
    !isCounted &&
      `Its row does not count its requests, so these are the recipe's ${requestsPerStream} a user and ${warmupsPerStream} to warm up.`,
    series.spec_method !== null &&
      "InferenceX's speculative jobs apply the chat template, so this does too. How many drafts are accepted depends on the text.",
    series.disagg &&
      'Many disaggregated jobs depart from the recipe, with 16 or 20 requests a user or the chat template. A few use exact lengths, or send at a set rate. No row says which.',
    date !== null &&
      date < WARM_SINCE &&
      `It is from before ${WARM_SINCE}, when InferenceX added warm-ups. --warmup 0 leaves them out.`,
  ].filter((note) => typeof note === 'string');
}

/** With `curve`, every concurrency of those points in place of the one, each with its method's own count of requests. */
export function reproductionOf(series: Series, point: Load, detail?: Detail, curve?: readonly Load[]): Reproduction {
  const obstacle = obstacleOf(series, point);
  if (obstacle) return { obstacle };
  const { concurrency, rate } = point;
  const isRecipe = series.method === 'inferencex' && rate === null;
  const { completed = Number.NaN, failed = 0 } = detail?.metrics ?? {};
  const counted = !curve && isWhole(completed + failed, LIMITS.requests) ? completed + failed : undefined;
  const users = concurrency ?? Number.NaN;
  const isOneLoad = isRecipe && !curve;
  const prefix = Number(detail?.setup.shared_prefix);
  const options = {
    method: isRecipe ? 'inferencex' : undefined,
    isl: series.isl,
    osl: series.osl,
    'shared-prefix': !isRecipe && isWhole(prefix, (series.isl as number) - 1) ? prefix : undefined,
    rate,
    concurrency: curve ? concurrenciesOf(curve).join(',') : isWhole(users, LIMITS.concurrency) ? users : undefined,
    requests: counted ?? (isOneLoad ? INFERENCEX.requestsPerStream * users : undefined),
    warmup: isOneLoad ? INFERENCEX.warmupsPerStream * users : undefined,
    api: isRecipe ? (series.spec_method === null ? 'completions' : 'chat') : undefined,
  };
  const unlike = `It was measured by another method (${methodName(series.method)}). This has its lengths and load, with Pitwall's prompts, warm-ups and timing.`;
  return {
    flags: Object.entries(options).flatMap(([name, value]) => (value == null ? [] : [`--${name}`, `${value}`])),
    notes: isRecipe ? recipeNotes(series, point, counted !== undefined) : series.method === 'pitwall' ? [] : [unlike],
  };
}

/** Those that one sweep can take, the lowest first. */
export function concurrenciesOf(points: readonly Load[]): number[] {
  const all = points.flatMap(({ concurrency, rate }) =>
    rate === null && isWhole(concurrency, LIMITS.concurrency) ? concurrency : [],
  );
  return [...new Set(all)].sort((a, b) => a - b).slice(0, LIMITS.points);
}
