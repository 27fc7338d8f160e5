// The answer in a sentence.
import { isMet, speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { groupBy } from '../../../core/dashboard/editions.ts';
import { entryOf } from '../../../core/dashboard/names.ts';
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

/** What a reader of this one line must not miss about a figure. */
function caveatsOf({ series, quote, doubts }: Bar, { asked, field }: Reckoning): string {
  const { model, workload } = field.choice.slice;
  const caveats = [
    series.model !== model ? 'another model' : series.workload !== workload && 'another workload',
    quote.status === 'faster' && `at ${speedInWords(quote.points[0] as Point, asked)}`,
    doubts.some(({ code }) => code === 'long_wait') && 'slow to start',
  ].filter(Boolean);
  return caveats.length > 0 ? ` (${caveats.join(', ')})` : '';
}

/** Names the best, the user's own, and each other vendor's best, and then the runners-up while there is room. */
export function headlineOf(reckoning: Reckoning): string {
  const { bars, asked, field } = reckoning;
  if (bars.length === 0) return withoutBars(reckoning);
  const vendorOf = ({ series }: Bar): string => entryOf(field.names, 'gpu', series.hardware)?.vendor ?? '';
  const firsts = (some: Bar[], keyOf: (bar: Bar) => string): Bar[] =>
    [...groupBy(some, keyOf).values()].map(([first]) => first as Bar);
  const own = bars.filter(({ series }) => series.origin === 'own');
  const theirs = bars.filter((bar) => !own.includes(bar));
  const ranked = [...bars.slice(0, 1), ...own.slice(0, 1), ...firsts(theirs, vendorOf), ...bars];
  const named = firsts(ranked, ({ place }) => place).slice(0, MOST_NAMED);
  const parts = bars
    .filter((bar) => named.includes(bar))
    .map((bar) => {
      const each = asked.metric === 'tput' ? ` per ${PER_WORDS[bar.series.per]}` : '';
      const figure = `${isRough(bar) ? 'about ' : ''}${figureInWords(bar.value, asked.metric)}${each}`;
      return `${figure} on ${bar.place}${caveatsOf(bar, reckoning)}`;
    });
  const tokens = TOKEN_WORDS[asked.tokens];
  const what = {
    cost: `a million ${tokens} cost`,
    tput: `${tokens} a second come to`,
    per_mw: `${tokens} a second for each megawatt come to`,
  };
  return `At ${targetInWords(asked)}, ${what[asked.metric]} ${new Intl.ListFormat('en-GB').format(parts)}.`;
}
