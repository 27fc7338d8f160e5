import type { Result } from '../result.ts';

const has = ({ flags }: Pick<Result, 'flags'>, wanted: string): boolean => flags.some(({ code }) => code === wanted);

/**
 * What may alone explain why one result is the slower of two. A disturbance never speeds a result up, so the
 * faster one's is no excuse; and a machine that throttles in both is showing its sustained speed.
 */
export function handicapOf(slower: Pick<Result, 'flags'>, faster: Pick<Result, 'flags'>): string | null {
  if (has(slower, 'busy_machine')) return 'on a busy machine';
  if (has(slower, 'shared_host')) return 'on a shared host';
  if (has(slower, 'cold_start') && !has(faster, 'cold_start')) return 'still loading its weights';
  if (has(slower, 'polled_time')) return 'timed by polling';
  return has(slower, 'throttled') && !has(faster, 'throttled') ? 'throttled' : null;
}
