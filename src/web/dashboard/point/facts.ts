// A point in words.
import { wordOf } from '../../../core/dashboard/conditions.ts';
import type { Point, Series } from '../../../core/dashboard/curves.ts';
import { isPublished, methodName } from '../../../core/dashboard/differences.ts';
import { formatMeasure, type Measure, measured, unitOf, Y_MEASURES } from '../../../core/dashboard/measures.ts';
import { labelOf, type Names, workloadName } from '../../../core/dashboard/names.ts';
import type { PointDetail } from '../../../core/dashboard/point-detail.ts';
import { type Rate, type Terms, TIER_WORDS } from '../../../core/dashboard/rates.ts';
import { formatCount, formatLoad, plural } from '../../../core/format.ts';
import { purchaseInWords } from '../../../core/registry/own-cost.ts';
import type { Facts } from '../../../core/run-facts.ts';

function gpusOf(
  { gpus }: Point,
  { prefill_gpus, decode_gpus }: PointDetail['setup'] = {},
  isSplit = false,
): string | null {
  if (!gpus) return gpus === 0 ? 'None: it ran on the CPU' : null;
  const hasPools = isSplit && typeof prefill_gpus === 'number' && typeof decode_gpus === 'number';
  return hasPools ? `${formatCount(gpus)}: ${prefill_gpus} prefill, ${decode_gpus} decode` : formatCount(gpus);
}

/** What is undefined does not apply, and is left out. What is null is unknown. */
const stated = (facts: Facts): Facts =>
  Object.fromEntries(Object.entries(facts).filter(([, one]) => one !== undefined));

export function servingFacts(point: Point, series: Series, names: Names, detail?: PointDetail): Facts {
  const model = labelOf(names, 'model', series.model);
  const engine = series.framework && labelOf(names, 'framework', series.framework);
  return stated({
    Model: model,
    Weights: detail?.model_raw && ![model, series.model].includes(detail.model_raw) ? detail.model_raw : undefined,
    Precision: series.precision && labelOf(names, 'precision', series.precision),
    Machine: series.machine ?? undefined,
    Hardware: series.hardware && labelOf(names, 'gpu', series.hardware),
    GPUs: gpusOf(point, detail?.setup, series.disagg),
    Parallelism: point.parallelism ?? undefined,
    Engine: engine && [engine, detail?.backend, series.disagg && 'disaggregated'].filter(Boolean).join(', '),
    Speculation: series.spec_method?.toUpperCase(),
  });
}

export function measuringFacts(point: Point, series: Series, names: Names, detail?: PointDetail): Facts {
  const { completed, failed } = detail?.metrics ?? {};
  const settings = Object.entries(detail?.setup ?? {}).map(([name, value]) => `${name} ${wordOf(value)}`);
  return stated({
    Lengths: [workloadName(series, names), series.variant !== 'CPU' && series.variant].filter(Boolean).join(' · '),
    Conditions: series.conditions,
    Load:
      formatLoad(point) +
      (point.rate && point.concurrency ? `, at most ${formatCount(point.concurrency)} at once` : ''),
    Requests:
      completed === undefined
        ? undefined
        : `${formatCount(completed)} succeeded${failed ? `, ${formatCount(failed)} failed` : ''}`,
    Method: [methodName(series.method), detail?.api && `${detail.api} API`].filter(Boolean).join(', '),
    [isPublished(series) ? 'Image' : 'Version']: point.version,
    Date: point.date,
    Label: detail?.label ?? undefined,
    Settings: (!isPublished(series) && settings.join(', ')) || undefined,
  });
}

export interface Row {
  title: string;
  unit: string;
  cells: (number | undefined)[];
}

const TOKEN_COLUMNS = ['total', 'input', 'output'];

/** Each family of measures, by all, input and output tokens. A row with no figure is left out. */
export function tokenRows(point: Point, series: Series, rate: Rate): Row[] {
  return Y_MEASURES.filter(({ key }) => key.endsWith('_total'))
    .map((first) => {
      const cells = TOKEN_COLUMNS.map((tokens) => {
        const measure = Y_MEASURES.find(({ key }) => key === first.key.replace(/total$/, tokens)) as Measure;
        return measured(measure, point, rate, series);
      });
      return { title: first.group, unit: unitOf(first, [series]), cells };
    })
    .filter(({ cells }) => cells.some((cell) => cell !== undefined));
}

const LATENCY_ROWS = [
  ['intvty', 'Interactivity', 'tok/s per user'],
  ['ttft_ms', 'Time to first token', 'ms'],
  ['tpot_ms', 'Time per output token', 'ms'],
  ['itl_ms', 'Gap between chunks', 'ms'],
  ['e2el_ms', 'End-to-end latency', 'ms'],
] as const;

export function latencyRows(metrics: Record<string, number>, statistics: readonly string[]): Row[] {
  return LATENCY_ROWS.map(([name, title, unit]) => {
    const cells = statistics.map((statistic) => metrics[`${statistic}_${name}`]);
    const isLong = unit === 'ms' && cells.every((cell) => cell === undefined || cell >= 1000);
    return { title, unit: isLong ? 's' : unit, cells: isLong ? cells.map((cell) => cell && cell / 1000) : cells };
  }).filter(({ cells }) => cells.some((cell) => cell !== undefined));
}

function priceInWords({ usd_per_hour, basis }: Rate, series: Series, terms: Terms): string {
  if (!usd_per_hour || !basis) return 'It has no price, so it has no cost. Enter one under Your prices.';
  const price = `Cost rests on $${formatMeasure(usd_per_hour)} an hour for each ${series.per === 'gpu' ? 'GPU' : 'machine'}`;
  if (basis === 'entered') return `${price}, which you entered.`;
  if (basis !== 'owned')
    return `${price}: ${TIER_WORDS[basis].meaning}, estimated in the set ${terms.prices}, at 100% utilisation.`;
  return `${price}: ${series.ownership ? purchaseInWords(series.ownership) : 'its purchase price over its life'}, with electricity where its power is known.`;
}

/** What its cost and provisioned energy rest on. */
export function basisInWords(point: Point, series: Series, rate: Rate, terms: Terms): string {
  const from = terms.kw.has(series.price_key)
    ? 'which you entered'
    : point.figures.own_kw
      ? 'as stated for it'
      : 'all in';
  return [
    priceInWords(rate, series, terms),
    rate.kw && `Provisioned energy rests on ${formatMeasure(rate.kw)} kW, ${from}.`,
    series.disagg && point.gpus && `Every figure is over all ${plural(point.gpus, 'GPU')}, of both pools.`,
  ]
    .filter(Boolean)
    .join(' ');
}
