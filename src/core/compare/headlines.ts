// The metrics that a comparison judges, and how sure each result is of them.
import { hasFlag } from '../flags.ts';
import type { Result } from '../result.ts';
import { type Spread, t95 } from '../stats.ts';
import { isTimedResult } from '../timed-work.ts';
import { isUncounted, sizeDifference } from './excuses.ts';
import { timedHeadlines, timedUncertainty } from './timed.ts';
import { deliveredLength, type Length, type Side } from './workloads.ts';

export interface Headline {
  metric: string;
  label: string;
  /** 1 where more is slower, and -1 where more is faster. */
  sign: 1 | -1;
  /** The change that Pitwall's own clock could make, as a fraction of A's figure. */
  noise: number;
  /** The length that it grows with. */
  length: Length | null;
  /** Its interval is wide by nature, so a point can be the same without it being narrow. */
  isSecondary: boolean;
}

/** What Pitwall's timing may be off by, at the median and at p99. */
export const NOISE_MS = 2;
export const TAIL_NOISE_MS = 10;
/** And in the median of many single gaps between chunks. */
const GAP_NOISE_MS = 1;

/** Few, because each one more is another chance of a false alarm. The other metrics follow from these. */
export function headlinesOf(before: Side, after: Side): Headline[] {
  const [a, b] = [before.result, after.result];
  if (isTimedResult(a)) return timedHeadlines(a, b);
  const has = (metric: string): boolean => (a.metrics[metric] ?? 0) > 0 && (b.metrics[metric] ?? 0) > 0;
  const latency = (metric: string, label: string, noiseMs: number, length: Length | null): Headline => {
    return { metric, label, sign: 1, noise: noiseMs / (a.metrics[metric] ?? 1), length, isSecondary: false };
  };
  // At a rate, a request that could not be sent on time was kept waiting too.
  const [ttft, name] = has('median_sched_ttft_ms') ? ['sched_ttft', 'TTFT from schedule'] : ['ttft', 'TTFT'];
  const tail = `p99_${ttft}_ms`;
  const gaps = Math.max(1, (deliveredLength(a, 'output') ?? a.osl ?? 2) - 1);
  const isCounted = !isUncounted(a, 'output') && !isUncounted(b, 'output');
  const isBuffered = !has('median_itl_ms') || hasFlag(a, 'bundled_tokens') || hasFlag(b, 'bundled_tokens');
  // The first token of a buffered reply waits for all the rest.
  const waited = isBuffered && !isCounted ? 'output' : 'input';
  // Some tools give only means.
  const isMean = (of: string): boolean =>
    !(before.spec && after.spec) && !has(`median_${of}_ms`) && has(`mean_${of}_ms`);
  const headlines = [
    isMean(ttft)
      ? latency(`mean_${ttft}_ms`, `Mean ${name}`, NOISE_MS, waited)
      : latency(`median_${ttft}_ms`, `Median ${name}`, NOISE_MS, waited),
  ];
  if (a.intervals[tail] && b.intervals[tail]) {
    headlines.push({ ...latency(tail, `p99 ${name}`, TAIL_NOISE_MS, waited), isSecondary: true });
  }
  if (has('median_tpot_ms')) headlines.push(latency('median_tpot_ms', 'Median TPOT', NOISE_MS / gaps, null));
  else if (isMean('tpot')) headlines.push(latency('mean_tpot_ms', 'Mean TPOT', NOISE_MS / gaps, null));
  else if (!isCounted && !isBuffered) headlines.push(latency('median_itl_ms', 'Median ITL', GAP_NOISE_MS, null));
  else headlines.push(latency('median_e2el_ms', 'Median end to end', NOISE_MS, 'output'));
  // Medians miss a stall in under half of the requests. Throughput shows it, or else the mean does.
  if (a.rate !== null || sizeDifference(before, after) !== null) {
    const [mean, label] =
      a.intervals.mean_sched_e2el_ms && b.intervals.mean_sched_e2el_ms
        ? ['mean_sched_e2el_ms', 'Mean end to end from schedule']
        : ['mean_e2el_ms', 'Mean end to end'];
    headlines.push({ ...latency(mean, label, NOISE_MS, 'output'), isSecondary: true });
  }
  // At a rate throughput mirrors the schedule, and in a race it adds nothing to the two above.
  if (a.rate === null && a.kind !== 'race') {
    const noise = NOISE_MS / (a.metrics.mean_e2el_ms ?? Number.POSITIVE_INFINITY);
    const label = 'Output throughput';
    headlines.push({ metric: 'output_throughput', label, sign: -1, noise, length: 'output', isSecondary: true });
  }
  // llama-bench times a prompt by itself, and gives no latency for it.
  if (a.osl === 0) {
    headlines.push({
      metric: 'prefill_tok_s',
      label: 'Prefill speed',
      sign: -1,
      noise: 0,
      length: null,
      isSecondary: false,
    });
  }
  return headlines.filter(({ metric }) => has(metric));
}

/** On the log scale. An interval from ranks is lopsided, so each direction has its own. */
export interface Uncertainty {
  down: Spread;
  up: Spread;
  isRepeated: boolean;
}

/** For a figure with no stored interval. A median varies √(π/2) times as much as a mean. */
function fromDeviation({ metrics }: Result, metric: string): Uncertainty | null {
  const [, statistic, name] = /^(median|mean)_(.*)/.exec(metric) ?? [];
  const [std, mean] = [metrics[`std_${name}`], metrics[`mean_${name}`]];
  const degrees = (metrics.completed ?? 0) - 1;
  if (std === undefined || !mean || degrees < 1) return null;
  const spread = { error: (Math.sqrt((statistic === 'median' ? Math.PI / 2 : 1) / degrees) * std) / mean, degrees };
  return { down: spread, up: spread, isRepeated: false };
}

export function uncertaintyOf(result: Result, metric: string): Uncertainty | null {
  if (isTimedResult(result)) return timedUncertainty(result);
  if (Object.keys(result.intervals).length === 0 || metric === 'median_itl_ms') return fromDeviation(result, metric);
  const interval = result.intervals[metric];
  if (!interval || interval.low <= 0 || interval.high < interval.low) return null;
  const degrees = Math.max(1, (interval.batches ?? interval.count) - 1);
  const towards = (bound: number): Spread => ({
    error: Math.abs(Math.log(bound / (result.metrics[metric] as number))) / t95(degrees),
    degrees,
  });
  return { down: towards(interval.low), up: towards(interval.high), isRepeated: interval.over === 'repeats' };
}
