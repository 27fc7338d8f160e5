import { formatEnds, formatMs, formatNumber } from '../../../core/format.ts';
import type { Interval } from '../../../core/intervals.ts';

export function unitOf(metric: string): string {
  if (metric.endsWith('_ms')) return 'ms';
  return /^request_|_rate$/.test(metric) ? 'req/s' : 'tok/s';
}

export function formatWithUnit(metric: string, value: number | null | undefined): string {
  if (unitOf(metric) === 'ms' || value == null) return formatMs(value);
  return `${formatNumber(value)} ${unitOf(metric)}`;
}

/** In the unit of the figure that it goes with. */
export function formatInterval(metric: string, value: number, { low, high }: Pick<Interval, 'low' | 'high'>): string {
  const unit = unitOf(metric) === 'ms' && value >= 1000 ? 1000 : 1;
  return formatEnds(value / unit, low / unit, high / unit).join(' – ');
}
