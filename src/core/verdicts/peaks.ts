// What a sweep's points say together.
import { formatCount, formatLoad, formatMetric, formatMs } from '../format.ts';
import type { RawResult, Result } from '../result.ts';
import { doubtsOf } from './standings.ts';

/** Orders one lane's points by their load. */
export const weightOf = ({ rate, concurrency }: RawResult): number => rate ?? concurrency ?? 0;

/** The point with the most throughput. */
export function peakOf(results: readonly Result[]): Result | undefined {
  return results
    .filter(({ status, metrics }) => status === 'ok' && metrics.output_throughput)
    .sort((a, b) => (b.metrics.output_throughput ?? 0) - (a.metrics.output_throughput ?? 0))[0];
}

function certainty({ intervals, workload }: Result): string {
  if (workload === null) return 'no interval was recorded';
  const interval = intervals.median_intvty ?? intervals.output_throughput;
  return interval
    ? `95% intervals across ${formatCount(interval.count)} ${interval.over}`
    : 'too few requests to tell the uncertainty';
}

/** A line for each lane of a sweep: its best throughput, and what each user got there. */
export function sweepVerdict(results: readonly Result[], names: readonly string[]): string[] {
  return names.flatMap((name, lane) => {
    const points = results.filter((result) => result.lane === lane && result.status === 'ok');
    const peak = peakOf(points);
    if (!peak) return [];
    const { median_intvty, median_sched_ttft_ms, median_ttft_ms } = peak.metrics;
    const load = peak.rate === null ? `concurrency ${formatCount(peak.concurrency)}` : formatLoad(peak);
    const total = `${formatMetric(peak, 'output_throughput')} tok/s at ${load}`;
    const each = median_intvty === undefined ? '' : ` and gets ${formatMetric(peak, 'median_intvty')} tok/s`;
    const doubts = doubtsOf(peak);
    const wait = `${formatMs(median_sched_ttft_ms ?? median_ttft_ms)}${doubts.includes('queued') ? ' in a queue' : ''}`;
    const fellAfter = points.some((point) => weightOf(point) > weightOf(peak));
    const claim = fellAfter ? `peaks at ${total}` : `reaches ${total}, the highest measured`;
    const isCapped = peak.rate !== null && peak.concurrency !== null;
    const late =
      doubts.includes('client_saturated') && !isCapped
        ? ' Pitwall fell behind there, so the engine may do better.'
        : '';
    return [`${name} ${claim}, where the median user waits ${wait}${each} (${certainty(peak)}).${late}`];
  });
}
