// The registry as the page has it, and the words for what is charted.
import type { Entry, Kind } from '../registry/entries.ts';
import { unknownPrefixOf } from '../registry/prefix.ts';
import type { Result } from '../result.ts';
import type { Series } from './curves.ts';

/** Stands for a model or a precision that a result does not name. */
export const UNKNOWN = 'unknown';

export function modelOf(names: Pick<Result, 'model' | 'model_prefix' | 'unregistered'>): string {
  return unknownPrefixOf(names) ?? names.model ?? UNKNOWN;
}

export interface Names {
  entries: { [K in Kind]: Record<string, Entry<K>> };
  price_sets: string[];
  default_prices: string;
}

/** A key may be any word, `constructor` included. */
export function entryOf<K extends Kind>(names: Names, kind: K, key: string | null): Entry<K> | undefined {
  const entries: Record<string, Entry<K>> = names.entries[kind];
  return key !== null && Object.hasOwn(entries, key) ? entries[key] : undefined;
}

export function labelOf(names: Names, kind: Kind, key: string | null): string {
  if (key === null || key === UNKNOWN) return `Unknown ${kind === 'gpu' ? 'hardware' : kind}`;
  return entryOf(names, kind, key)?.label ?? key;
}

type Named = Pick<Series, 'hardware' | 'framework' | 'spec_method' | 'disagg'> &
  Partial<Pick<Series, 'machine' | 'variant' | 'conditions'>>;

/** `B200 · TensorRT-LLM · MTP`. It leaves out the model, workload and precision, which a chart mostly has one of. */
export function seriesName(series: Named, names: Names): string {
  const { machine, hardware, framework, spec_method, disagg, variant, conditions } = series;
  const place = machine ?? labelOf(names, 'gpu', hardware);
  const engine = framework && labelOf(names, 'framework', framework);
  const words = [place, engine, spec_method?.toUpperCase(), disagg && 'disaggregated', variant, conditions];
  return words.filter(Boolean).join(' · ');
}

const tokens = (length: number | null): string =>
  length === null ? 'any' : length > 0 && length % 1024 === 0 ? `${length / 1024}k` : `${length}`;

/** `8k in / 1k out`. */
export function workloadName({ workload, isl, osl }: Pick<Series, 'workload' | 'isl' | 'osl'>, names: Names): string {
  if (workload === 'agentic') return 'Agentic traces';
  if (isl === null && osl === null) return 'Lengths not stated';
  const lengths = `${isl === null ? 'Own prompt' : `${tokens(isl)} in`} / ${tokens(osl)} out`;
  const named = Object.entries(names.entries.sequence).find(([, entry]) => entry.isl === isl && entry.osl === osl);
  return named && named[0] !== workload ? `${named[1].label ?? named[0]} (${lengths})` : lengths;
}

type Aspect = (series: Series, names: Names) => string;

/** Where a chart's series differ in one of these, every label states it. */
const ASPECTS: Aspect[] = [
  ({ model }, names): string => labelOf(names, 'model', model),
  ({ precision }, names): string => labelOf(names, 'precision', precision),
  workloadName,
];

/** Stated only by labels that would otherwise be alike. */
const LAST_RESORTS: Aspect[] = [
  ({ hardware }, names): string => labelOf(names, 'gpu', hardware),
  ({ method }): string => method,
  ({ key }): string => key.slice(0, 4),
];

/** By key. No two are alike. */
export function seriesLabels(all: readonly Series[], names: Names): Map<string, string> {
  const labels = new Map(all.map((series) => [series.key, seriesName(series, names)]));
  const add = ({ key }: Series, words: string): unknown => labels.set(key, `${labels.get(key)} · ${words}`);
  for (const aspect of ASPECTS) {
    if (new Set(all.map((series) => aspect(series, names))).size < 2) continue;
    for (const series of all) add(series, aspect(series, names));
  }
  for (const series of all) {
    if (series.per === 'machine' && all.some(({ per }) => per === 'gpu')) add(series, 'whole machine');
    if (series.origin === 'own' && !series.machine && all.some(({ origin }) => origin !== 'own')) add(series, 'yours');
    if (series.origin === 'overlay') add(series, 'overlay');
  }
  for (const aspect of LAST_RESORTS) {
    const before = new Map(labels);
    for (const series of all) {
      const twins = all.filter(({ key }) => before.get(key) === before.get(series.key));
      if (new Set(twins.map((twin) => aspect(twin, names))).size > 1) add(series, aspect(series, names));
    }
  }
  return labels;
}
