// Everything that can be put on an axis, with its unit and its arithmetic.
import type { Figures, Point, Series } from './curves.ts';
import type { Rate } from './rates.ts';

export const STATISTICS = ['median', 'mean', 'p75', 'p90', 'p95', 'p99'] as const;
export const LATENCIES = ['intvty', 'e2el_ms', 'ttft_ms'] as const;
const TOKENS = ['total', 'input', 'output'] as const;

export type Statistic = (typeof STATISTICS)[number];

/** A measured point, or one between two. */
export type Reading = Pick<Point, 'gpus'> & { figures: Figures };

export interface Measure {
  key: string;
  /** For a picker. */
  group: string;
  title: string;
  /** `{per}` stands for GPU or machine: see `unitOf`. */
  unit: string;
  better: 'higher' | 'lower';
  /** What it takes beside what was measured. */
  needs?: 'price' | 'power';
  formula(reading: Reading, rate: Rate, series: Pick<Series, 'per'>): number | undefined;
}

const stored =
  (name: string, scale = 1): Measure['formula'] =>
  ({ figures }): number =>
    (figures[name] ?? Number.NaN) * scale;

const ACROSS = {
  intvty: { group: 'Interactivity', unit: 'tok/s per user', better: 'higher', scale: 1 },
  e2el_ms: { group: 'End-to-end latency', unit: 's', better: 'lower', scale: 0.001 },
  ttft_ms: { group: 'Time to first token', unit: 's', better: 'lower', scale: 0.001 },
} as const;

/** Such as `median_intvty`, `median_e2el` and `p99_ttft`. */
export const X_MEASURES: Measure[] = LATENCIES.flatMap((latency) =>
  STATISTICS.map((statistic) => {
    const { scale, ...look } = ACROSS[latency];
    const name = `${statistic}_${latency}`;
    return {
      ...look,
      key: name.replace(/_ms$/, ''),
      title: `${look.group}, ${statistic}`,
      formula: stored(name, scale),
    };
  }),
);

type Family = Omit<Measure, 'title' | 'formula'> & { from(speed: number, rate: Required<Rate>): number };

const FAMILIES: Family[] = [
  { key: 'tput', group: 'Throughput', unit: 'tok/s per {per}', better: 'higher', from: (speed): number => speed },
  {
    ...{ key: 'cost', group: 'Cost', unit: '$ per million tokens', better: 'lower', needs: 'price' },
    from: (speed, { usd_per_hour }): number => (usd_per_hour * 1e6) / (3600 * speed),
  },
  {
    ...{ key: 'per_mw', group: 'Throughput per megawatt', unit: 'tok/s per MW', better: 'higher', needs: 'power' },
    from: (speed, { kw }): number => (1000 * speed) / kw,
  },
  {
    ...{ key: 'energy', group: 'Provisioned energy', unit: 'J per token', better: 'lower', needs: 'power' },
    from: (speed, { kw }): number => (1000 * kw) / speed,
  },
];

const TOKEN_WORDS = { total: 'all tokens', input: 'input tokens', output: 'output tokens' };

const byTokens = ({ from, ...family }: Family): Measure[] =>
  TOKENS.map((tokens) => ({
    ...family,
    key: `${family.key}_${tokens}`,
    title: `${family.group}, ${TOKEN_WORDS[tokens]}`,
    formula: ({ figures }, rate): number => from(figures[`tput_${tokens}`] ?? Number.NaN, rate as Required<Rate>),
  }));

const MEASURED = { group: 'Measured energy', better: 'lower' } as const;
const MORE = { group: 'More', better: 'higher' } as const;

/** Such as `tput_total`, `cost_output`, `per_mw_input`, `energy_total` and `measured_j_output`. */
export const Y_MEASURES: Measure[] = [
  ...FAMILIES.flatMap(byTokens),
  ...TOKENS.map((tokens) => {
    const [key, title] = [`measured_j_${tokens}`, `Measured energy, ${TOKEN_WORDS[tokens]}`];
    return { ...MEASURED, key, title, unit: 'J per token', formula: stored(key) };
  }),
  { ...MEASURED, key: 'measured_w', title: 'Measured power', unit: 'W per {per}', formula: stored('measured_w') },
  {
    ...{ ...MORE, key: 'tput_deployment', title: 'Throughput of the whole deployment, all tokens', unit: 'tok/s' },
    formula: ({ figures, gpus }, _, { per }): number =>
      (figures.tput_total ?? Number.NaN) * (per === 'gpu' ? (gpus ?? Number.NaN) : 1),
  },
  {
    ...{ ...MORE, key: 'tput_prefill', title: 'Input throughput of the prefill pool', unit: 'tok/s per prefill GPU' },
    formula: stored('input_tput_per_prefill_gpu'),
  },
  {
    ...{ ...MORE, key: 'tput_decode', title: 'Output throughput of the decode pool', unit: 'tok/s per decode GPU' },
    formula: stored('output_tput_per_decode_gpu'),
  },
  {
    ...{ ...MORE, key: 'cache_hit', title: 'GPU cache hit rate', unit: '%' },
    formula: stored('server_gpu_cache_hit_rate', 100),
  },
];

export const measureOf = (key: string | undefined, among: readonly Measure[]): Measure | undefined =>
  among.find((measure) => measure.key === key);

/** Undefined where a figure, a price or a power is missing. Only a share can truly be zero. */
export function measured(measure: Measure, reading: Reading, rate: Rate, series: Series): number | undefined {
  const value = measure.formula(reading, rate, series) ?? Number.NaN;
  return Number.isFinite(value) && (value > 0 || (value === 0 && measure.unit === '%')) ? value : undefined;
}

/** With what these series count by. */
export function unitOf({ unit }: Measure, series: readonly Pick<Series, 'per'>[]): string {
  const [hasGpus, hasMachines] = (['gpu', 'machine'] as const).map((one) => series.some(({ per }) => per === one));
  return unit.replace('{per}', hasMachines ? (hasGpus ? 'GPU or machine' : 'machine') : 'GPU');
}

/** The price or the power that a measure rests on, where the rate does not have it. */
export function lackingFor({ needs }: Measure, rate: Rate | undefined): Measure['needs'] {
  return needs && !(needs === 'price' ? rate?.usd_per_hour : rate?.kw) ? needs : undefined;
}

/** Three significant figures, however small: a token may cost a fraction of a cent. */
export function formatMeasure(value: number): string {
  const digits = Math.abs(value) >= 100 ? { maximumFractionDigits: 0 } : SIGNIFICANT;
  return value.toLocaleString('en-US', digits);
}

/** `$0.52 per million tokens`, `80.0%`, `1,234 tok/s per GPU`. */
export function formatInUnit(value: number, unit: string): string {
  if (unit.startsWith('$')) return `$${formatMeasure(value)}${unit.slice(1)}`;
  return `${formatMeasure(value)}${unit === '%' ? '' : ' '}${unit}`;
}

const SIGNIFICANT = { minimumSignificantDigits: 3, maximumSignificantDigits: 3 };
