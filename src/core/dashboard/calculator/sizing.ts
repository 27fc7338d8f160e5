// How much hardware a number of concurrent users takes. Only measured points count: nobody can deploy a point that
// lies between 8 GPUs and 72, and the load that one would bear was never tried.
import type { Point, Series } from '../curves.ts';
import { type Rate, rateOf } from '../rates.ts';
import { outlayOf, unitsOf } from './outlay.ts';
import { HOURS_A_MONTH, LONG_WAIT_S, type Question, speedOf, startingWithin, waitOf } from './quote.ts';

export interface Fleet {
  status: 'sized';
  /** The deployment that is repeated. */
  point: Point;
  users_each: number;
  deployments: number;
  /** GPUs or machines, as the series counts. */
  units: number;
  rate: Rate;
  /** For every hour of the month, under load. */
  usd_per_month?: number;
}

export type Sizing =
  | Fleet
  /** `uncounted`: no point that would do states its GPUs, its load and its output. */
  | { status: 'too_slow' | 'failing' | 'uncounted' }
  /** With the shortest wait of the points that are fast enough, where any was timed. */
  | { status: 'kept_waiting'; wait_s?: number };

/** Keeps 3 × 0.1 ÷ 0.1 from rounding down to 2. */
const SLACK = 1e-9;

/**
 * The concurrency that was sent counts requests that only sat in a queue, so it is held to as many users as the
 * deployment's output could feed at the target. A run at a fixed rate has none: by Little's law, its streams count.
 */
function usersOf(point: Point, units: number, { target, statistic }: Question): number {
  const output = (point.figures.tput_output ?? 0) * units;
  if (point.rate !== null) return Math.floor(output / (speedOf(point, statistic) as number) + SLACK);
  // One user alone was never queued, however much of their time went on the prompt.
  return output > 0 ? Math.min(point.concurrency ?? 0, Math.max(1, Math.floor(output / target + SLACK))) : 0;
}

function fleetOf(series: Series, point: Point, users: number, question: Question): Fleet[] {
  const each = unitsOf(series, point);
  const users_each = each === null ? 0 : usersOf(point, each, question);
  if (each === null || users_each < 1) return [];
  const deployments = Math.ceil(users / users_each);
  const rate = rateOf(series, point.figures, question.terms, question.names);
  const outlay = outlayOf(series, point, rate, each);
  const usd = outlay && deployments * (outlay.usd_per_month + (outlay.usd_per_busy_hour ?? 0) * HOURS_A_MONTH);
  const size = { users_each, deployments, units: deployments * each };
  return [{ status: 'sized', point, ...size, rate, usd_per_month: usd || undefined }];
}

/** The smallest fleet of one deployment. Points off the frontier count too: a small one may suit a few users. */
export function sizingOf(series: Series, points: readonly Point[], users: number, question: Question): Sizing {
  const { target, statistic, wait_s = LONG_WAIT_S } = question;
  const timed = points.filter((point) => speedOf(point, statistic));
  const fast = timed.filter((point) => (speedOf(point, statistic) as number) >= target);
  if (fast.length === 0) return { status: timed.length > 0 ? 'too_slow' : 'uncounted' };
  const sound = fast.filter(({ flags }) => !flags.includes('failures'));
  if (sound.length === 0) return { status: 'failing' };
  const prompt = startingWithin(sound, statistic, wait_s);
  if (prompt.length === 0) {
    const waits = sound.flatMap((point) => waitOf(point, statistic) ?? []);
    return { status: 'kept_waiting', wait_s: waits.sort((a, b) => a - b)[0] };
  }
  // An owned machine is bought whole, however few of its GPUs a deployment uses.
  const bought = ({ rate, deployments, units }: Fleet): number => (rate.basis === 'owned' ? deployments : units);
  const speed = ({ point }: Fleet): number => speedOf(point, statistic) as number;
  const fleets = prompt.flatMap((point) => fleetOf(series, point, users, question));
  return fleets.sort((a, b) => bought(a) - bought(b) || speed(b) - speed(a))[0] ?? { status: 'uncounted' };
}
