// A chart's figures: each curve at the target, which is also the legend, and then every point.
import type { Point } from '../../core/dashboard/curves.ts';
import { formatMeasure, type Measure, unitOf } from '../../core/dashboard/measures.ts';
import { rateOf, TIER_WORDS } from '../../core/dashboard/rates.ts';
import { ABSENT, formatCount, formatMetric, plural } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import { doubtsOf } from '../../core/verdicts/standings.ts';
import type { Chosen } from './chosen.ts';
import type { Markup } from './html.ts';
import type { Curve } from './panels.ts';
import { type Column, distinct, fold, table } from './parts.ts';
import { swatch } from './plot.ts';
import { COST, figureOf, OUTPUT_COST, roughRangeOf, type Standing, THROUGHPUT } from './target.ts';

const shown = (value: number | undefined): string => (value === undefined ? ABSENT : formatMeasure(value));

function priceOf({ series, points }: Curve, { terms, names }: Chosen): string {
  const { basis, usd_per_hour } = rateOf(series, (points[0] as Point).figures, terms, names);
  if (basis === null || usd_per_hour === undefined) return ABSENT;
  if (basis === 'owned') return "Its owner's cost";
  const hourly = `$${usd_per_hour.toLocaleString('en-US', { minimumFractionDigits: 2, maximumFractionDigits: 4 })}`;
  return `${hourly} a ${series.per === 'gpu' ? 'GPU' : 'machine'}-hour, ${basis === 'entered' ? 'as given' : TIER_WORDS[basis].label.toLowerCase()}`;
}

export function legend(standings: readonly Standing[], target: number | null, across: string, chosen: Chosen): Markup {
  const series = standings.map(({ curve }) => curve.series);
  const at = (title: string, measure: Measure): Column<Standing> => ({
    title: `${title} at ${target}`,
    unit: unitOf(measure, series),
    cell({ curve, found }): string {
      const figure = found.status === 'within' ? shown(figureOf(measure, found, curve.series, chosen)) : ABSENT;
      const range = roughRangeOf({ curve, found }, measure, chosen);
      return range ? `≈${figure} (${range.map(shown).join('–')})` : figure;
    },
  });
  const span = ({ curve }: Standing): string => {
    const speeds = curve.points.flatMap(({ figures }) => figures[across] || []).sort((a, b) => a - b);
    return distinct([speeds[0], speeds.at(-1)])
      .map(formatMeasure)
      .join('–');
  };
  const columns: Column<Standing>[] = [
    { title: 'Curve', isText: true, cell: ({ curve }): Markup => swatch(curve) },
    at('Throughput', THROUGHPUT),
    at('Cost', COST),
    { title: 'Measured', unit: 'tok/s per user', cell: span },
    { title: 'Price', isText: true, cell: ({ curve }): string => priceOf(curve, chosen) },
  ];
  return table(`${plural(standings.length, 'curve')} of the chart`, columns, standings);
}

export interface Row {
  curve: Curve;
  point: Point;
  result: Result;
}

export function pointTable(rows: readonly Row[], across: Measure, chosen: Chosen): Markup {
  const series = distinct(rows.map(({ curve }) => curve.series));
  const metric = (title: string, unit: string, name: string): Column<Row> => ({
    ...{ title, unit },
    cell: ({ result }): string => formatMetric(result, name),
  });
  const derived = (title: string, unit: string, measure: Measure): Column<Row> => ({
    ...{ title, unit },
    cell: ({ curve, point }): string => shown(figureOf(measure, point, curve.series, chosen)),
  });
  const statistic = across.key.replace('_intvty', '');
  const isOneCurve = distinct(rows.map(({ curve }) => curve)).length === 1;

  const load = ({ point }: Row): string =>
    point.rate === null ? formatCount(point.concurrency) : `${point.rate} req/s`;
  const columns: Column<Row>[] = [
    { title: rows.some(({ point }) => point.rate !== null) ? 'Users or rate' : 'Users', cell: load },
    { title: 'GPUs', cell: ({ point }): string => (point.gpus ? formatCount(point.gpus) : ABSENT) },
    { title: 'Split', isText: true, cell: ({ point }): string | null => point.parallelism },
    metric('Speed', `tok/s per user, ${statistic}`, across.key),
    metric('TTFT', `ms, ${statistic}`, `${statistic}_ttft_ms`),
    metric('TTFT', 'ms, p99', 'p99_ttft_ms'),
    metric('Output', 'tok/s in all', 'output_throughput'),
    derived('In and out', unitOf(THROUGHPUT, series), THROUGHPUT),
    ...(rows.some(({ point }) => point.figures.tput_total) ? [] : [metric('Prompt', 'tok/s', 'prefill_tok_s')]),
    derived('Cost', '$ per M tokens', COST),
    derived('Cost', '$ per M output', OUTPUT_COST),
    { title: 'Flags', isText: true, cell: ({ result }): string => doubtsOf(result).join(', ') },
  ];
  return fold(
    rows.length,
    'point',
    table('Every point', columns, rows, ({ curve }) => (isOneCurve ? '' : curve.label)),
  );
}
