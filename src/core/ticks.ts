// Round values for an axis.
const decade = (value: number): number => Math.floor(Math.log10(value));

function multiples(from: number, to: number, factors: number[]): number[] {
  const powers = Array.from({ length: decade(to) - decade(from) + 1 }, (_, at) => 10 ** (decade(from) + at));
  return powers.flatMap((power) => factors.map((factor) => factor * power));
}

/** Six round values that start at `from` or just above it, and reach to within a step of `to`. */
export function evenSteps(from: number, to: number): number[] {
  const least = (to - from) / 5;
  const step = multiples(least, 10 * least, [1, 2, 5]).find((one) => one >= least) as number;
  return Array.from({ length: 6 }, (_, at) => (Math.ceil(from / step) + at) * step);
}

/** Round values to label a log scale with, which may span a thousandth of its start or many decades. */
export function logTicks(from: number, to: number): number[] {
  const ticks = to / from < 8 ? evenSteps(from, to) : multiples(from, to, to / from < 200 ? [1, 2, 5] : [1]);
  return ticks.filter((tick) => tick >= from && tick <= to);
}
