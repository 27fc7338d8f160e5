// The figures of a GPU's entry, and those that follow from them. What is unknown is undefined.
import type { Terms } from '../../../core/dashboard/rates.ts';
import { formatCount } from '../../../core/format.ts';
import type { Entry } from '../../../core/registry/entries.ts';

export interface Gpu {
  key: string;
  label: string;
  entry: Entry<'gpu'>;
  color: string;
  isOwn: boolean;
  /** US dollars an hour, on the terms that the link holds. */
  usd?: number;
}

export interface Spec {
  key: string;
  label: string;
  unit: string;
  /** Several, smallest first, where products of one name differ. */
  values(gpu: Gpu): number[];
  /** It is a capacity of one GPU, so it can be divided by that GPU's power or price. */
  isCapacity?: boolean;
}

const known = (value: number | undefined): number[] => (value === undefined ? [] : [value]);
const either = (value: number | undefined, variants: number[]): number[] =>
  value === undefined ? [...new Set(variants)].sort((a, b) => a - b) : [value];

const memory: Spec['values'] = ({ entry: { specs } }) =>
  either(specs?.memory_gb, specs?.memory_options_gb ?? Object.keys(specs?.bandwidth_by_memory_gb ?? {}).map(Number));
const bandwidth: Spec['values'] = ({ entry: { specs = {} } }) =>
  either(
    specs.bandwidth_gb_s,
    [specs.bandwidth_by_cores, specs.bandwidth_by_memory_gb].flatMap((by) => Object.values(by ?? {})),
  );

const compute = (precision: 'fp4' | 'fp8' | 'bf16'): Spec => ({
  ...{ key: precision, label: precision.toUpperCase(), unit: 'TFLOPS', isCapacity: true },
  values: ({ entry }) => known(entry.specs?.[`${precision}_tflops`]),
});

const linked =
  (field: 'scale_up_gb_s' | 'scale_up_gpus' | 'scale_out_gbit_s'): Spec['values'] =>
  ({ entry }): number[] =>
    known(entry.topology?.[field]);

/** Summed over a scale-up domain, in the unit a thousand times larger. */
const ofDomain =
  (values: Spec['values']): Spec['values'] =>
  (gpu): number[] =>
    linked('scale_up_gpus')(gpu).flatMap((gpus) => values(gpu).map((value) => (gpus * value) / 1000));

export const SPECS: Spec[] = [
  { key: 'memory', label: 'Memory', unit: 'GB', values: memory, isCapacity: true },
  { key: 'bandwidth', label: 'Bandwidth', unit: 'GB/s', values: bandwidth, isCapacity: true },
  compute('fp4'),
  compute('fp8'),
  compute('bf16'),
  { key: 'tdp', label: 'TDP', unit: 'W', values: ({ entry }) => known(entry.tdp_w) },
  { key: 'price', label: 'Price', unit: '$/h', values: ({ usd }) => known(usd) },
  { key: 'scale_up', label: 'Scale-up', unit: 'GB/s', values: linked('scale_up_gb_s'), isCapacity: true },
  { key: 'domain', label: 'Domain', unit: 'GPUs', values: linked('scale_up_gpus') },
  { key: 'domain_memory', label: 'Domain memory', unit: 'TB', values: ofDomain(memory) },
  { key: 'domain_bandwidth', label: 'Domain bandwidth', unit: 'TB/s', values: ofDomain(bandwidth) },
  { key: 'scale_out', label: 'Scale-out', unit: 'Gbit/s', values: linked('scale_out_gbit_s'), isCapacity: true },
];

export const PERS = ['gpu', 'watt', 'dollar'] as const;

export function specPer(spec: Spec, per: (typeof PERS)[number]): Spec {
  if (per === 'gpu' || !spec.isCapacity) return spec;
  const [words, unit] = per === 'watt' ? ['watt of TDP', 'W'] : ['dollar an hour', '$/h'];
  return {
    ...{ key: spec.key, label: `${spec.label} per ${words}`, unit: `${spec.unit} per ${unit}` },
    values: (gpu) =>
      known(per === 'watt' ? gpu.entry.tdp_w : gpu.usd).flatMap((by) => spec.values(gpu).map((value) => value / by)),
  };
}

/** Of the largest variant. */
export const figureOf = (spec: Spec, gpu: Gpu): number | undefined => spec.values(gpu).at(-1);

export const plain = (value: number): string =>
  value >= 1e9
    ? value.toExponential(2)
    : value >= 1000
      ? formatCount(value)
      : value.toLocaleString('en-US', { maximumSignificantDigits: 3 });

export function textOf(spec: Spec, gpu: Gpu): string {
  const values = spec.values(gpu);
  const write = spec.key === 'price' ? (usd: number): string => (usd < 0.1 ? plain(usd) : usd.toFixed(2)) : plain;
  return (values.length > 1 ? [values[0], values.at(-1)] : values).map((value) => write(value as number)).join('–');
}

export function priceOf(key: string, { prices }: Entry<'gpu'>, terms: Terms): number | undefined {
  return (
    terms.usd.get(key) ??
    (prices && Object.hasOwn(prices, terms.prices) ? prices[terms.prices]?.[terms.tier] : undefined)
  );
}

export const creditsOf = (gpus: readonly Gpu[]): string[] => [
  ...new Set(gpus.flatMap(({ entry }) => entry.sources ?? [])),
];
