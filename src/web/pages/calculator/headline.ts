// The answer in a sentence.
import { isMet, speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { labelOf } from '../../../core/dashboard/names.ts';
import { isRough } from './notes.ts';
import type { Bar, Reckoning, Row } from './reckoning.ts';
import { figureInWords, PER_WORDS, speedInWords, TOKEN_WORDS, targetInWords } from './words.ts';

const MOST_NAMED = 3;

function withoutBars({ rows, asked, measure }: Reckoning): string {
  const met = rows.filter(({ quote }) => isMet(quote));
  if (met.length > 0) {
    const who = met.length === 1 ? `${met[0]?.label} reaches` : `${met.length} series reach`;
    const hasRate = met.some(({ quote: { rate } }) => (measure.needs === 'price' ? rate.usd_per_hour : rate.kw));
    const lacking = measure.needs && !hasRate ? measure.needs : `count of ${TOKEN_WORDS[asked.tokens]}`;
    return `${who} ${targetInWords(asked)}, but with no ${lacking} to go by.`;
  }
  const best = ({ quote }: Row): number => speedOf(quote.reading, asked.statistic) ?? 0;
  const [fastest] = rows.filter(({ quote }) => quote.status === 'too_slow').sort((a, b) => best(b) - best(a));
  const limit = asked.wait_s === undefined ? '' : ` with its first token within ${asked.wait_s} s`;
  const nearest =
    fastest && ` The fastest is ${fastest.label}, at ${speedInWords(fastest.quote.points[0] as Point, asked)}.`;
  return `Nothing here was measured at ${targetInWords(asked)}${limit}.${nearest ?? ''}`;
}

/** The best, then the user's own, then the runners-up. */
export function headlineOf(reckoning: Reckoning): string {
  const { bars, asked, field } = reckoning;
  const [best, ...rest] = bars;
  if (!best) return withoutBars(reckoning);
  const placeOf = ({ series }: Bar): string => series.machine ?? labelOf(field.names, 'gpu', series.hardware);
  const isOwn = ({ series }: Bar): number => Number(series.origin === 'own');
  const named = [best, ...rest.toSorted((a, b) => isOwn(b) - isOwn(a))]
    .filter((bar, at, all) => all.findIndex((one) => placeOf(one) === placeOf(bar)) === at)
    .slice(0, MOST_NAMED);
  const parts = bars
    .filter((bar) => named.includes(bar))
    .map((bar) => {
      const each = asked.metric === 'tput' ? ` per ${PER_WORDS[bar.series.per]}` : '';
      const figure = `${isRough(bar) ? 'about ' : ''}${figureInWords(bar.value, asked.metric)}${each}`;
      const faster = bar.quote.status === 'faster' ? ` (at ${speedInWords(bar.quote.points[0] as Point, asked)})` : '';
      return `${figure} on ${placeOf(bar)}${faster}`;
    });
  const tokens = TOKEN_WORDS[asked.tokens];
  const what = {
    cost: `a million ${tokens} cost`,
    tput: `${tokens} a second come to`,
    per_mw: `${tokens} a second for each megawatt come to`,
  };
  return `At ${targetInWords(asked)}, ${what[asked.metric]} ${new Intl.ListFormat('en-GB').format(parts)}.`;
}
