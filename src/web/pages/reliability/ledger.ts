// One kind of counts, over the period that a link asks for.
import {
  type Days,
  daysOf,
  extentOf,
  isWithin,
  type Period,
  rateOf,
  totalsOf,
} from '../../../core/dashboard/reliability/periods.ts';
import type { Count } from '../../../core/dashboard/reliability/schema.ts';
import { formatCount } from '../../../core/format.ts';
import { groupBy } from '../../../core/lists.ts';
import { sum } from '../../../core/stats.ts';

export interface Row extends Count {
  label: string;
  color: string;
  rate: number;
  /** Its dated counts in the period. */
  days: Count[];
}

export interface Ledger {
  /** Null where no count has a date, and then the period can only be all time. */
  extent: Days | null;
  days: Days | null;
  /** The most reliable first. */
  rows: Row[];
  /** The labels of those with no job in the period. */
  idle: string[];
  /** Jobs with no date, and whether the rows hold them. */
  undated: number;
  hasUndated: boolean;
}

export type Describe = (key: string) => Pick<Row, 'label' | 'color'>;

export function ledgerOf(
  counts: readonly Count[],
  period: Period,
  until: string | undefined,
  describe: Describe,
): Ledger {
  const extent = extentOf(counts);
  const days = extent && daysOf(extent, period, until);
  // An undated job may be later than any day that is chosen.
  const hasUndated = days === null || (period === 'all' && days.to === extent?.to);
  const dated = counts.filter((count) => days && isWithin(count, days));
  const undated = counts.filter(({ date }) => date === null);
  const byKey = groupBy(dated, ({ key }) => key);
  const rows = totalsOf(hasUndated ? [...dated, ...undated] : dated).flatMap((total) => {
    const rate = rateOf(total);
    return rate === undefined ? [] : [{ ...total, ...describe(total.key), rate, days: byKey.get(total.key) ?? [] }];
  });
  const idle = totalsOf(counts).filter(({ key }) => !rows.some((row) => row.key === key));
  return {
    ...{ extent, days, hasUndated, undated: sum(undated.map(({ total }) => total)) },
    rows: rows.sort((a, b) => b.rate - a.rate || b.total - a.total || a.label.localeCompare(b.label)),
    idle: idle.map(({ key }) => describe(key).label).sort(),
  };
}

export const countText = ({ successes, total }: Pick<Count, 'successes' | 'total'>): string =>
  `${formatCount(successes)} of ${formatCount(total)}`;

export const daysText = ({ from, to }: Days): string => (from === to ? from : `${from} to ${to}`);
