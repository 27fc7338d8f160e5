// An axis: where a value lies along it, and the values that are written beside it.
import { evenSteps, logTicks } from '../../core/ticks.ts';

export interface Scale {
  /** From 0 to 100. */
  at(value: number): number;
  ticks: number[];
  isLog: boolean;
}

/** Past this ratio a linear axis would press the smaller values into its edge. */
const WIDEST_LINEAR = 30;

const rounded = (share: number): number => Math.round(10_000 * share) / 100;

/** From a round value to a round value. */
export function linearScale(from: number, to: number): Scale {
  const [first, second] = evenSteps(from, to > from ? to : from + 1) as [number, number];
  const step = second - first;
  const [low, high] = [Math.floor(from / step), Math.max(Math.ceil(to / step), Math.floor(from / step) + 1)];
  const ticks = Array.from({ length: high - low + 1 }, (_, at) => (low + at) * step);
  return { at: (value): number => rounded((value / step - low) / (high - low)), ticks, isLog: false };
}

/** For positive values, of which there is at least one. */
export function scaleOf(values: readonly number[], mayBeLog: boolean): Scale {
  const [least, most] = [Math.min(...values), Math.max(...values)];
  if (!mayBeLog || most / least <= WIDEST_LINEAR) {
    const end = most * 1.06;
    return {
      at: (value): number => rounded(value / end),
      ticks: evenSteps(0, end).filter((tick) => tick <= end),
      isLog: false,
    };
  }
  const [from, to] = [least / 1.3, most * 1.3];
  const at = (value: number): number => rounded(Math.log(value / from) / Math.log(to / from));
  return { at, ticks: logTicks(from, to), isLog: true };
}

export const formatTick = (value: number): string =>
  value.toLocaleString('en-US', { maximumSignificantDigits: 5, notation: value >= 1e5 ? 'compact' : 'standard' });
