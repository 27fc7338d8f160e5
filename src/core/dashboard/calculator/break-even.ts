// How busy hardware must be kept before it costs less than buying the same tokens from an API.
import type { Point, Series } from '../curves.ts';
import { outlayOf, unitsOf } from './outlay.ts';
import { HOURS_A_MONTH, isMet, type Question, quoteOf } from './quote.ts';

export interface Offer {
  /** US dollars for a million tokens. */
  input: number;
  output: number;
  /** What the user expects to serve, input and output together. Without it, a machine's own utilisation counts. */
  tokens_per_month?: number;
}

/** For an owned machine as a whole, and otherwise for each GPU or machine, as the series counts. */
export interface Balance {
  /** `electricity` alone costs more than the API; or it would have to serve more than its `capacity`. */
  status: 'reached' | 'electricity' | 'capacity';
  per: Series['per'];
  /** The measured points that it rests on. */
  points: Point[];
  /** The most that it can serve at the target. */
  capacity_per_month: number;
  /** What the API charges for a million tokens, in this workload's mix of input and output. */
  api_usd_per_mtok: number;
  electricity_usd_per_mtok?: number;
  /** Where the two cost the same. Above the capacity, and above 1, where that is why it is never reached. */
  tokens_per_month?: number;
  utilization?: number;
  /** Of the purchase, from what is saved. Only for an owned machine that saves something. */
  payback?: { months: number; utilization: number; is_capped: boolean; is_within_life: boolean };
}

/** `hidden`: the machine has a cost, which only an admin is told. */
export type BreakEven = Balance | { status: 'misses_target' | 'no_price' | 'hidden' | 'no_split' };

export const isBalance = (even: BreakEven): even is Balance => 'points' in even;

const OF_EACH_UNIT = ['tput_total', 'tput_input', 'tput_output', 'measured_w', 'own_usd_per_hour', 'own_kw'];

/** With the figures of the whole machine, which is what was bought. */
function whole(series: Series, point: Point): Point {
  const units = unitsOf(series, point);
  const figures = Object.entries(point.figures).flatMap(([name, value]) =>
    OF_EACH_UNIT.includes(name) ? (units ? [[name, value * units]] : []) : [[name, value]],
  );
  return { ...point, figures: Object.fromEntries(figures) };
}

export function breakEvenOf(series: Series, all: readonly Point[], offer: Offer, question: Question): BreakEven {
  const ownership = question.terms.usd.has(series.price_key) ? undefined : series.ownership;
  const quote = quoteOf(series, ownership ? all.map((point) => whole(series, point)) : all, question);
  if (!isMet(quote)) return { status: 'misses_target' };
  const outlay = outlayOf(series, quote.reading, quote.rate, 1);
  if (!outlay) return { status: quote.rate.basis === 'owned' ? 'hidden' : 'no_price' };
  const { tput_input: input, tput_output: output } = quote.reading.figures;
  if (input === undefined || !output) return { status: 'no_split' };

  const mtokPerHour = (3600 * (input + output)) / 1e6;
  const api_usd_per_mtok = (input * offer.input + output * offer.output) / (input + output);
  const electricity_usd_per_mtok = outlay.usd_per_busy_hour && outlay.usd_per_busy_hour / mtokPerHour;
  const capacity_per_month = 1e6 * mtokPerHour * HOURS_A_MONTH;
  const per = ownership ? 'machine' : series.per;
  const known = { per, points: quote.points, capacity_per_month, api_usd_per_mtok, electricity_usd_per_mtok };
  const savedPerToken = (api_usd_per_mtok - (electricity_usd_per_mtok ?? 0)) / 1e6;
  if (savedPerToken <= 0) return { status: electricity_usd_per_mtok ? 'electricity' : 'capacity', ...known };

  const tokens_per_month = outlay.usd_per_month / savedPerToken;
  const utilization = tokens_per_month / capacity_per_month;
  const balance: Balance = {
    status: utilization > 1 ? 'capacity' : 'reached',
    ...known,
    tokens_per_month,
    utilization,
  };
  if (!ownership) return balance;
  const wanted = offer.tokens_per_month ?? ownership.utilization * capacity_per_month;
  const served = Math.min(wanted, capacity_per_month);
  const months = ownership.price_usd / (served * savedPerToken);
  const limits = { is_capped: wanted > served, is_within_life: months <= 12 * ownership.lifetime_years };
  return { ...balance, payback: { months, utilization: served / capacity_per_month, ...limits } };
}
