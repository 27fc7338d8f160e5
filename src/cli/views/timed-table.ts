// The standings of a compute or an image race.

import { workName } from '../../core/compute/words.ts';
import { ABSENT, formatCount, formatEstimate, formatMs, formatNumber, plural } from '../../core/format.ts';
import { isBatched } from '../../core/image/records.ts';
import type { Result } from '../../core/result.ts';
import type { TimedSpec } from '../../core/spec.ts';
import { capitalized, oneLine } from '../../core/text.ts';
import { formatElapsed, paceScale, rankTimed, type TimedStanding } from '../../core/verdicts/timed-standings.ts';
import { type Column, figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';
import { doubts } from './sweep-tables.ts';

type Columns = Column<TimedStanding>[];

const metric = (title: string, name: string, format = formatMs): Column<TimedStanding> =>
  figure<TimedStanding>(title, ({ result }) => format(result.metrics[name]));

const LANE = text<TimedStanding>('Lane', ({ name }) => name);

const CHECKS: Record<string, string> = { known: 'against π(N)', machines: 'between machines' };

const OWN: Record<TimedSpec['kind'], Columns> = {
  compute: [
    metric('Threads', 'threads', formatCount),
    metric('Primes', 'primes', formatCount),
    text<TimedStanding>('Checked', ({ result, rank }) =>
      rank === null ? '' : (CHECKS[String(result.details.checked)] ?? 'no'),
    ),
  ],
  image: [metric('Steps/s', 'steps_per_s', formatNumber), metric('Images', 'images', formatCount)],
};

const STAGES: Columns = [
  metric('Queue', 'queue_ms'),
  metric('Load', 'load_ms'),
  metric('Text encoding', 'text_encode_ms'),
  metric('Sampling', 'sample_ms'),
  metric('Decoding', 'decode_ms'),
];

function headingOf(spec: TimedSpec): string {
  if (spec.kind === 'compute') return workName(spec);
  const what = spec.workflow
    ? 'from a workflow'
    : `of ${spec.width}×${spec.height}, ${plural(spec.steps, 'step')} of ${spec.sampler}`;
  return `${plural(spec.count, 'image')} ${what}`;
}

export function timedTables(spec: TimedSpec, results: readonly Result[], names: readonly string[]): string[] {
  const { standings } = rankTimed(results, names);
  const [first] = standings;
  if (!first) return [];
  const known = (columns: Columns): Columns =>
    columns.filter(({ cell }) => standings.some((one) => cell(one) !== ABSENT));
  const { unit, scaled } = paceScale(spec.kind, first.pace?.value);
  const heading = headingOf(spec);
  const columns = [
    figure<TimedStanding>('', ({ rank }) => (standings.length > 1 && rank !== null ? `#${rank}` : '')),
    LANE,
    figure<TimedStanding>('Time', ({ elapsed }) => formatElapsed(elapsed)),
    figure<TimedStanding>(capitalized(unit), ({ pace }) => formatEstimate(scaled(pace))),
    ...known(OWN[spec.kind]),
    text<TimedStanding>('', ({ result }) => doubts(result)),
  ];
  const stages = known([metric(results.some(isBatched) ? 'Batch' : 'Image', 'image_ms'), ...STAGES]);
  const timed = standings.filter(({ rank }) => rank !== null);
  return [
    '',
    ...(first.name.includes(heading) ? [] : [paint('bold', oneLine(heading))]),
    ...table(columns, standings),
    ...(spec.repeat > 1 ? [paint('dim', `Times are the median of ${spec.repeat} repeats, with 95% intervals.`)] : []),
    ...(stages.length > 0 ? ['', 'By stage', ...table([LANE, ...stages], timed)] : []),
  ];
}
