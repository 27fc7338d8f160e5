import { BUILTIN, DEFAULT_CONTEXT } from '../core/defaults.ts';
import type { Lane } from '../core/spec.ts';
import type { Point } from './result.ts';

/** Room for a chat template around a written prompt. */
const TEMPLATE_TOKENS = 256;

/** A written prompt cannot be counted before its model is loaded, so this guesses high. */
function tokensIn({ isl, prompt }: Point): number {
  return isl === null ? Buffer.byteLength(prompt ?? '') / 2 + TEMPLATE_TOKENS : isl * 1.02 + 64;
}

/** The context that each stream gets when the spec names none: the default, or what the workload needs. */
export function contextFor(lane: Lane, points: readonly Point[]): number {
  const needed = Math.ceil(Math.max(...points.map((point) => tokensIn(point) + point.osl)) / 256) * 256;
  // The built-in engine allocates it once for each stream, where the default would add up to gigabytes.
  const isMultiplied = lane.engine === BUILTIN && points.some((point) => point.concurrency > 1);
  return isMultiplied ? needed : Math.max(DEFAULT_CONTEXT, needed);
}
