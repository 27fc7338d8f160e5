// When each day's results were superseded.
import { byText, groupBy } from '../../core/lists.ts';
import { type DaysTable, NEVER, PART } from './tables.ts';

const latestFirst = (a: DaysTable, b: DaysTable): number => byText(b.date, a.date);

const later = (a: string, b: string): string => (byText(a, b) > 0 ? a : b);

const keysIn = (text: string): string[] => (text === '' ? [] : text.split(' '));

/** Which of one day's runs is the newest is for the reader to say, so only a later day supersedes. */
function supersedePart(days: DaysTable[], since: string): DaysTable[] {
  const next = new Map<string, string>();
  const lastOf = (keys: string[], earliest: string): string =>
    keys.reduce((last, key) => later(last, next.get(key) ?? NEVER), earliest);
  return [...groupBy(days.toSorted(latestFirst), ({ date }) => date)].flatMap(([date, same]) => {
    const keyed = same.map((day) => ({ day, series: keysIn(day.series), points: keysIn(day.points) }));
    const dated = keyed.map(({ day, series, points }) => {
      const series_until = day.series_until < since ? day.series_until : lastOf(series, date);
      return { ...day, series_until, points_until: lastOf(points, series_until) };
    });
    for (const { series, points } of keyed) for (const key of [...series, ...points]) next.set(key, date);
    return dated;
  });
}

/**
 * After a change to days from `since` on. It needs those days, and the earlier ones that were not superseded before then.
 * No other can matter: the last day before `since` to hold any key is among these, and stands for the days between.
 */
export function supersede(days: readonly DaysTable[], since: string): DaysTable[] {
  const parts = groupBy(days, (day) => JSON.stringify(PART.map((name) => day[name])));
  return [...parts.values()].flatMap((some) => supersedePart(some, since));
}
