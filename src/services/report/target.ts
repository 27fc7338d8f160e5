// What each curve of a chart gives at one interactivity, and the verdict that follows.
import { type AtTarget, atTarget, isWideGap } from '../../core/dashboard/along.ts';
import type { Series } from '../../core/dashboard/curves.ts';
import {
  formatMeasure,
  type Measure,
  measured,
  measureOf,
  type Reading,
  unitOf,
  Y_MEASURES,
} from '../../core/dashboard/measures.ts';
import { rateOf } from '../../core/dashboard/rates.ts';
import { isDoubt } from '../../core/flags.ts';
import { listSome } from '../../core/text.ts';
import type { Chosen } from './chosen.ts';
import type { DrawnCurve } from './panels.ts';

const measure = (key: string): Measure => measureOf(key, Y_MEASURES) as Measure;

export const THROUGHPUT = measure('tput_total');
export const COST = measure('cost_total');
export const OUTPUT_COST = measure('cost_output');

type Pricing = Pick<Chosen, 'terms' | 'names'>;

export function figureOf(of: Measure, reading: Reading, series: Series, { terms, names }: Pricing): number | undefined {
  return measured(of, reading, rateOf(series, reading.figures, terms, names), series);
}

/** In tok/s, the likeliest to be asked about first. */
const USUAL_TARGETS = [50, 40, 60, 30, 75, 25, 100, 20, 125, 150, 15, 200, 10, 250, 300, 5, 400, 500, 2, 1];

/** The usual one that most curves span. Null where none spans any. */
export function usualTarget(curves: readonly DrawnCurve[], across: string): number | null {
  const counts = USUAL_TARGETS.map(
    (target) => curves.filter(({ points }) => atTarget(points, target, across).status === 'within').length,
  );
  const most = Math.max(...counts);
  return most > 0 ? (USUAL_TARGETS[counts.indexOf(most)] as number) : null;
}

export interface Standing {
  curve: DrawnCurve;
  found: AtTarget;
}

/** A figure at the target is as doubtful as the points on either side of it. */
export function doubtsAtTarget(standings: readonly Standing[]): string[] {
  const flagged = standings.flatMap(({ curve, found }) => {
    const points = found.status === 'within' ? found.between : found.status === 'faster' ? [found.nearest] : [];
    const codes = [...new Set(points.flatMap(({ flags }) => flags.filter(isDoubt)))];
    return codes.length > 0 ? [`${curve.label} (${codes.join(', ')})`] : [];
  });
  return flagged.length > 0 ? [`Flagged points lie behind the figures of ${listSome(flagged, 3)}.`] : [];
}

/** What the two points either side give, the lower first, where they are too far apart to read between. */
export function roughRangeOf({ curve, found }: Standing, of: Measure, pricing: Pricing): number[] | undefined {
  if (found.status !== 'within' || !isWideGap(found.between.map(({ figures }) => figures.tput_total))) return undefined;
  const [a, b] = found.between.map((point) => figureOf(of, point, curve.series, pricing));
  return a && b ? [Math.min(a, b), Math.max(a, b)] : undefined;
}

interface Ranked {
  curve: DrawnCurve;
  value: number;
  words: string;
  /** The interactivity of its nearest point, for a curve that was measured only above the target. */
  above?: number;
}

/** As in the Calculator, a guess across a wide gap is told as a range, and ranks as its worse point does. */
function ranked(standings: readonly Standing[], of: Measure, across: string, pricing: Pricing): Ranked[] {
  const shown = (value: number): string => `${of === COST ? '$' : ''}${formatMeasure(value)}`;
  const rows = standings.flatMap(({ curve, found }): Ranked[] => {
    const reading = found.status === 'within' ? found : found.status === 'faster' ? found.nearest : null;
    const range = roughRangeOf({ curve, found }, of, pricing);
    const value = range?.[of.better === 'higher' ? 0 : 1] ?? (reading && figureOf(of, reading, curve.series, pricing));
    if (!value) return [];
    const words = range ? `anywhere from ${range.map(shown).join(' to ')}` : shown(value);
    return [{ curve, value, words, above: found.status === 'faster' ? found.nearest.figures[across] : undefined }];
  });
  return rows.sort((a, b) => (of.better === 'higher' ? b.value - a.value : a.value - b.value));
}

/** A curve whose every point is above the target meets it too, so it may win with its nearest point. */
const where = ({ above }: Ranked): string => (above ? ` (at ${formatMeasure(above)}, its nearest point)` : '');

export function targetVerdicts(
  standings: readonly Standing[],
  target: number,
  across: string,
  pricing: Pricing,
): string[] {
  const opening = `At ${target.toLocaleString('en-US')} tok/s per user,`;
  const [fastest, next, ...rest] = ranked(standings, THROUGHPUT, across, pricing);
  if (!fastest)
    return standings.some(({ found }) => found.status === 'too_slow')
      ? [`No curve reaches ${target} tok/s per user.`]
      : [];
  const rate = (one: Ranked): string => `${one.words} ${unitOf(THROUGHPUT, [one.curve.series])}${where(one)}`;
  const costs = ranked(standings, COST, across, pricing);
  const [cheapest, second] = costs;
  const price = cheapest && `${cheapest.words} per million tokens${where(cheapest)}`;
  if (!next)
    return [
      `${opening} ${fastest.curve.label} gives ${rate(fastest)} of input and output${price ? `, for ${price}` : ''}.`,
    ];
  const verdicts: string[] = [];
  // A GPU's throughput and a whole machine's are not to be ranked together.
  if ([next, ...rest].every(({ curve }) => curve.series.per === fastest.curve.series.per)) {
    verdicts.push(
      `${opening} ${fastest.curve.label} gives the most throughput: ${rate(fastest)}. Next is ${next.curve.label}, with ${rate(next)}.`,
    );
  }
  if (cheapest) {
    const lead = verdicts.length > 0 ? 'There,' : opening;
    const among = costs.length < rest.length + 2 ? ' of those with a price' : '';
    verdicts.push(
      second
        ? `${lead} ${cheapest.curve.label} is the cheapest${among}: ${price}. Next is ${second.curve.label}, at ${second.words}${where(second)}.`
        : `${lead} ${cheapest.curve.label} costs ${price}. No other curve that is as fast has a price.`,
    );
  }
  const yours = costs.findIndex(({ curve }) => curve.series.origin === 'own');
  const own = yours > 1 && costs[yours];
  // It is what the report was written for, wherever it ranks.
  if (own) verdicts.push(`${own.curve.label} costs ${own.words} per million tokens${where(own)}.`);
  return verdicts;
}
