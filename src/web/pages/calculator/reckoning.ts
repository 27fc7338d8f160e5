// Every series' answer to what was asked, in the order in which they are shown.
import { type Doubt, doubtsOf } from '../../../core/dashboard/calculator/doubts.ts';
import { figureOf, isMet, type Quote, quoteOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { type Measure, measureOf, Y_MEASURES } from '../../../core/dashboard/measures.ts';
import { labelOf } from '../../../core/dashboard/names.ts';
import { rateOf } from '../../../core/dashboard/rates.ts';
import { groupBy } from '../../../core/lists.ts';
import type { Member } from '../../dashboard/cast.ts';
import type { Field } from '../../dashboard/field.ts';
import type { Asked, Metric, Tokens } from './asked.ts';

export interface Row extends Member {
  /** Its machine, or its kind of GPU. */
  place: string;
  /** All of the series'. */
  points: Point[];
  quote: Quote;
  doubts: Doubt[];
  /** Of the chosen measure. Absent where the target is missed, or the price or power is unknown. */
  value?: number;
  /** The same of the two points either side, the lower first, which is all that is known for certain. */
  range?: [number, number];
}

export type Bar = Row & { value: number };

export interface Reckoning {
  field: Field;
  asked: Asked;
  measure: Measure;
  /** The best first, and those without a value last. */
  rows: Row[];
  bars: Bar[];
}

export const measureFor = (metric: Metric, tokens: Tokens): Measure =>
  measureOf(`${metric}_${tokens}`, Y_MEASURES) as Measure;

export const isBar = (row: Row): row is Bar => row.value !== undefined;

export const isRough = ({ doubts }: Row): boolean => doubts.some(({ code }) => code === 'far_apart');

function rangeOf(quote: Quote, measure: Measure, asked: Asked): Row['range'] {
  const [a, b] = quote.points.map((reading) => {
    const rate = rateOf(quote.series, reading.figures, asked.terms, asked.names);
    return figureOf({ ...quote, reading, rate }, measure, asked);
  });
  return a && b ? [Math.min(a, b), Math.max(a, b)] : undefined;
}

export function reckon(field: Field, cast: readonly Member[], asked: Asked): Reckoning {
  const measure = measureFor(asked.metric, asked.tokens);
  const bySeries = groupBy(field.curves.points, ({ series }) => series);
  const all = cast.map((member): Row => {
    const points = bySeries.get(member.series.key) ?? [];
    const quote = quoteOf(member.series, points, asked);
    const value = isMet(quote) ? figureOf(quote, measure, asked) : undefined;
    const { machine, hardware } = member.series;
    const place = machine ?? labelOf(field.names, 'gpu', hardware);
    const [doubts, range] = [doubtsOf(quote.points, asked.statistic), rangeOf(quote, measure, asked)];
    return { ...member, place, points, quote, doubts, value, range };
  });
  const sign = measure.better === 'lower' ? 1 : -1;
  // A guess across a wide gap must not beat what was measured, so it ranks as its worse point does.
  const rankOf = (bar: Bar): number => sign * ((isRough(bar) && bar.range?.[sign > 0 ? 1 : 0]) || bar.value);
  const valued = all.filter(isBar).sort((a, b) => rankOf(a) - rankOf(b));
  // Each of the user's own series is there because they measured it, or asked for it.
  const kinds = groupBy(valued, ({ series }) =>
    asked.isEvery || series.origin !== 'imported' ? `series ${series.key}` : `hardware ${series.price_key}`,
  );
  const bars = [...kinds.values()].map(([best]) => best as Bar);
  return { field, asked, measure, rows: [...valued, ...all.filter((row) => !isBar(row))], bars };
}
