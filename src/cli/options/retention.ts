import { InvalidArgumentError } from 'commander';

const DAYS: Record<string, number> = { d: 1, w: 7, y: 365 };
const MOST_DAYS = 36_500;

/** A unit is required, and none is shorter than a day, since a slip here deletes. */
export function toDays(value: string): number {
  const [, count, unit = ''] = /^(\d+) ?([dwy])$/i.exec(value.trim()) ?? [];
  const days = Number(count) * (DAYS[unit.toLowerCase()] ?? 0);
  if (days >= 1 && days <= MOST_DAYS) return days;
  throw new InvalidArgumentError('Give an age from 1d to 100y, such as 90d, 12w or 1y.');
}
