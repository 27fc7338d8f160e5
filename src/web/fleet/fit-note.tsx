import type { ReactNode } from 'react';
import type { Preflight } from '../../core/fleet/preflight.ts';
import { formatBytes } from '../../core/format.ts';
import { FitBadge } from '../ui/fit-badge.tsx';

export type LaneFit = NonNullable<Preflight['lanes'][number]['fit']>;

/** The preflight's word on whether a lane's model fits its machine. */
export function FitNote({ fit, terse = false }: { fit: LaneFit; terse?: boolean }): ReactNode {
  const [needed, usable] = [formatBytes(fit.peak_bytes), formatBytes(fit.usable_bytes)];
  return (
    <span
      title={`It needs about ${needed}, and ${usable} is usable.`}
      className="inline-flex shrink-0 items-center gap-2 text-muted text-xs tabular-nums"
    >
      <FitBadge label={fit.label} /> <span className={terse ? 'sr-only' : undefined}>{`${needed} of ${usable}`}</span>
    </span>
  );
}
