// Where a moment falls across a run's charts.
import type { Span } from '../../../core/telemetry/timeline.ts';

export interface Axis {
  lengthMs: number;
  /** From 0 at the left edge to 1 at the right. */
  place(at: number): number;
  /** Where time in which nothing ran here has been cut out. */
  cuts: number[];
}

/** A plan may be resumed days later. */
const PAUSE_MS = 30_000;

export function plainAxis(from: number, lengthMs: number): Axis {
  return { lengthMs, place: (at): number => (at - from) / lengthMs, cuts: [] };
}

/** `spans` are in order, and at least one. */
export function runAxis(spans: readonly Span[]): Axis {
  const start = spans[0]?.from ?? 0;
  const pauses: { from: number; to: number }[] = [];
  let end = start;
  for (const { from, to } of spans) {
    if (from - end > PAUSE_MS) pauses.push({ from: end, to: from });
    end = Math.max(end, to);
  }
  const elapsed = (at: number): number =>
    pauses.reduce((ms, { from, to }) => ms - Math.max(0, Math.min(at, to) - from), at - start);
  const lengthMs = Math.max(1, elapsed(end));
  const place = (at: number): number => elapsed(at) / lengthMs;
  return { lengthMs, place, cuts: pauses.map(({ from }) => place(from)) };
}

const STEPS_S = [0.1, 0.2, 0.5, 1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800, 3600, 7200, 14_400, 21_600, 43_200];
const MOST_TICKS = 6;

export function formatDuration(ms: number): string {
  const tenths = Math.round(ms / 100);
  if (tenths < 600) return `${tenths / 10} s`;
  const seconds = Math.round(tenths / 10);
  const parts = { h: Math.floor(seconds / 3600), min: Math.floor(seconds / 60) % 60, s: seconds % 60 };
  return Object.entries(parts)
    .flatMap(([unit, count]) => (count > 0 ? `${count} ${unit}` : []))
    .join(' ');
}

/** Round times since the axis began, clear of its right edge. */
export function ticksOf({ lengthMs }: Axis): number[] {
  const least = lengthMs / 1000 / MOST_TICKS;
  const stepMs = 1000 * (STEPS_S.find((step) => step >= least) ?? 86_400 * Math.ceil(least / 86_400));
  return Array.from({ length: MOST_TICKS }, (_, index) => index * stepMs).filter((ms) => ms <= 0.9 * lengthMs);
}
