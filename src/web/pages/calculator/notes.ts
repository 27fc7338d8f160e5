// What the bars rest on and what they leave out: for under the chart, and for its exports.
import { ROUGH } from '../../../core/dashboard/along.ts';
import { isMet } from '../../../core/dashboard/calculator/quote.ts';
import { differencesAmong } from '../../../core/dashboard/differences.ts';
import { lackingFor } from '../../../core/dashboard/measures.ts';
import { percent, termsInWords } from '../../../core/dashboard/rates.ts';
import { electricityInWords, purchaseInWords } from '../../../core/registry/own-cost.ts';
import { plainNumber } from '../../fields/amount.ts';
import { isBar, isRough, type Reckoning, type Row } from './reckoning.ts';
import { dollars, PER_WORDS } from './words.ts';

export function ownedInWords({ place, series: { ownership }, quote }: Row): string {
  if (!ownership) return `${place} is owned, and priced by what it cost at a utilisation of its own.`;
  const metered = quote.reading.figures.measured_w ? 'metered' : null;
  const electricity = electricityInWords(ownership, ownership.power_w === null ? metered : 'stated');
  return `${place} is owned: ${purchaseInWords(ownership)}. ${electricity}`;
}

function prices({ bars, asked }: Reckoning): string[] {
  return bars.flatMap((row) => {
    const { basis, usd_per_hour } = row.quote.rate;
    if (basis === 'owned') return [ownedInWords(row)];
    if (basis !== 'entered') return [termsInWords(asked.terms, asked.utilization)];
    const each = `${dollars(usd_per_hour)} an hour for each ${PER_WORDS[row.series.per]}`;
    return [`${row.place} is at your price: ${each}, at ${percent(asked.utilization)} utilisation.`];
  });
}

function leftOut({ rows, measure, asked }: Reckoning): string | false {
  const count = (status: Row['quote']['status']): number => rows.filter(({ quote }) => quote.status === status).length;
  const unvalued = rows.filter((row) => isMet(row.quote) && !isBar(row));
  const lacking = unvalued.filter(({ quote }) => lackingFor(measure, quote.rate)).length;
  const reasons = [
    [count('too_slow'), 'too slow'],
    [count('kept_waiting'), `with no first token within ${plainNumber(asked.wait_s ?? 0)} s`],
    [lacking, `with no ${measure.needs}`],
    [count('unplaced') + unvalued.length - lacking, 'without the figures'],
  ] as const;
  const said = reasons.flatMap(([some, why]) => (some > 0 ? [`${some} ${why}`] : []));
  return said.length > 0 && `Left out, of ${rows.length} series: ${said.join(', ')}.`;
}

/** The series that rank below their GPU's bar only because their points are far apart. */
function passedOver({ rows, bars, measure }: Reckoning): string | false {
  const sign = measure.better === 'lower' ? 1 : -1;
  const { length } = rows.filter(isBar).filter((row) => {
    const bar = bars.find(({ series }) => series.origin === 'imported' && series.price_key === row.series.price_key);
    return bar && !bars.includes(row) && sign * row.value < sign * bar.value;
  });
  return (
    length > 0 && `${length} more series may do better, but between points too far apart to tell. See Every series.`
  );
}

/** Each has a mark beside its bar. */
export const warningsOf = ({ doubts }: Row): string[] =>
  doubts.flatMap(({ code, words }) => (code === 'flagged' || code === 'long_wait' ? [words] : []));

export function notesOf(reckoning: Reckoning): string[] {
  const { bars, asked, field } = reckoning;
  const { metric, tokens, wait_s, statistic, terms } = asked;
  const shown = bars.map(({ series }) => series);
  const marks = [
    bars.some(({ quote }) => quote.status === 'faster') &&
      'A hollow bar is a measured point that is faster than the target; nothing slower gave more throughput.',
    bars.some(isRough) &&
      `A dashed bar (≈) lies between two points that differ over ${ROUGH}× in throughput, and ranks as the worse of them.`,
    bars.some((row) => warningsOf(row).length > 0) && '* rests on a point that is flagged, or slow to its first token.',
  ];
  const notes = [
    ...differencesAmong(shown, field.names),
    ...(metric === 'cost' ? prices(reckoning) : []),
    metric === 'cost' && tokens !== 'total' && `The whole cost is charged to the ${tokens} tokens.`,
    metric === 'per_mw' && `Power is provisioned and all-in: from the set ${terms.prices}, or as you stated it.`,
    wait_s !== undefined && `Only points whose ${statistic} first token comes within ${plainNumber(wait_s)} s count.`,
    marks.filter(Boolean).join(' '),
    passedOver(reckoning),
    leftOut(reckoning),
  ];
  return [...new Set(notes.flatMap((note) => note || []))];
}
