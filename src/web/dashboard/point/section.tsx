import { ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';

interface Props {
  title: string;
  /** Opposite the title. */
  aside?: ReactNode;
  children: ReactNode;
}

export function Section({ title, aside, children }: Props): ReactNode {
  return (
    <section className="space-y-2 border-t pt-4 text-[13px]">
      <div className="flex flex-wrap items-center justify-between gap-x-4 gap-y-2">
        <h3 className="font-medium">{title}</h3>
        {aside}
      </div>
      {children}
    </section>
  );
}

/** Its children are drawn, and so fetch, only while it is open. */
export function FoldedSection({ title, aside, children }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <details
      className="group border-t pt-4 text-[13px]"
      onToggle={({ currentTarget }): void => setOpen(currentTarget.open)}
    >
      <summary className="flex cursor-pointer gap-1.5 rounded">
        <ChevronRight className="mt-0.5 size-4 shrink-0 text-muted group-open:rotate-90" />
        <span className="shrink-0 font-medium">{title}</span>
        <span className="ml-1.5 text-muted">{aside}</span>
      </summary>
      {isOpen && <div className="mt-3 space-y-2">{children}</div>}
    </details>
  );
}

export const Note = ({ children }: { children: ReactNode }): ReactNode => (
  <p className="text-muted text-xs leading-relaxed">{children}</p>
);
