import type { ReactNode } from 'react';
import { type Look, SHAPE_PATHS } from '../../core/dashboard/palette.ts';

/** A series' line and marker, for beside its name. In the middle, the marker would hide what tells dashes apart. */
export function Swatch({ look: { color, shape, dashes } }: { look: Look }): ReactNode {
  return (
    <svg aria-hidden="true" viewBox="0 0 36 12" className="h-3 w-9 shrink-0">
      <path d="M9 6h27" stroke={color} strokeWidth={2} strokeDasharray={dashes.join(' ') || undefined} />
      <path d={SHAPE_PATHS[shape]} fill={color} transform="translate(0 1.5) scale(.75)" />
    </svg>
  );
}
