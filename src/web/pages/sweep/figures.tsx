import type { ReactNode } from 'react';
import { formatCount } from '../../../core/format.ts';
import type { Result } from '../../../core/result.ts';
import { hasFlag } from '../../run/view.ts';
import { Figure } from '../../ui/figure.tsx';
import { formatInterval, formatWithUnit, unitOf } from './units.ts';

/** What the intervals of some figures were taken across, as a phrase. Null when they have none. */
export function intervalBasis(results: readonly Result[], metrics: readonly string[]): string | null {
  const all = results.flatMap(({ intervals }) => metrics.flatMap((metric) => intervals[metric] ?? []));
  const repeats = all.filter(({ over }) => over === 'repeats').map(({ count }) => count);
  if (all.length === 0) return null;
  if (repeats.length === 0) return 'across requests, which cannot show how one run differs from the next';
  const across = `across ${new Set(repeats).size === 1 ? `${formatCount(repeats[0])} ` : ''}repeats`;
  return repeats.length === all.length ? across : `${across}, or across requests where there was only one`;
}

/** A metric, over its 95% interval when it has one. */
export function MetricFigure({ result, metric }: { result: Result; metric: string }): ReactNode {
  const [value, interval] = [result.metrics[metric], result.intervals[metric]];
  const rough = unitOf(metric) === 'tok/s' && hasFlag(result, 'tokens_estimated');
  return (
    <span className="block">
      <Figure text={formatWithUnit(metric, value)} rough={rough} />
      {value !== undefined && interval && (
        <span
          title={`95% interval across ${formatCount(interval.count)} ${interval.over}`}
          className="block font-normal text-muted text-xs tabular-nums"
        >
          {formatInterval(metric, value, interval)}
        </span>
      )}
    </span>
  );
}
