// How a chart's series are not like for like.
import { INFERENCEX } from '../defaults.ts';
import { groupBy } from '../lists.ts';
import { listSome } from '../text.ts';
import type { Point, Series } from './curves.ts';
import { labelOf, type Names, workloadName } from './names.ts';

const METHODS = new Map([
  ['pitwall', "Pitwall's"],
  ['inferencex', "InferenceX's"],
  ['inferencex-agentic', "InferenceX's trace replay"],
  ['vllm-bench', 'vllm bench serve'],
  ['sglang-bench', "SGLang's bench_serving"],
  ['guidellm', 'GuideLLM'],
  ['aiperf', 'AIPerf'],
  ['genai-perf', 'GenAI-Perf'],
]);

export const methodName = (method: string): string => METHODS.get(method) ?? method;

export interface Aspect {
  title: string;
  of(series: Series, names: Names): string;
}

const MODEL: Aspect = { title: 'Model', of: ({ model }, names): string => labelOf(names, 'model', model) };
const PRECISION: Aspect = {
  title: 'Precision',
  of: ({ precision }, names): string => labelOf(names, 'precision', precision),
};
const LENGTHS: Aspect = { title: 'Lengths', of: workloadName };
const METHOD: Aspect = { title: 'Method', of: ({ method }): string => methodName(method) };
const PER: Aspect = { title: 'Counted', of: ({ per }): string => (per === 'gpu' ? 'Per GPU' : 'Per whole machine') };

export const ASPECTS = [MODEL, PRECISION, LENGTHS, METHOD, PER];

export const distinct = (values: readonly string[]): string[] => [...new Set(values)];

/** By InferenceX's own harness, and not by Pitwall or another tool. */
export const isPublished = ({ origin, method }: Series): boolean => origin !== 'own' && method.startsWith('inferencex');

/** From the files of `vllm bench serve`, AIPerf and the like, which no one publishes but the user has brought. */
export const isFromTool = (series: Series): boolean => series.origin === 'imported' && !isPublished(series);

function sideOf(series: Series): string {
  const { origin } = series;
  if (origin === 'imported') return isPublished(series) ? 'published' : 'imported';
  return origin === 'own' ? 'yours' : origin;
}

const MOST_NAMED = 4;

/** `Q8_0 (yours), FP4 (published)`. Null where all are alike. */
function valuesOf(aspect: Aspect, all: readonly Series[], names: Names): string | null {
  const groups = [...groupBy(all, (series) => aspect.of(series, names))];
  const hasSides = distinct(all.map(sideOf)).length > 1;
  const named = groups.map(([value, some]) =>
    hasSides ? `${value} (${distinct(some.map(sideOf)).join(' and ')})` : value,
  );
  return groups.length > 1 ? listSome(named, MOST_NAMED) : null;
}

const RECIPES =
  `InferenceX draws each length from ${100 * INFERENCEX.rangeRatio}–100% of the nominal one and sends more requests; ` +
  '--method inferencex does the same.';

const ONE_RECIPE =
  "Yours follow InferenceX's recipe, but with prompts of English words where it has random tokens, and a time to " +
  'first token that leaves out opening the connection.';

function methodsOf(all: readonly Series[], names: Names): string[] {
  const has = (method: string, isOwn?: boolean): boolean =>
    all.some((one) => one.method === method && (isOwn === undefined || isOwn === (one.origin === 'own')));
  const values = valuesOf(METHOD, all, names);
  const why =
    has('pitwall') && has('inferencex') ? RECIPES : 'Tools make their prompts and time their requests differently.';
  return [
    ...(values ? [`Methods differ: ${values}. ${why}`] : []),
    ...(has('inferencex', true) && has('inferencex', false) ? [ONE_RECIPE] : []),
  ];
}

const placesOf = (some: readonly Series[], names: Names): string =>
  listSome(distinct(some.map(({ machine, hardware }) => machine ?? labelOf(names, 'gpu', hardware))), MOST_NAMED);

/**
 * A sentence for each way in which these series are not like for like. For a chart's notes, and so its exports.
 * Only `points` tell of random weights that an engine serves under a name of its own.
 */
export function differencesAmong(all: readonly Series[], names: Names, points: readonly Point[] = []): string[] {
  const flagged = new Set(points.filter(({ flags }) => flags.includes('synthetic_weights')).map((one) => one.series));
  const random = all.filter(({ key, model }) => model.startsWith('shape:') || flagged.has(key));
  const whole = all.filter(({ per }) => per === 'machine');
  const isMixed = (some: readonly Series[]): boolean => some.length > 0 && some.length < all.length;
  const [models, precisions, lengths] = [MODEL, PRECISION, LENGTHS].map((aspect) => valuesOf(aspect, all, names));
  return [
    models && `Models differ: ${models}. So the curves do not rank the hardware.`,
    precisions && `Precisions differ: ${precisions}. Fewer bits are usually faster, and may answer less well.`,
    lengths && `Lengths differ: ${lengths}. A larger share of input raises the throughput of all tokens.`,
    ...methodsOf(all, names),
    isMixed(random) &&
      `The weights on ${placesOf(random, names)} are random: the speed is real, and the text means nothing.`,
    isMixed(whole) &&
      `Figures for ${placesOf(whole, names)} are of the whole machine, as no GPU was used or counted. The others are per GPU.`,
  ].filter((sentence) => typeof sentence === 'string');
}
