import { isDoubt } from '../flags.ts';
import { foldQuantization } from '../fleet/model-names.ts';
import { formatEstimate, plural } from '../format.ts';
import type { Result } from '../result.ts';
import { type Estimate, ratioOf, relativeMargin, type Sample } from '../stats.ts';
import { handicapOf } from './disturbed.ts';

/** A phase's figure and its place among the lanes. Both are null where it was not measured. */
export interface Placing {
  estimate: Estimate | null;
  rank: number | null;
}

export interface Standing {
  result: Result;
  name: string;
  /** Milliseconds to load the model. */
  load: Placing;
  /** Milliseconds to the first token, which unlike an engine's own prompt time has one clock for all. */
  prompt: Placing;
  /** Prompt tokens per second: by the engines' clocks when every lane has one, else all by TTFT. */
  promptSpeed: number | null;
  /** Tokens per second after the first. */
  generation: Placing;
}

/** A race at one prompt length, fastest generation first. */
export interface Heat {
  isl: number | null;
  standings: Standing[];
  verdict: string[];
}

/** An interval wider than this share of its figure says more about the machine than about the lanes. */
export const WIDE = 0.25;

function sampleOf({ status, metrics }: Result, metric: 'ttft' | 'tpot'): Sample | null {
  const [mean, std] = [metrics[`mean_${metric}_ms`], metrics[`std_${metric}_ms`]];
  const count = metric === 'tpot' ? metrics.tpot_count : metrics.completed;
  return status === 'ok' && mean && std !== undefined && count ? { mean, std, count } : null;
}

function estimateOf(sample: Sample | null, value: (mean: number) => number): Estimate | null {
  if (sample === null) return null;
  const margin = relativeMargin(sample);
  return { value: value(sample.mean), margin: margin === null ? null : margin * value(sample.mean) };
}

const ttftOf = (result: Result): Estimate | null => estimateOf(sampleOf(result, 'ttft'), (ms) => ms);
const speedOf = (result: Result): Estimate | null => estimateOf(sampleOf(result, 'tpot'), (ms) => 1000 / ms);

function loadOf({ status, metrics }: Result): Estimate | null {
  return status !== 'ok' || metrics.load_ms === undefined ? null : { value: metrics.load_ms, margin: null };
}

function promptSpeedOf({ metrics }: Result, field: Result[]): number | null {
  const byEngine = field.every((other) => other.status !== 'ok' || other.metrics.engine_prefill_tok_s !== undefined);
  const { engine_prefill_tok_s, prefill_tok_s, mean_input_tokens, median_ttft_ms } = metrics;
  if (byEngine || engine_prefill_tok_s === undefined) return prefill_tok_s ?? null;
  return mean_input_tokens && median_ttft_ms ? (1000 * mean_input_tokens) / median_ttft_ms : null;
}

function place(result: Result, field: Result[], figure: (of: Result) => Estimate | null, better: 1 | -1): Placing {
  const estimate = figure(result);
  if (estimate === null) return { estimate, rank: null };
  const ahead = field.filter((other) => better * ((figure(other)?.value ?? estimate.value) - estimate.value) > 0);
  return { estimate, rank: ahead.length + 1 };
}

type Entrant = Pick<Standing, 'name' | 'result'>;

/** Only across machines, where the flag is raised. On one machine, such a difference is what the race is about. */
function unlikeWeights(first: Entrant, second: Entrant): string[] {
  const [one, other] = [first, second].map(({ result }) => foldQuantization(result.precision_raw ?? '').toUpperCase());
  const areUnlike = doubtsOf(first.result).includes('different_quantisation') && one && other && one !== other;
  return areUnlike ? [`${first.name} ran ${one} against ${other}`] : [];
}

function duel(standings: Standing[], metric: 'ttft' | 'tpot', title: string, faster: string): string[] {
  const [first, second] = standings
    .flatMap(({ name, result }) => {
      const sample = sampleOf(result, metric);
      return sample ? [{ name, result, sample }] : [];
    })
    .sort((a, b) => a.sample.mean - b.sample.mean);
  if (!first || !second) return [];
  const ratio = ratioOf(second.sample, first.sample);
  const times = `${formatEstimate(ratio)} times`;
  if (ratio.margin === null) {
    return [
      `${title}: ${first.name} was ${times} ${faster} ${second.name}, in one try, so the uncertainty is unknown.`,
    ];
  }
  if (ratio.value - ratio.margin <= 1) {
    const why = ratio.margin > WIDE * ratio.value ? 'noisy' : 'close';
    return [`${title}: too ${why} to call between ${first.name} and ${second.name} (${times}, 95% interval).`];
  }
  const handicap = handicapOf(second.result, first.result);
  const caveats = [...(handicap ? [`${second.name} was ${handicap}`] : []), ...unlikeWeights(first, second)];
  const but = caveats.length > 0 ? `, but ${caveats.join(', and ')}` : '';
  return [`${title}: ${first.name} is ${times} ${faster} ${second.name} (95% interval)${but}.`];
}

function doubt(result: Result, estimate: Estimate): string {
  return estimate.margin === null
    ? 'one request, so the uncertainty is unknown'
    : `95% interval over ${plural(result.metrics.completed ?? 0, 'request')}`;
}

function solo({ name, result, prompt, generation }: Standing): string[] {
  if (prompt.estimate === null) return [];
  const ttft = `${formatEstimate(prompt.estimate)} ms`;
  return generation.estimate === null
    ? [`${name} starts in ${ttft} (${doubt(result, prompt.estimate)}); its speed could not be measured.`]
    : [
        `${name} generates ${formatEstimate(generation.estimate)} tok/s and starts in ${ttft} ` +
          `(${doubt(result, generation.estimate)}).`,
      ];
}

function raceVerdict(standings: Standing[]): string[] {
  const finishers = standings.filter(({ result }) => result.status === 'ok');
  if (finishers.length < 2) return finishers.flatMap(solo);
  return [
    ...duel(finishers, 'ttft', 'Prompt processing', 'as quick to its first token as'),
    ...duel(finishers, 'tpot', 'Generation', 'as fast as'),
  ];
}

/** Ranks a race's lanes apart for loading, prompt processing and generation, at each prompt length. */
export function rankRace(results: readonly Result[], names: readonly string[]): Heat[] {
  const lengths = [...new Set(results.map((result) => result.isl))].sort((a, b) => (a ?? 0) - (b ?? 0));
  return lengths.map((isl) => {
    const field = results.filter((result) => result.isl === isl);
    const order = ({ generation, prompt }: Standing): number =>
      generation.rank ?? field.length + (prompt.rank ?? field.length + 1);
    const standings = field
      .map((result) => ({
        result,
        name: names[result.lane] ?? result.model_raw ?? '',
        load: place(result, field, loadOf, -1),
        prompt: place(result, field, ttftOf, -1),
        promptSpeed: promptSpeedOf(result, field),
        generation: place(result, field, speedOf, 1),
      }))
      .sort((a, b) => order(a) - order(b) || a.result.lane - b.result.lane);
    return { isl, standings, verdict: raceVerdict(standings) };
  });
}

/** The codes of the flags that cast doubt on a result's figures, which random weights do not. */
export function doubtsOf({ flags }: Result): string[] {
  return flags.map(({ code }) => code).filter(isDoubt);
}
