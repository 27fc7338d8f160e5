import { ABSENT, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';

/** A point that lacks either figure is left off the curve, never drawn at zero. */
export function isPlotted({ status, metrics }: Result): boolean {
  return status === 'ok' && metrics.median_intvty !== undefined && metrics.output_throughput !== undefined;
}

export function usersOf({ concurrency }: Result): string {
  return concurrency === null ? ABSENT : plural(concurrency, 'user');
}

export function byConcurrency(results: Result[]): Result[] {
  return results.toSorted((a, b) => (a.concurrency ?? 0) - (b.concurrency ?? 0));
}
