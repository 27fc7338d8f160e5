// The Calculator's figures, and what they rest on, as text.
import { speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { formatMeasure } from '../../../core/dashboard/measures.ts';
import { percent, type Rate, TIER_WORDS } from '../../../core/dashboard/rates.ts';
import { ABSENT, formatLoad, plural } from '../../../core/format.ts';
import { plainNumber } from '../../fields/amount.ts';
import type { Asked, Metric, Tokens } from './asked.ts';
import type { Row } from './reckoning.ts';

export const TOKEN_WORDS: Record<Tokens, string> = { total: 'tokens', input: 'input tokens', output: 'output tokens' };

export const PER_WORDS: Record<Series['per'], string> = { gpu: 'GPU', machine: 'machine' };

export function dollars(value: number | undefined): string {
  if (value === undefined) return ABSENT;
  return `$${value >= 10 && value < 100 ? value.toFixed(2) : formatMeasure(value)}`;
}

/** `41.2 billion`. */
export const inShort = (value: number): string =>
  value.toLocaleString('en-US', { notation: 'compact', compactDisplay: 'long', maximumSignificantDigits: 3 });

export function figureInWords(value: number | undefined, metric: Metric): string {
  if (metric === 'cost' || value === undefined) return dollars(value);
  if (metric === 'tput') return formatMeasure(value);
  return value.toLocaleString('en-US', {
    notation: 'compact',
    minimumSignificantDigits: 3,
    maximumSignificantDigits: 3,
  });
}

export const rangeInWords = ({ range }: Row, { metric }: Asked): string | undefined =>
  range?.map((end) => figureInWords(end, metric)).join(' to ');

export const targetInWords = ({ target, statistic }: Asked): string =>
  `${plainNumber(target)} tok/s per user${statistic === 'median' ? '' : ` (${statistic})`}`;

/** With as many digits as it takes not to pass for the target. */
export function speedInWords(point: Point, { statistic, target }: Asked): string {
  const speed = speedOf(point, statistic) as number;
  const short = formatMeasure(speed);
  const isMisleading = speed !== target && short === formatMeasure(target);
  return `${isMisleading ? speed.toLocaleString('en-US', { maximumSignificantDigits: 6 }) : short} tok/s`;
}

/** `8 GPUs, TP8, 16 users`. */
export function deploymentInWords(point: Point): string {
  const load = formatLoad(point);
  return [point.gpus && plural(point.gpus, 'GPU'), point.parallelism, load !== ABSENT && load]
    .filter(Boolean)
    .join(', ');
}

/** Whether a price is of ownership or rental. */
export function basisInWords({ basis }: Rate): string {
  if (basis === null) return 'No price';
  return basis === 'owned' ? 'Owned, by what it cost' : basis === 'entered' ? 'Your price' : TIER_WORDS[basis].label;
}

/** Undefined without a price, and for a reader, who is not told an owned machine's. */
export function utilizationOf({ series, quote }: Row, { utilization }: Asked): number | undefined {
  const { basis } = quote.rate;
  return basis === 'owned' ? series.ownership?.utilization : basis ? utilization : undefined;
}

/** `Rented, 3 years; 60% utilisation`. */
export function termsOfRow(row: Row, asked: Asked): string {
  const { rate } = row.quote;
  const share = utilizationOf(row, asked);
  return rate.basis ? `${basisInWords(rate)}; ${share ? percent(share) : 'its own'} utilisation` : basisInWords(rate);
}

/** What stands for figures where a series has no point to show. */
export function absenceInWords({ quote }: Row, { statistic, wait_s = 0 }: Asked): string {
  return quote.status === 'kept_waiting'
    ? `No point has its first token within ${plainNumber(wait_s)} s.`
    : `No point has both a ${statistic} interactivity and a throughput.`;
}
