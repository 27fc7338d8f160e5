import { ABSENT, plural } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { doubtsOf } from '../../../core/standings.ts';
import { flagName } from '../../run/flags.tsx';

/** A point that lacks either figure is left off the curve, never drawn at zero. */
export function isPlotted({ status, metrics }: Result): boolean {
  return status === 'ok' && metrics.median_intvty !== undefined && metrics.output_throughput !== undefined;
}

/** With its doubts, since a queued point looks better on this chart than an honest one. */
export function usersOf(result: Result): string {
  const users = result.concurrency === null ? ABSENT : plural(result.concurrency, 'user');
  return [users, ...doubtsOf(result).map((code) => flagName(code).toLowerCase())].join(', ');
}

export function byConcurrency(results: Result[]): Result[] {
  return results.toSorted((a, b) => (a.concurrency ?? 0) - (b.concurrency ?? 0));
}
