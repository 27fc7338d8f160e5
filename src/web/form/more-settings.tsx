import { ChevronRight } from 'lucide-react';
import type { ReactNode } from 'react';
import { FIELD_GRID } from '../fields/fields.tsx';

/** Fields that few runs change, folded away in a row of their own. */
export function MoreSettings({ children }: { children: ReactNode }): ReactNode {
  return (
    <details
      className="group col-span-full"
      // A browser cannot point at a wrong value that is folded away.
      onInvalid={({ currentTarget }): void => currentTarget.setAttribute('open', '')}
    >
      <summary className="flex w-fit cursor-pointer items-center gap-1 rounded font-medium text-[13px] text-muted hover:text-ink">
        <ChevronRight className="size-4 group-open:rotate-90" /> More settings
      </summary>
      <div className={`${FIELD_GRID} mt-4`}>{children}</div>
    </details>
  );
}
