// What the page says of a change that has been made.
import { createContext, useContext } from 'react';
import type { Edited } from '../../../core/data/registry.ts';
import { plural } from '../../../core/format.ts';

export const Say = createContext<(words: string) => void>(() => {});

export const useSay = (): ((words: string) => void) => useContext(Say);

export function effectOf({ resolved, lost = 0 }: Pick<Edited, 'resolved'> & Partial<Edited>): string {
  const gained = resolved > 0 ? ` ${plural(resolved, 'result')} gained a name.` : '';
  return `${gained}${lost > 0 ? ` ${plural(lost, 'result')} went back to the inbox.` : ''}`;
}
