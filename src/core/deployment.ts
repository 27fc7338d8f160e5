// A result's deployment in InferenceX's fields, which have a prefill and a decode role for every row.
import type { Result } from './result.ts';

export type Deployed = Pick<Result, 'gpus' | 'disagg' | 'setup' | 'details'>;

type Count = `${'prefill' | 'decode'}_${'tp' | 'ep' | 'num_workers'}` | `num_${'prefill' | 'decode'}_gpu`;
export type Deployment = Record<Count, number> &
  Record<'is_multinode' | 'prefill_dp_attention' | 'decode_dp_attention', boolean>;

export const countOr = (value: unknown, otherwise: number): number => (typeof value === 'number' ? value : otherwise);

/** Only a deployment across nodes has workers or two roles, unless its row says otherwise. */
export const impliesMultinode = (setup: Record<string, unknown>): boolean =>
  setup.workers !== undefined || setup.prefill_tp !== undefined || setup.prefill_workers !== undefined;

/** Clients add the two where a row is disaggregated. The fields cannot be null, so 0 stands for unknown. */
function poolsOf({ setup, gpus, disagg }: Deployed): [prefill: number, decode: number] {
  const { prefill_gpus, decode_gpus } = setup;
  if (typeof prefill_gpus === 'number' && typeof decode_gpus === 'number') return [prefill_gpus, decode_gpus];
  return [disagg ? 0 : (gpus ?? 0), gpus ?? 0];
}

export function deploymentOf(result: Deployed): Deployment {
  const { setup, details } = result;
  const [num_prefill_gpu, num_decode_gpu] = poolsOf(result);
  // Clients read one engine's number of GPUs from its `tp`, and Pitwall's own runs know no more than that number.
  const tp = countOr(setup.tp, result.disagg ? 0 : num_decode_gpu);
  const [ep, workers] = [countOr(setup.ep, 1), countOr(setup.workers, 0)];
  return {
    is_multinode: typeof details.is_multinode === 'boolean' ? details.is_multinode : impliesMultinode(setup),
    prefill_tp: countOr(setup.prefill_tp, tp),
    prefill_ep: countOr(setup.prefill_ep, ep),
    prefill_dp_attention: (setup.prefill_dp_attention ?? setup.dp_attention) === true,
    prefill_num_workers: countOr(setup.prefill_workers, workers),
    decode_tp: countOr(setup.decode_tp, tp),
    decode_ep: countOr(setup.decode_ep, ep),
    decode_dp_attention: (setup.decode_dp_attention ?? setup.dp_attention) === true,
    decode_num_workers: countOr(setup.decode_workers, workers),
    num_prefill_gpu,
    num_decode_gpu,
  };
}
