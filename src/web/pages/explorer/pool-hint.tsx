import type { ReactNode } from 'react';
import { formatCount } from '../../../core/format.ts';
import type { Props } from './scene.ts';
import type { RunSpan } from './span.ts';

/** A curve of fewer points than this is likely a part of its series. */
const SHORT = 5;

/** Where the newest runs are thin and the store holds much more. */
export function PoolHint({ field, scene, change, span }: Props & { span: RunSpan }): ReactNode {
  const { choice, curves, others, isStale } = field;
  const { traces } = scene.drawing;
  const stored = choice.precisions.reduce((sum, precision) => sum + (choice.slice.precisions[precision] ?? 0), 0);
  // An overlay is counted among the stored, and the user's series of other slices are not.
  const guests = new Set(others.map(({ key }) => key));
  const newest = curves.points.filter(({ series }) => !guests.has(series)).length;
  const isThin = traces.filter(({ points }) => points.length < SHORT).length * 2 > traces.length;
  const isNewest = !span.pool && !span.date && scene.dates.length === 0 && !isStale;
  if (!isNewest || !isThin || stored < 1.5 * newest) return null;
  return (
    <p className="border-t px-4 py-2.5 text-[13px] text-muted">
      The newest runs hold {formatCount(newest)} of {formatCount(stored)} stored results.{' '}
      <button type="button" className="link" onClick={(): void => change({ pool: '1' })}>
        Pool the runs
      </button>{' '}
      for fuller curves that mix dates and images.
    </p>
  );
}
