import type { ReactNode } from 'react';

export const PANEL = 'min-w-0 rounded-lg border bg-panel';

interface Props {
  title: string;
  /** Opposite the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, aside, children }: Props): ReactNode {
  return (
    <section className={PANEL}>
      <div className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 border-b px-4 py-3">
        <h2 className="font-semibold">{title}</h2>
        {aside && <div className="min-w-0 text-muted text-xs">{aside}</div>}
      </div>
      {children}
    </section>
  );
}
