// A section for each compute or image race: its lanes as bars, and an image's stages and pictures.

import type { AnyRunWithResults } from '../../core/api.ts';
import { formatCount, formatEstimate, formatMs, formatNumber } from '../../core/format.ts';
import { isBatched } from '../../core/image/records.ts';
import { groupBy } from '../../core/lists.ts';
import type { Result } from '../../core/result.ts';
import type { Estimate } from '../../core/stats.ts';
import { listSome } from '../../core/text.ts';
import { isTimedResult, threadsOf, workOf } from '../../core/timed-work.ts';
import { doubtsOf } from '../../core/verdicts/standings.ts';
import { PACES, paceScale, rankTimed, type TimedStanding } from '../../core/verdicts/timed-standings.ts';
import { type Bar, bars } from './bars.ts';
import type { Chosen } from './chosen.ts';
import { type Content, html } from './html.ts';
import { type Ink, inksOf, modelLabel, namerOf } from './lanes.ts';
import { type Column, daysOf, distinct, list, type Section, shortId, table } from './parts.ts';

type Kind = keyof typeof PACES;

/** bench-race counts no repeats of an image, so it has no rank, and its figure stands with no interval. */
function paceOf({ pace, result: { kind, status, metrics } }: TimedStanding): Estimate | null {
  const value = metrics[PACES[kind as Kind].metric];
  return pace ?? (status === 'ok' && value ? { value, margin: null } : null);
}

const time = (title: string, metric: string): Column<TimedStanding> => ({
  title,
  cell: ({ result }): string => formatMs(result.metrics[metric]),
});

const ownColumns = (hasBatches: boolean): Record<Kind, Column<TimedStanding>[]> => ({
  compute: [
    time('Time', 'elapsed_ms'),
    { title: 'Threads', cell: ({ result }): string => formatCount(threadsOf(result)) },
    { title: 'Primes', cell: ({ result }): string => formatCount(result.metrics.primes) },
  ],
  image: [
    { title: 'Steps', unit: 'steps/s', cell: ({ result }): string => formatNumber(result.metrics.steps_per_s) },
    time(hasBatches ? 'A batch' : 'An image', 'image_ms'),
    time('Queueing', 'queue_ms'),
    time('Loading', 'load_ms'),
    time('Text encoding', 'text_encode_ms'),
    time('Sampling', 'sample_ms'),
    time('Decoding', 'decode_ms'),
  ],
});

const columnsOf = (
  kind: Kind,
  { unit, scaled }: ReturnType<typeof paceScale>,
  hasBatches: boolean,
): Column<TimedStanding>[] => [
  { title: 'Lane', isText: true, cell: ({ name }): string => name },
  { title: 'Pace', unit, cell: (one): string => formatEstimate(scaled(paceOf(one))) },
  ...ownColumns(hasBatches)[kind],
  {
    ...{ title: 'Flags', isText: true },
    cell: ({ result }): string => (result.status === 'ok' ? doubtsOf(result).join(', ') : result.status),
  },
];

function picturesOf({ run }: AnyRunWithResults, standings: TimedStanding[], { gallery }: Chosen): Content {
  if (run.spec?.kind !== 'image' || !gallery.runs.has(run.id)) return null;
  const { workflow, prompt, negative_prompt } = run.spec;
  const quote = (title: string, text: string): Content =>
    !workflow && text && html`<h3>${title}</h3><blockquote>${text}</blockquote>`;
  const figures = standings.flatMap(({ name, result }) => {
    const source = gallery.sources.get(result.id);
    return source
      ? html`<figure><img src="${source}" alt="The first image of ${name}"><figcaption>${name}</figcaption></figure>`
      : [];
  });
  return [
    quote('Prompt', prompt),
    quote('Negative prompt', negative_prompt),
    figures.length > 0 && html`<div class="pictures">${figures}</div>`,
  ];
}

function sectionOf(whole: AnyRunWithResults, results: Result[], chosen: Chosen): Section {
  const { run } = whole;
  const [first] = results as [Result];
  const kind = first.kind as Kind;
  // An imported run does not number its lanes.
  const field = results.map((result, lane) => ({ ...result, lane }));
  const { standings, verdict } = rankTimed(field, results.map(namerOf(whole, chosen.names)));
  const inks = inksOf(results.map(({ hardware }) => hardware));
  const scale = paceScale(kind, Math.max(...standings.map((one) => paceOf(one)?.value ?? 0)));
  const barOf = (standing: TimedStanding): Bar => {
    const [{ status, lane }, estimate] = [standing.result, scale.scaled(paceOf(standing))];
    const figure = status === 'ok' ? formatEstimate(estimate) : status;
    return { label: standing.name, ink: inks[lane] as Ink, estimate, figure };
  };
  const checkpoints = listSome(distinct(results.map((result) => modelLabel(result, chosen.names))), 3);
  const notes = [
    standings.some(({ pace }) => pace?.margin != null)
      ? "Bars are the median repeat's. Whiskers, ± and brackets give 95% intervals."
      : 'The uncertainty of these figures is not known.',
    first.method !== 'pitwall' &&
      `${first.method} measured these by its own method, so they cannot be set beside Pitwall's.`,
  ];
  return {
    title: kind === 'compute' ? `Compute race: ${workOf(first)}` : `Image race of ${checkpoints}: ${workOf(first)}`,
    about: [run.label, `Run ${shortId(run.id)}`, daysOf(results)].filter(Boolean).join(' · '),
    // Another tool's repeats have no spread, which the verdict would put down to there being only one.
    verdicts: first.method === 'pitwall' ? verdict : [],
    body: [
      bars({ title: 'Pace', unit: `${scale.unit} · higher is better` }, standings.map(barOf)),
      table('The lanes of the race', columnsOf(kind, scale, results.some(isBatched)), standings),
      list(notes, 'notes'),
      picturesOf(whole, standings, chosen),
    ],
    omissions: [],
  };
}

export function timedSections(chosen: Chosen): Section[] {
  return chosen.runs.flatMap((whole) =>
    [...groupBy(whole.results.filter(isTimedResult), (result) => `${result.kind} ${workOf(result)}`).values()]
      .filter((results) => results.some(({ status }) => status === 'ok'))
      .map((results) => sectionOf(whole, results, chosen)),
  );
}
