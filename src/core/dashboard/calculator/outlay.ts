// What hardware costs to have, apart from what it costs to keep busy.
import type { Series } from '../curves.ts';
import type { Reading } from '../measures.ts';
import type { Rate } from '../rates.ts';
import { HOURS_A_MONTH } from './quote.ts';

export interface Outlay {
  /** Paid whether or not it serves. */
  usd_per_month: number;
  /** Electricity, for a machine that the user owns. Absent where a price includes it, or no power is known. */
  usd_per_busy_hour?: number;
}

/** How many of what its figures are for make up one deployment. Null where its GPUs are not counted. */
export const unitsOf = ({ per }: Series, { gpus }: Reading): number | null => (per === 'gpu' ? gpus || null : 1);

/**
 * For `units` of what the reading counts by. An owned machine is paid for whole, so they must be all that it used.
 * Undefined without a price, and for a reader, who is told neither what a machine cost nor how busy it is.
 */
export function outlayOf({ ownership }: Series, { figures }: Reading, rate: Rate, units: number): Outlay | undefined {
  if (rate.usd_per_hour && rate.basis !== 'owned') return { usd_per_month: rate.usd_per_hour * units * HOURS_A_MONTH };
  if (!ownership) return undefined;
  const watts = ownership.power_w ?? (figures.measured_w && figures.measured_w * units);
  return {
    usd_per_month: ownership.price_usd / (12 * ownership.lifetime_years),
    usd_per_busy_hour: watts ? (watts / 1000) * ownership.usd_per_kwh : undefined,
  };
}
