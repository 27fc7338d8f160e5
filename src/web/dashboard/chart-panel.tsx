import type { ReactNode } from 'react';
import { PANEL } from '../ui/panel.tsx';
import { creditLine } from './credit.ts';

interface Props {
  title: string;
  subtitle?: string;
  /** Opposite the title, such as an `ExportMenu`. */
  actions?: ReactNode;
  notes?: readonly string[];
  credits: readonly string[];
  /** What it shows is of the question before. */
  isStale?: boolean;
  children: ReactNode;
}

/** A chart or table, over what its figures rest on and whose they are. */
export function ChartPanel({ title, subtitle, actions, notes = [], credits, isStale, children }: Props): ReactNode {
  const lines = [...notes, creditLine(credits)].filter(Boolean);
  return (
    <section className={PANEL}>
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2 border-b px-4 py-3">
        <div className="min-w-0 flex-1 basis-56">
          <h2 className="font-semibold">{title}</h2>
          {subtitle && <p className="text-muted text-xs">{subtitle}</p>}
        </div>
        {actions && <div className="flex flex-wrap items-center gap-1 sm:gap-2">{actions}</div>}
      </div>
      <div aria-busy={isStale} className="stale-fades">
        {children}
      </div>
      {lines.length > 0 && (
        <div className="space-y-1 border-t px-4 py-3 text-muted text-xs">
          {lines.map((line) => (
            <p key={line}>{line}</p>
          ))}
        </div>
      )}
    </section>
  );
}
