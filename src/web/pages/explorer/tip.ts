import { isPublished } from '../../../core/dashboard/differences.ts';
import { formatInUnit, formatMeasure, type Measure, unitOf } from '../../../core/dashboard/measures.ts';
import { formatLoad } from '../../../core/format.ts';
import { tooltip } from '../../charts/style.ts';
import { type Dot, shortRun, type Trace } from './traces.ts';

export function tipOf({ label, series }: Trace, dot: Dot, { x, y }: Record<'x' | 'y', Measure>): HTMLElement {
  const { point } = dot;
  const figure = (measure: Measure, value: number): [string, string] => [
    measure.group === 'More' ? measure.title : measure.group,
    formatInUnit(value, unitOf(measure, [series])),
  ];
  const hits = point.figures.server_gpu_cache_hit_rate;
  const rows: [string, string | null][] = [
    figure(y, dot.y),
    ...(x.group === 'Load' ? [] : [figure(x, dot.x)]),
    ['Load', point.concurrency === null && point.rate === null ? null : formatLoad(point)],
    ['GPUs', point.gpus ? `${point.gpus}` : null],
    ['Parallelism', point.parallelism],
    ['Cache hits', hits === undefined || y.key === 'cache_hit' ? null : `${formatMeasure(100 * hits)}%`],
    [isPublished(series) ? 'Image' : 'Version', point.version],
    ['Run', [shortRun(point.run_id), point.date].filter(Boolean).join(' · ')],
    ['Flags', point.flags.join(', ')],
  ];
  const tip = tooltip(
    label,
    rows.filter((row): row is [string, string] => Boolean(row[1])),
  );
  tip.classList.replace('max-w-64', 'max-w-80');
  for (const value of tip.querySelectorAll('.tabular-nums')) value.classList.add('wrap-anywhere', 'text-right');
  return tip;
}
