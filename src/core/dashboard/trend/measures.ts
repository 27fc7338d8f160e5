// What a trend can be of.
import { type Measure, measureOf, X_MEASURES, Y_MEASURES } from '../measures.ts';

const latencies = (...keys: string[]): Measure[] => keys.map((key) => measureOf(key, X_MEASURES) as Measure);

/** The medians, since those are what `pitwall compare` judges. */
const RACE_MEASURES: Measure[] = [
  { ...(latencies('median_intvty')[0] as Measure), group: 'Race', title: 'Generation speed, median', unit: 'tok/s' },
  { ...(latencies('median_ttft')[0] as Measure), group: 'Race' },
];

/** Interactivity is what a sweep's trend holds still. */
const SWEEP_MEASURES = [
  ...Y_MEASURES,
  ...latencies('median_ttft', 'mean_ttft', 'p99_ttft', 'median_e2el', 'mean_e2el', 'p99_e2el'),
];

/** The default first. */
export const trendMeasures = (kind: string): Measure[] => (kind === 'race' ? RACE_MEASURES : SWEEP_MEASURES);

export const TARGET_LIMITS = { min: 0.01, max: 100_000 };
export const THRESHOLD_LIMITS = { min: 0, max: 1000 };
