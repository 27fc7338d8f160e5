import type { ReactNode } from 'react';
import { type Mark, pathsOf } from './trace.ts';

interface Props {
  runs: Mark[][];
  top: number;
  color: string;
  /** Drawn over the area and under the line. */
  children?: ReactNode;
}

/** A sparkline's drawing, which fills its parent. */
export function TraceLine({ runs, top, color, children }: Props): ReactNode {
  const { line, area } = pathsOf(runs, top);
  return (
    <svg aria-hidden viewBox="0 0 100 100" preserveAspectRatio="none" className="size-full overflow-visible">
      <path d={area} fill={color} opacity={0.14} />
      {children}
      <path
        d={line}
        fill="none"
        stroke={color}
        strokeWidth={1.5}
        strokeLinecap="round"
        strokeLinejoin="round"
        vectorEffect="non-scaling-stroke"
      />
    </svg>
  );
}
