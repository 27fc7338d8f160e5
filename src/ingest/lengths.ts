// What an import says of the lengths that its results are filed under.
import type { ParsedResult } from './format.ts';

/** Charts go by lengths, so such a result is not on the chart where it is looked for. A trace or a dataset has none. */
export function lacksLengths({ kind, method, isl, osl, workload }: ParsedResult): boolean {
  return kind === 'sweep' && isl === null && osl === null && method !== 'inferencex-agentic' && !workload?.dataset;
}

export const FAR_LENGTHS =
  'Some results read or wrote under half, or over twice, the tokens of the lengths that they are charted under. ' +
  'If --isl, --osl or the name of a file gave the wrong lengths, undo this import.';

const isFar = (nominal: number | null, mean: number | undefined): boolean =>
  Boolean(nominal && mean && Math.abs(mean - nominal) > 32 && Math.abs(Math.log2(mean / nominal)) > 1);

/** Throughput depends so much on lengths that it would mislead on that chart. */
export function hasFarLengths({ isl, osl, metrics }: ParsedResult): boolean {
  return isFar(isl, metrics.mean_input_tokens) || isFar(osl, metrics.mean_output_tokens);
}
