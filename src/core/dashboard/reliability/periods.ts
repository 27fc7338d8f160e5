// Counts of jobs over a period, and in the steps of its course.

import { DAY_MS, dayAt } from '../../days.ts';
import { groupBy } from '../../lists.ts';
import { sum } from '../../stats.ts';
import type { Count } from './schema.ts';

export const PERIODS = {
  '3d': { label: '3 days', days: 3 },
  '7d': { label: '7 days', days: 7 },
  '1m': { label: '1 month', days: 30 },
  '3m': { label: '3 months', days: 90 },
  all: { label: 'All time', days: null },
};

export type Period = keyof typeof PERIODS;

/** Both days count. */
export interface Days {
  from: string;
  to: string;
}

const MOST_STEPS = 92;

const numberOf = (day: string): number => Date.parse(day) / DAY_MS;
const dayNumbered = (number: number): string => dayAt(number * DAY_MS);

/** One for each key and day. */
export function added(all: readonly Count[]): Count[] {
  return [...groupBy(all, ({ key, date }) => `${date} ${key}`).values()].map((same) => {
    const { key, date } = same[0] as Count;
    return { key, date, successes: sum(same.map((one) => one.successes)), total: sum(same.map((one) => one.total)) };
  });
}

/** Undefined for 0 of 0, which is no rate. */
export const rateOf = ({ successes, total }: Count): number | undefined => (total > 0 ? successes / total : undefined);

/** The first and last days on which a job ran. */
export function extentOf(all: readonly Count[]): Days | null {
  const days = all.flatMap(({ date, total }) => (date !== null && total > 0 ? date : [])).sort();
  return days.length > 0 ? { from: days[0] as string, to: days.at(-1) as string } : null;
}

/** A period ends on `until`, brought within the days that have jobs, and by default on the last of them. */
export function daysOf(extent: Days, period: Period, until = extent.to): Days {
  const [, to = until] = [extent.from, until, extent.to].sort();
  const { days } = PERIODS[period];
  return { from: days === null ? extent.from : dayNumbered(numberOf(to) - days + 1), to };
}

export const isWithin = ({ date }: Count, { from, to }: Days): boolean => date !== null && date >= from && date <= to;

/** Days, or for a long period whole weeks, counted back from its end. Earliest first. */
export function stepsOf({ from, to }: Days): Days[] {
  const [first, last] = [numberOf(from), numberOf(to)];
  const length = last - first + 1;
  const size = length <= MOST_STEPS ? 1 : 7 * Math.ceil(length / 7 / MOST_STEPS);
  return Array.from({ length: Math.ceil(length / size) }, (_, back) => ({
    from: dayNumbered(Math.max(first, last - (back + 1) * size + 1)),
    to: dayNumbered(last - back * size),
  })).reverse();
}

/** One for each key, dated `date`. */
export const totalsOf = (all: readonly Count[], date: string | null = null): Count[] =>
  added(all.map((count) => ({ ...count, date })));
