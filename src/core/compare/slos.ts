import { canonical } from '../canonical.ts';
import { parseSlo } from '../slo.ts';
import { missesOf } from '../verdicts/slo-verdict.ts';
import type { Side } from './workloads.ts';

/** The SLO that both were held to, however each wrote it. */
export function sharedSlo(a: Side, b: Side): string | null {
  const [before, after] = [a, b].map(({ spec }) => (spec?.kind === 'sweep' ? spec.slo : null));
  const meaning = (slo: string): string => parseSlo(slo).map(canonical).sort().join();
  return before && after && meaning(before) === meaning(after) ? after : null;
}

/** How B misses an SLO that A met. Null when it does not. */
export function lostSlo(a: Side, b: Side): string | null {
  const slo = sharedSlo(a, b);
  if (slo === null || missesOf(a.result, slo).length > 0) return null;
  const misses = missesOf(b.result, slo);
  return misses.length > 0 ? `It met ${slo} in A and misses it in B, where ${misses.join(' and ')}.` : null;
}
