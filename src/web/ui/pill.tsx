import type { LucideIcon } from 'lucide-react';
import type { ReactNode } from 'react';

/** A state in a word or two. `tone` is the class of its colour. */
export function Pill({ icon: Icon, tone, children }: { icon: LucideIcon; tone: string; children: string }): ReactNode {
  return (
    <span
      className={`inline-flex h-6 shrink-0 items-center gap-1 rounded-full border bg-panel px-2 align-middle font-medium text-xs ${tone}`}
    >
      <Icon className="size-3.5" />
      <span className="first-letter:uppercase">{children}</span>
    </span>
  );
}
