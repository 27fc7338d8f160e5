import type { ReactNode } from 'react';
import { oneLine } from '../../core/text.ts';

/** Says what a link asked for in vain, so that nobody takes the view in its place for it. */
export function Missed({ what }: { what: readonly string[] }): ReactNode {
  if (what.length === 0) return null;
  const listed = what.slice(0, 8).map((words) => oneLine(words, 80));
  return (
    <p role="status" className="wrap-anywhere rounded-lg border border-warn bg-panel px-4 py-2.5 text-[13px]">
      Not found here: {listed.join(', ')}. This is the nearest view.
    </p>
  );
}
