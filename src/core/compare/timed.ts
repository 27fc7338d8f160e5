// How a pair of compute or image results that did the same work is judged, and what is said of it.
import { hasFlag } from '../flags.ts';
import { formatCount, plural } from '../format.ts';
import type { Result } from '../result.ts';
import { isTimedResult, softwareOf, threadsOf } from '../timed-work.ts';
import { elapsedSample } from '../verdicts/timed-standings.ts';
import type { Headline, Uncertainty } from './headlines.ts';
import type { Pair } from './pair.ts';

/** What Pitwall's timing may be off by, for one count of the primes and for one image. */
const NOISE_MS = { compute: 2, image: 10 };

/** The time alone. Each rate is the same work over it, and would only be a second chance of a false alarm. */
export function timedHeadlines(a: Result, b: Result): Headline[] {
  const [before, after] = [a.metrics.elapsed_ms, b.metrics.elapsed_ms];
  if (!before || !after) return [];
  // A workflow may make several from one prompt.
  const images = (a.metrics.images ?? 1) / (a.metrics.completed || 1);
  const [label, noiseMs] =
    a.kind === 'image'
      ? [`Time for ${plural(images, 'image')}`, images * NOISE_MS.image]
      : ['Time to count', NOISE_MS.compute];
  return [{ metric: 'elapsed_ms', label, sign: 1, noise: noiseMs / before, length: null, isSecondary: false }];
}

/** From the spread that ranks a race, so that the two never disagree. */
export function timedUncertainty({ metrics }: Result): Uncertainty | null {
  const sample = elapsedSample(metrics);
  if (!sample || sample.count < 2) return null;
  const spread = { error: sample.std / sample.mean / Math.sqrt(sample.count), degrees: sample.count - 1 };
  return { down: spread, up: spread, isRepeated: true };
}

/** One N has one answer, so a side that gives another is broken, however fast. */
export function miscountOf(a: Result, b: Result): string | null {
  const [before, after] = [a.metrics.primes, b.metrics.primes];
  if (before === undefined || after === undefined || before === after) return null;
  return `A counted ${formatCount(before)} primes and B ${formatCount(after)}, so one of them is wrong.`;
}

/** A fallback is the likeliest cause of a large change, and is a regression like any other. */
export function fallbackOf(a: Result, b: Result): string | null {
  const [before, after] = [hasFlag(a, 'cpu_fallback'), hasFlag(b, 'cpu_fallback')];
  if (!isTimedResult(a) || before === after) return null;
  return after ? 'B fell back to the CPU, and A did not.' : 'A fell back to the CPU, and B did not.';
}

/** What may be under test, besides the machine. */
export function timedFacts(result: Result): Record<string, string | number | null> {
  if (result.kind === 'compute') return { ...softwareOf(result), threads: threadsOf(result) };
  const fallback = hasFlag(result, 'cpu_fallback') ? 'yes' : result.status === 'ok' ? 'no' : null;
  return { checkpoint: result.model_raw, ...softwareOf(result), cpu_fallback: fallback };
}

const BENCH_RACE: Record<string, string> = {
  compute: 'bench-race counts primes in Python on one thread, and Pitwall with code of its own',
  image: 'bench-race times an image with no warm-up and with its download, and Pitwall without either cost',
};

export function timedNotes(pairs: readonly Pair[]): string[] {
  const notes = pairs.flatMap(([a, b]) => {
    if (!a || !b || !isTimedResult(a.result) || a.result.kind !== b.result.kind) return [];
    const results = [a.result, b.result];
    if (a.result.method !== b.result.method) {
      const why = results.some(({ method }) => method === 'bench-race') && BENCH_RACE[a.result.kind];
      return why ? `${why}, so their times say nothing of each other. Measure both with Pitwall.` : [];
    }
    const isUnrepeated = a.spec && b.spec && results.some(({ metrics }) => metrics.completed === 1);
    return isUnrepeated
      ? 'One repeat has no interval, so no change can be told from chance. Run both with --repeat 5.'
      : [];
  });
  return [...new Set(notes)];
}
