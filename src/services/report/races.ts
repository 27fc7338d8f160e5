// A section for each race: its lanes as bars, at each length of prompt.
import type { AnyRunWithResults } from '../../core/api.ts';
import { DEFAULT_PROMPT } from '../../core/defaults.ts';
import { formatCount, formatEstimate, formatMs, formatNumber } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import type { AnyRun } from '../../core/run.ts';
import type { Estimate } from '../../core/stats.ts';
import { listSome } from '../../core/text.ts';
import { doubtsOf, type Heat, rankRace, type Standing } from '../../core/verdicts/standings.ts';
import { type Bar, bars } from './bars.ts';
import type { Chosen } from './chosen.ts';
import { type Content, html, type Markup } from './html.ts';
import { type Ink, inksOf, modelLabel, namerOf } from './lanes.ts';
import { type Column, daysOf, distinct, list, type Section, shortId, table } from './parts.ts';

/** Another tool's race has no spread to rank by, and its figure stands with no interval. */
function bare({ status, metrics }: Result, name: string): Estimate | null {
  const value = metrics[`mean_${name}`] ?? metrics[`median_${name}`];
  return status === 'ok' && value ? { value, margin: null } : null;
}

const speedOf = ({ generation, result }: Standing): Estimate | null => generation.estimate ?? bare(result, 'intvty');
const waitOf = ({ prompt, result }: Standing): Estimate | null => prompt.estimate ?? bare(result, 'ttft_ms');

const COLUMNS: Column<Standing>[] = [
  { title: 'Lane', isText: true, cell: ({ name }): string => name },
  { title: 'Generation', unit: 'tok/s', cell: (one): string => formatEstimate(speedOf(one)) },
  { title: 'First token', unit: 'ms', cell: (one): string => formatEstimate(waitOf(one)) },
  { title: 'Prompt', unit: 'tok/s', cell: ({ promptSpeed }): string => formatNumber(promptSpeed) },
  { title: 'Load', cell: ({ load }): string => formatMs(load.estimate?.value) },
  { title: 'In', unit: 'tokens', cell: ({ result }): string => formatCount(result.metrics.mean_input_tokens) },
  { title: 'Out', unit: 'tokens', cell: ({ result }): string => formatCount(result.metrics.mean_output_tokens) },
  { title: 'Requests', cell: ({ result }): string => formatCount(result.metrics.completed) },
  {
    title: 'Energy',
    unit: 'J per output token',
    cell: ({ result }): string => formatNumber(result.metrics.measured_j_per_output_token),
  },
  {
    ...{ title: 'Flags', isText: true },
    cell: ({ result }): string => (result.status === 'ok' ? doubtsOf(result).join(', ') : result.status),
  },
];

function heatOf({ isl, standings }: Heat, inks: readonly Ink[]): Markup {
  const barsOf = (figure: (standing: Standing) => Estimate | null): Bar[] =>
    standings.map((standing) => {
      const [{ status, lane }, estimate] = [standing.result, figure(standing)];
      return {
        label: standing.name,
        ink: inks[lane] as Ink,
        estimate,
        figure: status === 'ok' ? formatEstimate(estimate) : status,
      };
    });
  return html`${isl !== null && html`<h3>Prompt of ${formatCount(isl)} tokens</h3>`}
    <div class="charts">
    ${bars({ title: 'Generation', unit: 'tok/s · higher is better' }, barsOf(speedOf))}
    ${bars({ title: 'Time to first token', unit: 'ms · lower is better' }, barsOf(waitOf))}
    </div>${table('The lanes of the race', COLUMNS, standings)}`;
}

/** Null unless the race had a written prompt, and its texts were asked for. */
function promptOf({ spec }: AnyRun, { order }: Chosen): string | null {
  return order.withText && spec?.kind === 'race' && spec.isl.length === 0 ? (spec.prompt ?? DEFAULT_PROMPT) : null;
}

function prunedReplies(run: AnyRun, chosen: Chosen): string[] {
  if (!run.pruned_at || promptOf(run, chosen) === null) return [];
  return [`The replies of run ${shortId(run.id)}, which the retention rule removed on ${run.pruned_at.slice(0, 10)}.`];
}

function texts({ run, results }: AnyRunWithResults, nameOf: (result: Result) => string, chosen: Chosen): Content {
  const prompt = promptOf(run, chosen);
  if (prompt === null) return null;
  const quote = (title: string, text: string | undefined): Content =>
    text && html`<h3>${title}</h3><blockquote>${text}</blockquote>`;
  return [
    quote('Prompt', prompt),
    results.map((result) => quote(`Reply of ${nameOf(result)}`, chosen.replies.get(result.id))),
  ];
}

function sectionOf(whole: AnyRunWithResults, raced: Result[], chosen: Chosen): Section {
  const { run } = whole;
  const nameOf = namerOf(whole, chosen.names);
  // An imported run does not number its lanes.
  const names = distinct(raced.map(nameOf));
  const field = raced.map((result) => ({ ...result, lane: names.indexOf(nameOf(result)) }));
  const inks = inksOf(names.map((_, lane) => field.find((result) => result.lane === lane)?.hardware ?? null));
  const heats = rankRace(field, names);
  const hasIntervals = heats.some(({ standings }) =>
    standings.some((one) => speedOf(one)?.margin ?? waitOf(one)?.margin),
  );
  const note = hasIntervals
    ? 'Bars are means. Whiskers and ± give 95% intervals.'
    : 'The uncertainty of these figures is not known.';
  return {
    title: `Race of ${listSome(distinct(raced.map((result) => modelLabel(result, chosen.names))), 3)}`,
    about: [run.label, `Run ${shortId(run.id)}`, daysOf(raced)].filter(Boolean).join(' · '),
    verdicts: heats.flatMap(({ isl, verdict }) =>
      // Generation is the headline, and comes last in a terminal.
      verdict
        .toReversed()
        .map((line) => (heats.length > 1 && isl !== null ? `At ${formatCount(isl)} tokens – ${line}` : line)),
    ),
    body: [heats.map((heat) => heatOf(heat, inks)), list([note], 'notes'), texts(whole, nameOf, chosen)],
    omissions: prunedReplies(run, chosen),
  };
}

export function raceSections(chosen: Chosen): Section[] {
  return chosen.runs.flatMap((whole) => {
    const raced = whole.results.filter(({ kind }) => kind === 'race');
    return raced.some(({ status }) => status === 'ok') ? [sectionOf(whole, raced, chosen)] : [];
  });
}
