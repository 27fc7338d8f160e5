// InferenceX divides a disaggregated row's input and output by their own pools. Pitwall divides by all GPUs.
import type { Json } from '../../format.ts';
import { figureOf } from '../../values.ts';

/** Tokens a second for each GPU, as the row has them. */
export interface Rates {
  total: number | null;
  input: number | null;
  output: number | null;
}

export type Pools = [prefill: number, decode: number];

/** A Pitwall hub serves the figures over all GPUs, and those that it was given beside them. */
export function ratesOf(said: Json): Rates {
  const input = said.input_tput_per_prefill_gpu ?? said.input_tput_per_gpu;
  const output = said.output_tput_per_decode_gpu ?? said.output_tput_per_gpu;
  return {
    total: figureOf(said.tput_per_gpu, 'tput_per_gpu'),
    input: figureOf(input, 'input_tput_per_gpu'),
    output: figureOf(output, 'output_tput_per_gpu'),
  };
}

/** Input and output make the total once when both are over all GPUs, and twice when over two equal pools. */
export function addUp({ total, input, output }: Rates, times: 1 | 2): boolean {
  return !!total && input !== null && output !== null && Math.abs((input + output) / (total * times) - 1) < 1e-3;
}

/** Solves input × P + output × D = total × N with P + D = N. An answer that is not whole is no answer. */
export function poolsFrom({ total, input, output }: Rates, gpus: number | null): Pools | null {
  if (total === null || input === null || output === null || gpus === null) return null;
  const exact = (gpus * (total - output)) / (input - output);
  const prefill = Math.round(exact);
  return Math.abs(exact - prefill) < 0.01 && prefill > 0 && prefill < gpus ? [prefill, gpus - prefill] : null;
}

export function addThroughput(
  metrics: Record<string, number>,
  rates: Rates,
  isByPool: boolean,
  pools: Pools | null,
): void {
  const { total, input, output } = rates;
  if (total !== null) metrics.tput_per_gpu = total;
  if (input !== null) metrics[isByPool ? 'input_tput_per_prefill_gpu' : 'input_tput_per_gpu'] = input;
  if (output !== null) metrics[isByPool ? 'output_tput_per_decode_gpu' : 'output_tput_per_gpu'] = output;
  if (!isByPool || pools === null) return;
  const [prefill, decode] = pools;
  if (input !== null) metrics.input_tput_per_gpu = (input * prefill) / (prefill + decode);
  if (output !== null) metrics.output_tput_per_gpu = (output * decode) / (prefill + decode);
}
