import { hasFlag } from '../flags.ts';
import type { Result } from '../result.ts';

/**
 * What may alone explain why one result is the slower of two. A disturbance never speeds a result up, so the
 * faster one's is no excuse; and a machine that throttles in both is showing its sustained speed.
 */
export function handicapOf(slower: Pick<Result, 'flags'>, faster: Pick<Result, 'flags'>): string | null {
  if (hasFlag(slower, 'busy_machine')) return 'on a busy machine';
  if (hasFlag(slower, 'shared_host')) return 'on a shared host';
  if (hasFlag(slower, 'cold_start') && !hasFlag(faster, 'cold_start')) return 'still loading its weights';
  if (hasFlag(slower, 'polled_time')) return 'timed by polling';
  return hasFlag(slower, 'throttled') && !hasFlag(faster, 'throttled') ? 'throttled' : null;
}
