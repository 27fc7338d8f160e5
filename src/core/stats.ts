export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

export interface Summary {
  mean: number;
  median: number;
  /** Of the population, as vLLM reports it. */
  std: number;
  p90: number;
  p99: number;
}

/** Linear interpolation at rank p·(n−1), as in NumPy and so in vLLM. */
function percentile(sorted: Float64Array, fraction: number): number {
  const rank = fraction * (sorted.length - 1);
  const below = sorted[Math.floor(rank)] as number;
  const above = sorted[Math.ceil(rank)] as number;
  return below + (above - below) * (rank - Math.floor(rank));
}

export function summarize(values: readonly number[]): Summary | null {
  if (values.length === 0) return null;
  const sorted = Float64Array.from(values).sort();
  const mean = sum(values) / values.length;
  return {
    mean,
    median: percentile(sorted, 0.5),
    std: Math.sqrt(values.reduce((total, value) => total + (value - mean) ** 2, 0) / values.length),
    p90: percentile(sorted, 0.9),
    p99: percentile(sorted, 0.99),
  };
}

const T_95 = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262, 2.228];

/** Student's two-sided 95% point. Fractional degrees round down, which errs on the wide side. */
export function t95(degrees: number): number {
  const whole = Math.max(1, Math.floor(degrees + 1e-9));
  // Past the table, three terms of the Cornish–Fisher expansion are right to three decimals.
  return T_95[whole - 1] ?? 1.95996 + 2.37227 / whole + 2.8225 / whole ** 2 + 2.5558 / whole ** 3;
}

/** The mean of `count` positive observations, with their population deviation. */
export interface Sample {
  mean: number;
  std: number;
  count: number;
}

/** A figure and half the width of its 95% interval, which is null after a single observation. */
export interface Estimate {
  value: number;
  margin: number | null;
}

function relativeVariance({ mean, std, count }: Sample): number {
  return (std / mean) ** 2 / (count - 1);
}

/** Half the width of the mean's 95% interval, as a fraction of the mean. */
export function relativeMargin(sample: Sample): number | null {
  return sample.count < 2 ? null : t95(sample.count - 1) * Math.sqrt(relativeVariance(sample));
}

/** The ratio of two means, by the delta method with Welch's degrees of freedom. */
export function ratioOf(top: Sample, bottom: Sample): Estimate {
  const value = top.mean / bottom.mean;
  if (top.count < 2 || bottom.count < 2) return { value, margin: null };
  const [a, b] = [relativeVariance(top), relativeVariance(bottom)];
  if (a + b === 0) return { value, margin: 0 };
  const degrees = (a + b) ** 2 / (a ** 2 / (top.count - 1) + b ** 2 / (bottom.count - 1));
  return { value, margin: value * t95(degrees) * Math.sqrt(a + b) };
}
