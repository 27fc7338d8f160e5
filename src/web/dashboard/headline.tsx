import type { ReactNode } from 'react';

/** What a page opens on: its answer, in a sentence or two. */
export function Headline({ isStale, children }: { isStale?: boolean; children: string }): ReactNode {
  return (
    <section aria-label="Answer" aria-live="polite" aria-busy={isStale} className="stale-fades">
      <p className="wrap-anywhere font-medium text-lg tabular-nums leading-snug tracking-tight">{children}</p>
    </section>
  );
}
