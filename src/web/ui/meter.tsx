import type { ReactNode } from 'react';

/** A thin bar. It only pictures a figure that is written beside it. */
export function Meter({ fraction, color }: { fraction: number; color: string }): ReactNode {
  return (
    <div aria-hidden className="h-1 overflow-hidden rounded-full bg-line">
      <div className="h-full rounded-full" style={{ width: `${100 * Math.min(1, fraction)}%`, background: color }} />
    </div>
  );
}
