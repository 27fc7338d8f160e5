// The volume of results, summed for a chart and a table.
import { UNKNOWN } from '../../../../core/dashboard/names.ts';
import type { Volume } from '../../../../core/data/registry.ts';
import { DAY_MS, dayAt } from '../../../../core/days.ts';
import { groupBy } from '../../../../core/lists.ts';
import { sum } from '../../../../core/stats.ts';

export type Row = Volume['rows'][number];
export type Period = 'day' | 'week' | 'month';
export type Facet = 'gpu' | 'model';

/** Past this, quiet periods are left off the axis: one mistyped year must not make thousands of bars. */
const MOST_PERIODS = 1000;

export const totalOf = (rows: readonly Row[]): number => sum(rows.map(({ results }) => results));

export const keyOf = (row: Row, facet: Facet): string => (facet === 'model' ? row.model : (row.hardware ?? UNKNOWN));

/** The fullest first. */
export function groupsOf(rows: readonly Row[], facet: Facet): [key: string, rows: Row[]][] {
  const groups = [...groupBy(rows, (row) => keyOf(row, facet))];
  return groups.sort(([a, some], [b, others]) => totalOf(others) - totalOf(some) || a.localeCompare(b));
}

/** A week goes by its Monday. */
export function periodOf(date: string, period: Period): string {
  if (period !== 'week') return period === 'day' ? date : date.slice(0, 7);
  const time = Date.parse(date);
  return dayAt(time - ((new Date(time).getUTCDay() + 6) % 7) * DAY_MS);
}

/** From the first to the last, with those that have no result. */
export function periodsOf(rows: readonly Row[], period: Period): string[] {
  const dates = rows.flatMap(({ date }) => date ?? []).sort();
  const all = new Set<string>();
  for (let time = Date.parse(dates[0] ?? ''); time <= Date.parse(dates.at(-1) ?? ''); time += DAY_MS) {
    if (all.add(periodOf(dayAt(time), period)).size > MOST_PERIODS) {
      return [...new Set(dates.map((date) => periodOf(date, period)))];
    }
  }
  return [...all];
}

export function countsOver(periods: readonly string[], rows: readonly Row[], period: Period): number[] {
  const groups = groupBy(rows, ({ date }) => (date === null ? '' : periodOf(date, period)));
  return periods.map((one) => totalOf(groups.get(one) ?? []));
}

/** The finest that leaves bars wide enough to read. */
export const likeliestPeriod = (rows: readonly Row[]): Period =>
  (['day', 'week'] as const).find((period) => periodsOf(rows, period).length <= 70) ?? 'month';
