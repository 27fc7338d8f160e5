// What a link asks of the Calculator, or the nearest that can be answered.
import type { Question } from '../../../core/dashboard/calculator/quote.ts';
import { speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { STATISTICS, type Statistic } from '../../../core/dashboard/measures.ts';
import type { Field } from '../../dashboard/field.ts';
import { oneOf, type View } from '../../dashboard/view.ts';
import { amountIn, type Limits } from '../../fields/amount.ts';

const API_PRICE: Limits = { min: 0, max: 10_000, unit: 'US dollars', example: '0.50' };

/** By the names that a link gives them. */
export const LIMITS = {
  target: { min: 0.01, max: 100_000, unit: 'tokens a second', example: '50' },
  util: { min: 0.1, max: 100, unit: 'percent', example: '60' },
  wait: { min: 0.001, max: 3600, unit: 'seconds', example: '2' },
  users: { min: 1, max: 1e9, unit: 'users', example: '200', isWhole: true },
  api_in: API_PRICE,
  api_out: API_PRICE,
  volume: { min: 0.001, max: 1e9, unit: 'million tokens', example: '500' },
} satisfies Record<string, Limits>;

export type AmountName = keyof typeof LIMITS;

export const amountOf = (view: View, name: AmountName): number | undefined => amountIn(view[name], LIMITS[name]);

export const METRICS = ['cost', 'tput', 'per_mw'] as const;
export const TOKENS = ['total', 'input', 'output'] as const;
export const TABS = ['table', 'ratios', 'users', 'api'] as const;

export type Metric = (typeof METRICS)[number];
export type Tokens = (typeof TOKENS)[number];

const USUAL_TARGET = 50;

export interface Asked extends Question {
  metric: Metric;
  tokens: Tokens;
  /** A bar for every series, and not only for the best on each kind of GPU. */
  isEvery: boolean;
  /** Those that were measured. */
  statistics: Statistic[];
  /** The highest interactivity of any point. */
  fastest?: number;
}

/** Agentic runs have no medians, so this is the first that the most series have. */
function usualStatistic(points: readonly Point[]): Statistic {
  const seriesWith = (statistic: Statistic): number =>
    new Set(points.flatMap((point) => (speedOf(point, statistic) ? [point.series] : []))).size;
  return STATISTICS.toSorted((a, b) => seriesWith(b) - seriesWith(a))[0] as Statistic;
}

/** On hardware that never reaches the usual target, the round figure below its best. */
function usualTarget(fastest = USUAL_TARGET): number {
  const step = 10 ** Math.floor(Math.log10(fastest));
  const round = Number((Math.floor(fastest / step) * step).toPrecision(1));
  return Math.max(LIMITS.target.min, Math.min(USUAL_TARGET, round));
}

export function askedOf(view: View, { curves: { series, points }, terms, names }: Field): Asked {
  const statistics = STATISTICS.filter((one) => points.some((point) => speedOf(point, one)));
  const statistic = oneOf(view.stat, statistics) ?? usualStatistic(points);
  const fastestOf = (some: readonly Point[]): number | undefined =>
    some.reduce((most, point) => Math.max(most, speedOf(point, statistic) ?? 0), 0) || undefined;
  const fastest = fastestOf(points);
  // Beside faster hardware, the user's own must not drop off the chart that they came to compare it on.
  const own = new Set(series.flatMap(({ key, origin }) => (origin === 'own' ? [key] : [])));
  const reached = fastestOf(points.filter((point) => own.has(point.series))) ?? fastest;
  return {
    ...{ terms, names, statistic, statistics, fastest },
    target: amountOf(view, 'target') ?? usualTarget(reached),
    wait_s: amountOf(view, 'wait'),
    utilization: (amountOf(view, 'util') ?? 100) / 100,
    metric: oneOf(view.metric, METRICS) ?? 'cost',
    tokens: oneOf(view.tokens, TOKENS) ?? 'total',
    isEvery: view.every === '1',
  };
}
