import type { RawResult } from '../core/result.ts';
import type { SweepSpec } from '../core/spec.ts';
import { missesOf } from '../core/verdicts/slo-verdict.ts';
import type { Point } from './points.ts';

export interface Trial {
  users: number;
  met: boolean;
}

/**
 * The next number of users to try, in a search for the most that meet an SLO: doubling until one
 * misses, and then halving the gap. Null once the most is known, or is `ceiling`, or is below `floor`.
 */
export function nextUsers(trials: readonly Trial[], floor: number, ceiling: number): number | null {
  const best = Math.max(0, ...trials.filter(({ met }) => met).map(({ users }) => users));
  const missed = Math.min(...trials.filter(({ met, users }) => !met && users > best).map(({ users }) => users));
  if (best === 0) return trials.length === 0 ? floor : null;
  if (missed === Number.POSITIVE_INFINITY) return best < ceiling ? Math.min(ceiling, 2 * best) : null;
  return missed - best > 1 ? Math.floor((best + missed) / 2) : null;
}

export function nextInSearch(spec: SweepSpec, first: Point, results: readonly RawResult[]): Point | undefined {
  const [before, last] = [results.at(-2), results.at(-1)];
  // One point may fail for its load. When a lighter one fails next, the engine has gone.
  if (last?.status === 'failed' && before?.status === 'failed') return undefined;
  const trials = results.map((result) => ({
    users: result.concurrency ?? 0,
    met: missesOf(result, spec.slo ?? '').length === 0,
  }));
  const users = nextUsers(trials, first.concurrency ?? 1, Math.max(...spec.concurrency));
  return users === null ? undefined : { ...first, concurrency: users };
}
