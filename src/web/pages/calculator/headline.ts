// The answer in a sentence.
import { isMet, speedOf } from '../../../core/dashboard/calculator/quote.ts';
import type { Point } from '../../../core/dashboard/curves.ts';
import { lackingFor } from '../../../core/dashboard/measures.ts';
import { entryOf, labelOf } from '../../../core/dashboard/names.ts';
import { percent } from '../../../core/dashboard/rates.ts';
import { groupBy } from '../../../core/lists.ts';
import { type Bar, isRough, type Reckoning, type Row } from './reckoning.ts';
import {
  figureInWords,
  PER_WORDS,
  rangeInWords,
  speedInWords,
  TOKEN_WORDS,
  targetInWords,
  utilizationOf,
} from './words.ts';

const MOST_NAMED = 3;

function fastestOfSlow(rows: readonly Row[], { statistic }: Reckoning['asked']): Row | undefined {
  const best = ({ quote }: Row): number => speedOf(quote.reading, statistic) ?? 0;
  return rows.filter(({ quote }) => quote.status === 'too_slow').sort((a, b) => best(b) - best(a))[0];
}

/** Where nothing of the user's reaches the target, that is their answer. */
function shortfallOf({ rows, asked }: Reckoning): string {
  const own = rows.filter(({ series }) => series.origin === 'own');
  const slow = !own.some(({ quote }) => isMet(quote)) && fastestOfSlow(own, asked);
  return slow ? ` Yours is too slow: ${slow.place} reached ${speedInWords(slow.quote.points[0] as Point, asked)}.` : '';
}

function withoutBars({ rows, asked, measure }: Reckoning): string {
  const met = rows.filter(({ quote }) => isMet(quote));
  if (met.length > 0) {
    const who = met.length === 1 ? `${met[0]?.label} reaches` : `${met.length} series reach`;
    const hasRate = met.some(({ quote }) => !lackingFor(measure, quote.rate));
    const lacking = measure.needs && !hasRate ? measure.needs : `count of ${TOKEN_WORDS[asked.tokens]}`;
    return `${who} ${targetInWords(asked)}, but with no ${lacking} to go by.`;
  }
  const fastest = fastestOfSlow(rows, asked);
  const limit = asked.wait_s === undefined ? '' : ` with its first token within ${asked.wait_s} s`;
  const nearest =
    fastest && ` The fastest is ${fastest.label}, at ${speedInWords(fastest.quote.points[0] as Point, asked)}.`;
  return `Nothing here was measured at ${targetInWords(asked)}${limit}.${nearest ?? ''}`;
}

/** What a reader of this one line must not miss about a figure. */
function caveatsOf(bar: Bar, named: readonly Bar[], { asked, field }: Reckoning): string {
  const { series, quote, doubts } = bar;
  const { model, workload } = field.choice.slice;
  const isGuest = ({ series: one }: Bar): boolean => one.model !== model || one.workload !== workload;
  const share = asked.metric === 'cost' && utilizationOf(bar, asked);
  const caveats = [
    series.origin === 'overlay' && 'overlay',
    isGuest(bar)
      ? `another ${series.model === model ? 'workload' : 'model'}`
      : named.some((one) => !isGuest(one) && one.series.precision !== series.precision) &&
        labelOf(field.names, 'precision', series.precision),
    // An owned machine bears its idle hours, where the others may be taken to have none.
    share && share !== asked.utilization && `${percent(share)} busy`,
    quote.status === 'faster' && `at ${speedInWords(quote.points[0] as Point, asked)}`,
    doubts.some(({ code }) => code === 'long_wait') && 'slow to start',
    doubts.some(({ code }) => code === 'flagged') && 'flagged',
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
  const own = bars.filter(({ series }) => series.origin !== 'imported');
  const theirs = bars.filter((bar) => !own.includes(bar));
  const ranked = [...bars.slice(0, 1), ...own.slice(0, 1), ...firsts(theirs, vendorOf), ...bars];
  const named = firsts(ranked, ({ place, series }) => `${series.origin} ${place}`).slice(0, MOST_NAMED);
  const parts = bars
    .filter((bar) => named.includes(bar))
    .map((bar) => {
      const each = asked.metric === 'tput' ? ` per ${PER_WORDS[bar.series.per]}` : '';
      const figure = isRough(bar)
        ? `anywhere from ${rangeInWords(bar, asked)}`
        : figureInWords(bar.value, asked.metric);
      return `${figure}${each} on ${bar.place}${caveatsOf(bar, named, reckoning)}`;
    });
  const tokens = TOKEN_WORDS[asked.tokens];
  const what = {
    cost: `a million ${tokens} cost`,
    tput: `${tokens} a second come to`,
    per_mw: `${tokens} a second for each megawatt come to`,
  };
  const busy =
    asked.metric === 'cost' && asked.utilization < 1 && named.some(({ quote }) => quote.rate.basis !== 'owned');
  const terms = `${targetInWords(asked)}${busy ? ` and ${percent(asked.utilization)} utilisation` : ''}`;
  return `At ${terms}, ${what[asked.metric]} ${new Intl.ListFormat('en-GB').format(parts)}.${shortfallOf(reckoning)}`;
}
