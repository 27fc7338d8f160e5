// Why one figure of a pair cannot be judged, however far it moved.
import { defaultRampMs, LIMITS } from '../defaults.ts';
import { hasFlag } from '../flags.ts';
import { isFlatOut, mattersAtMedian, mattersAtP99 } from '../lag.ts';
import type { Result } from '../result.ts';
import type { Headline } from './headlines.ts';
import { deliveredLength, type Length, type Side } from './workloads.ts';

/** Its time is that of ComfyUI's cache, and not of making an image. */
export const isCachedImage = (result: Result): boolean => result.kind === 'image' && hasFlag(result, 'cache_hit');

/** The engine gave no token counts, or counted only its replies. */
export function isUncounted(result: Result, length: Length): boolean {
  if (deliveredLength(result, length) !== undefined) return false;
  return hasFlag(result, 'tokens_estimated') || deliveredLength(result, 'output') !== undefined;
}

/** Whether Pitwall was on time for the typical request, and flagged for a few. */
function isRareStall({ metrics }: Result): boolean {
  const { median_client_lag_ms: lag, p99_client_lag_ms: worst = 0 } = metrics;
  const { median_ttft_ms: ttft = 0, median_sched_ttft_ms: fromSchedule = ttft } = metrics;
  if (lag === undefined || isFlatOut(metrics)) return false;
  // With no long wait to read, the flag is for sending late.
  return mattersAtP99(worst, metrics) && !mattersAtMedian(Math.max(lag, fromSchedule - ttft), metrics);
}

/** Its figures are Pitwall's own limit, and say nothing of the engine. */
export const isClientBound = (result: Result): boolean => hasFlag(result, 'client_saturated') && !isRareStall(result);

/** Ramps that differ by less than this share of a repeat cannot move its throughput. */
const RAMP_SHARE = 0.005;

interface Size {
  requests: number;
  seconds: number | null;
  rampMs: number;
  repeatMs: number;
}

function sizeOf({ result, spec }: Side): Size | null {
  if (spec?.kind !== 'sweep') return null;
  const { completed = 0, failed = 0, duration_s = 0 } = result.metrics;
  const seconds = spec.duration_s;
  const requests = seconds === null ? (completed + failed) / spec.repeat : (spec.requests ?? LIMITS.requests);
  const usualMs = defaultRampMs(result.concurrency ?? 1, requests, seconds && 1000 * seconds);
  const rampMs = spec.ramp_s === null ? usualMs : 1000 * spec.ramp_s;
  return { requests, seconds, rampMs, repeatMs: (1000 * duration_s) / spec.repeat };
}

/** Streams idle while a point starts and ends, so its throughput depends on how much of it that is. */
export function sizeDifference(a: Side, b: Side): string | null {
  if (!a.spec || !b.spec) {
    const [sentA, sentB] = [a, b].map(
      ({ result: { metrics } }) => metrics.completed && metrics.completed + (metrics.failed ?? 0),
    );
    return sentA && sentB && sentA !== sentB ? 'request counts differ' : null;
  }
  const [before, after] = [sizeOf(a), sizeOf(b)];
  if (!before || !after) return null;
  if (before.seconds !== after.seconds) return 'durations differ';
  if (before.requests !== after.requests) return 'request counts differ';
  return Math.abs(before.rampMs - after.rampMs) > RAMP_SHARE * Math.min(before.repeatMs, after.repeatMs)
    ? 'ramps differ'
    : null;
}

export function excuseOf(a: Side, b: Side, { metric, length }: Headline): string | null {
  const either = (test: (result: Result) => boolean): boolean => test(a.result) || test(b.result);
  if (either(isCachedImage)) return "ComfyUI's cache was timed";
  if (either(isClientBound)) return 'client saturated';
  if (length && either((result) => isUncounted(result, length))) return `${length} length unknown`;
  if (!metric.startsWith('median_') && either((result) => hasFlag(result, 'client_saturated'))) {
    return 'Pitwall stalled briefly';
  }
  return metric === 'output_throughput' ? sizeDifference(a, b) : null;
}
