import type { RawResult } from './result.ts';
import type { Estimate } from './stats.ts';

/** Stands for a figure that was not measured. */
export const ABSENT = '–';

function decimalsFor(value: number): number {
  const size = Math.abs(value);
  return size >= 100 ? 0 : size >= 10 ? 1 : 2;
}

function fixed(value: number, decimals: number): string {
  return value.toLocaleString('en-US', { minimumFractionDigits: decimals, maximumFractionDigits: decimals });
}

/** About three significant figures: 1,234, 56.7, 8.90. */
export function formatNumber(value: number | null | undefined): string {
  return value == null ? ABSENT : fixed(value, decimalsFor(value));
}

export function formatCount(value: number | null | undefined): string {
  return value == null ? ABSENT : fixed(value, 0);
}

/** A share as a whole percentage, where something is never shown as nothing. */
export function formatShare(share: number): string {
  return share > 0 && share < 0.005 ? 'under 1%' : `${Math.round(100 * share)}%`;
}

/** A share to a tenth of a percent. Rounding never hides the one failure, or the one success. */
export function formatPortion(share: number | null | undefined): string {
  if (share == null) return ABSENT;
  const percent = share > 0 && share < 1 ? Math.min(99.9, Math.max(0.1, 100 * share)) : 100 * share;
  return `${percent.toFixed(1)}%`;
}

export function formatMs(ms: number | null | undefined): string {
  if (ms == null) return ABSENT;
  return ms >= 1000 ? `${formatNumber(ms / 1000)} s` : `${formatNumber(ms)} ms`;
}

/** A wait, no finer than it can be known: `8 s`, `3 min`, `2.5 h`, `4 days`. */
export function formatWait(ms: number): string {
  const seconds = Math.max(1, Math.ceil(ms / 1000));
  if (seconds < 100) return `${seconds} s`;
  if (seconds < 6000) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${fixed(seconds / 3600, 1)} h` : plural(Math.round(seconds / 86_400), 'day');
}

export function formatBytes(bytes: number): string {
  const units = ['B', 'KiB', 'MiB', 'GiB', 'TiB'];
  const power = Math.min(units.length - 1, Math.floor(Math.log2(Math.max(1, bytes)) / 10));
  return power === 0 ? `${bytes} B` : `${formatNumber(bytes / 1024 ** power)} ${units[power]}`;
}

/** A model's parameters: `8.03B`, `135M`. */
export function formatParameters(count: number): string {
  return count >= 1e9 ? `${formatNumber(count / 1e9)}B` : `${formatNumber(count / 1e6)}M`;
}

/** An interval that reaches further than this share of its figure is too lopsided to write with ±. */
const LOPSIDED = 0.25;

/** `95.1 ± 1.2`, or `20.1 (8.4–47.9)`. The margin rounds up, so that doubt is never shown as zero. */
export function formatEstimate(estimate: Estimate | null): string {
  if (estimate === null) return ABSENT;
  const { value, margin, ends } = estimate;
  const decimals = decimalsFor(value);
  if (margin === null) return fixed(value, decimals);
  if (ends && margin > LOPSIDED * value) return `${fixed(value, decimals)} (${formatEnds(value, ...ends).join('–')})`;
  return `${fixed(value, decimals)} ± ${fixed(Math.ceil(margin * 10 ** decimals - 1e-9) / 10 ** decimals || 0, decimals)}`;
}

/** An interval's ends, to its figure's precision. They round outwards, so that doubt is never shown as none. */
export function formatEnds(value: number, low: number, high: number): string[] {
  const decimals = decimalsFor(value);
  const scale = 10 ** decimals;
  const steps = [Math.floor(low * scale + 1e-9), Math.ceil(high * scale - 1e-9)];
  return steps.map((count) => fixed(count / scale || 0, decimals));
}

/** A metric with its 95% interval, where it has one. */
export function formatMetric({ metrics, intervals }: Pick<RawResult, 'metrics' | 'intervals'>, name: string): string {
  const [value, interval] = [metrics[name], intervals[name]];
  if (value === undefined || !interval) return formatNumber(value);
  const { low, high } = interval;
  return formatEstimate({ value, margin: Math.max(value - low, high - value), ends: [low, high] });
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
}

/** `1k1k` or `256/128`. Empty where neither is known. */
export function formatLengths({ isl, osl }: { isl: number | null; osl: number | null }): string {
  if (isl === null && osl === null) return '';
  return isl && osl && isl % 1024 === 0 && osl % 1024 === 0
    ? `${isl / 1024}k${osl / 1024}k`
    : `${isl ?? ABSENT}/${osl ?? ABSENT}`;
}

/** A point's load: `8 users`, or `2.5 requests/s`. */
export function formatLoad({ concurrency, rate }: { concurrency: number | null; rate: number | null }): string {
  if (rate === null) return concurrency === null ? ABSENT : plural(concurrency, 'user');
  return `${rate.toLocaleString('en-US')} ${rate === 1 ? 'request' : 'requests'}/s`;
}
