import type { ReactNode } from 'react';
import type { Look } from '../../../core/dashboard/palette.ts';
import { Swatch } from '../../charts/swatch.tsx';

/** Under a chart whose lines are chosen elsewhere. */
export function Legend({ entries }: { entries: readonly { label: string; look: Look }[] }): ReactNode {
  if (entries.length === 0) return null;
  return (
    <ul aria-label="Legend" className="flex flex-wrap gap-x-5 gap-y-1.5 px-4 pb-3 text-xs">
      {entries.map(({ label, look }) => (
        <li key={label + look.color + look.dashes} className="wrap-anywhere flex min-w-0 items-center gap-2">
          <Swatch look={look} /> {label}
        </li>
      ))}
    </ul>
  );
}
