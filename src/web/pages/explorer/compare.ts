// The same configurations on several dates.
import type { Edition } from '../../../core/dashboard/editions.ts';
import { dayOf, listOf } from '../../dashboard/view.ts';

export const MOST_COMPARED = 4;
export const MOST_DATES = 5;
export const FIRST_AND_LATEST = 'first,latest';

/** Days, with `first` and `latest`, oldest first. Empty when no dates are compared. */
export function datesOf(text: string | undefined): string[] {
  if (!text) return [];
  const asked = new Set(listOf(text.toLowerCase()));
  const days = [...asked].filter(dayOf).sort();
  const dates = [...(asked.has('first') ? ['first'] : []), ...days, ...(asked.has('latest') ? ['latest'] : [])];
  return dates.length > 0 ? dates.slice(-MOST_DATES) : listOf(FIRST_AND_LATEST);
}

/** Of a series' editions, the one that stood on each date: oldest first, and none twice. */
export function editionsOn(editions: readonly Edition[], dates: readonly string[]): Edition[] {
  const dated = editions.filter(({ date }) => date !== null);
  const found = dates.map((day) => {
    if (day === 'latest') return editions.at(-1);
    return day === 'first' ? dated[0] : dated.findLast(({ date }) => (date as string) <= day);
  });
  return editions.filter((edition) => found.includes(edition));
}
