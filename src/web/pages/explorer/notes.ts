// What a chart's figures rest on, and what it leaves out.
import { percent, termsInWords } from '../../../core/dashboard/rates.ts';
import { plural } from '../../../core/format.ts';
import { listSome } from '../../../core/text.ts';
import type { Field } from '../../dashboard/field.ts';
import { dotsOf, isFlagged } from './option.ts';
import type { Scene } from './scene.ts';
import type { RunSpan } from './span.ts';
import type { Lack } from './traces.ts';

const MOST_NAMED = 4;

const some = (words: string[]): string => listSome([...new Set(words)], MOST_NAMED);

/** A sentence for each reason, with its remedy. */
export function leftOut({ drawing: { traces, x, y } }: Scene, { terms }: Field): string[] {
  const reasons: Record<Lack, [string, string]> = {
    price: [`no price in the set ${terms.prices}`, 'Enter your own price, or choose another set or tier.'],
    power: [`no power in the set ${terms.prices}`, 'Enter your own power, or choose another set.'],
    x: [`no figure for “${x.title}”`, 'Choose another statistic or measure for the X axis.'],
    y: [`no figure for “${y.title}”`, 'Choose another measure for the Y axis.'],
  };
  return Object.entries(reasons).flatMap(([lack, [reason, remedy]]) => {
    const tags = traces.flatMap(({ lacks, tag }) => lacks.filter((one) => one === lack).map(() => tag));
    return tags.length > 0 ? [`${plural(tags.length, 'point')} left out for ${reason} (${some(tags)}). ${remedy}`] : [];
  });
}

function runsInWords({ dates }: Scene, { date, run, pool }: RunSpan): string {
  if (dates.length > 0) return 'Each curve is one run: the newest of its series on a chosen date.';
  if (run) return `The curves are of run ${run}.`;
  const by = date ? ` up to ${date}` : '';
  return pool
    ? `Each curve pools every run of its series${by}, so it may join different dates and images.`
    : `Each curve is its series’ newest run${by}.`;
}

export function notesOf(scene: Scene, { terms, others }: Field, span: RunSpan): string[] {
  const { drawing } = scene;
  const { traces, x, y } = drawing;
  const dots = dotsOf(drawing);
  const bases = new Set(y.needs === 'price' ? dots.map(({ rate }) => rate.basis) : []);
  const busy = traces.flatMap(({ series: { ownership }, dots }) =>
    ownership && dots[0]?.rate.basis === 'owned' ? percent(ownership.utilization) : [],
  );
  const isUnpowered = dots.some(
    ({ rate, point: { figures } }) => rate.basis === 'owned' && !figures.own_kw && !figures.measured_w,
  );
  const dominated = traces.reduce((sum, trace) => sum + trace.dots.length - trace.frontier.length, 0);
  const flagged = dots.filter(isFlagged).length;
  const lines = [
    [
      x.group === 'Load'
        ? 'Lines join the best point of their series at each concurrency.'
        : 'Lines join the points that no other of their series beats on both axes.',
      drawing.isFrontierOnly && dominated > 0 && `Hidden: ${plural(dominated, 'dominated point')}.`,
      flagged > 0 && `Hollow: ${plural(flagged, 'flagged point')}.`,
      runsInWords(scene, span),
      (span.run || span.date) &&
        traces.some(({ series }) => series.origin === 'overlay' || others.some(({ key }) => key === series.key)) &&
        'An overlay, and series of yours that you added, are drawn whatever their run and date.',
    ],
    [
      bases.has(terms.tier) && termsInWords(terms),
      bases.has('owned') && `Your machines are priced by what they cost to own and run, at ${some(busy)} utilisation.`,
      isUnpowered && 'Electricity is left out where a machine’s power was neither metered nor stated.',
      bases.has('entered') && 'Prices that you entered replace the listed ones.',
      y.needs === 'power' &&
        `Power is provisioned and all-in, not measured: from the set ${terms.prices}, unless you gave your own.`,
    ],
    [
      traces.some(({ series }) => series.disagg) &&
        /_(in|out)put$/.test(y.key) &&
        'Disaggregated figures count the GPUs of both pools.',
      traces.some(({ series }) => series.per === 'machine') &&
        y.unit.includes('{per}') &&
        'A series with no count of GPUs is drawn for its whole machine.',
    ],
  ];
  return lines.map((line) => line.filter(Boolean).join(' ')).filter(Boolean);
}
