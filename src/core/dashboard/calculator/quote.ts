// What one series gives, and costs, at a target interactivity.
import { type AtTarget, atTarget } from '../along.ts';
import type { Point, Series } from '../curves.ts';
import { type Measure, measured, type Reading, type Statistic } from '../measures.ts';
import type { Names } from '../names.ts';
import { type Rate, rateOf, type Terms } from '../rates.ts';

/** A twelfth of a year. */
export const HOURS_A_MONTH = 730;

/** A wait for the first token beyond this is pointed out, and no fleet is sized on it unasked. */
export const LONG_WAIT_S = 10;

export interface Question {
  /** Tokens a second for each user. */
  target: number;
  /** Of interactivity, and of the time to the first token. */
  statistic: Statistic;
  /** Points whose first token takes longer, or is not timed, are left out. */
  wait_s?: number;
  /** The share of paid hours that are spent serving. A machine that the user owns has its own. */
  utilization: number;
  terms: Terms;
  names: Names;
}

export interface Quote {
  series: Series;
  /** `kept_waiting`: it has a frontier, but no point within the limit on the wait. */
  status: AtTarget['status'] | 'kept_waiting';
  /** What it rests on: the two either side of the target, or one that is on it or nearest to it. */
  points: Point[];
  /** At the target where it is `within`, and otherwise of the nearest point. */
  reading: Reading;
  rate: Rate;
}

export const speedOf = ({ figures }: Reading, statistic: Statistic): number | undefined =>
  figures[`${statistic}_intvty`];

/** In seconds. */
export function waitOf({ figures }: Reading, statistic: Statistic): number | undefined {
  const ms = figures[`${statistic}_ttft_ms`];
  return ms === undefined ? undefined : ms / 1000;
}

export function startingWithin(points: readonly Point[], statistic: Statistic, wait_s?: number): readonly Point[] {
  return wait_s === undefined ? points : points.filter((point) => (waitOf(point, statistic) ?? Infinity) <= wait_s);
}

export function quoteOf(series: Series, all: readonly Point[], question: Question): Quote {
  const { target, statistic, wait_s, terms, names } = question;
  const along = (points: readonly Point[]): AtTarget => atTarget(points, target, `${statistic}_intvty`);
  const at = along(startingWithin(all, statistic, wait_s));
  if (at.status === 'unplaced') {
    const status = along(all).status === 'unplaced' ? 'unplaced' : 'kept_waiting';
    return { series, status, points: [], reading: { gpus: null, figures: {} }, rate: { basis: null } };
  }
  const [points, reading] = at.status === 'within' ? [[...new Set(at.between)], at] : [[at.nearest], at.nearest];
  return { series, status: at.status, points, reading, rate: rateOf(series, reading.figures, terms, names) };
}

/** A series that is faster than the target at its highest throughput serves it too, at that measured point. */
export const isMet = ({ status }: Quote): boolean => status === 'within' || status === 'faster';

/** A busy hour bears the idle ones too. The price of an owned machine already does, so they are not added twice. */
export function usdPerBusyHour({ usd_per_hour, basis }: Rate, utilization: number): number | undefined {
  return usd_per_hour && usd_per_hour / (basis === 'owned' ? 1 : utilization);
}

export function figureOf(
  { series, reading, rate }: Quote,
  measure: Measure,
  { utilization }: Pick<Question, 'utilization'>,
): number | undefined {
  return measured(measure, reading, { ...rate, usd_per_hour: usdPerBusyHour(rate, utilization) }, series);
}
