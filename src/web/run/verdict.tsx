import { Flag } from 'lucide-react';
import type { ReactNode } from 'react';

export function Verdict({ lines }: { lines: string[] }): ReactNode {
  if (lines.length === 0) return null;
  return (
    <div className="flex gap-3 border-b px-4 py-3.5 last:border-b-0">
      <Flag aria-label="Verdict" role="img" className="mt-1 size-4 shrink-0 text-link" />
      <div className="min-w-0 space-y-1 leading-6 sm:text-[15px]">
        {lines.map((line) => (
          <p key={line}>{line}</p>
        ))}
      </div>
    </div>
  );
}
