import { type ReactNode, useState } from 'react';
import { formatCount } from '../../../core/format.ts';
import { Button } from '../../ui/button.tsx';

/** The first of a long list, and a button that adds as many again. */
export function useSome<T>(all: readonly T[], few: number): [T[], ReactNode] {
  const [count, setCount] = useState(few);
  const more = all.length > count && (
    <div className="flex items-center gap-3 border-t px-4 py-2.5 text-muted text-xs">
      <Button onClick={(): void => setCount(2 * count)}>Show more</Button>
      {formatCount(count)} of {formatCount(all.length)}
    </div>
  );
  return [all.slice(0, count), more];
}
