// A result's names and deployment in InferenceX's fields, which have a prefill and a decode role for every row.
import { modelOf, UNKNOWN } from '../../core/dashboard/names.ts';
import type { Names } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import { impliesMultinode } from '../../ingest/formats/inferencex/roles.ts';
import type { RowConfig, RowNames } from './schema.ts';

type Named = Names & Pick<Result, 'model_prefix' | 'spec_method' | 'disagg'>;
export type Configured = Named & Pick<Result, 'gpus' | 'setup' | 'details'>;

const ROLES = ['prefill', 'decode'] as const;
const RARE_WIDTHS = ['pp', 'dcp_size', 'pcp_size'];

const countOr = (value: unknown, otherwise: number): number => (typeof value === 'number' ? value : otherwise);

function rowNamesOf(result: Named): RowNames {
  return {
    hardware: result.hardware ?? UNKNOWN,
    framework: result.framework ?? UNKNOWN,
    model: modelOf(result),
    precision: result.precision ?? UNKNOWN,
    spec_method: result.spec_method?.toLowerCase() ?? 'none',
    disagg: result.disagg ?? false,
  };
}

/** Clients add the two where a row is disaggregated. The fields cannot be null, so 0 stands for unknown. */
function poolsOf({ setup, gpus, disagg }: Configured): [prefill: number, decode: number] {
  const { prefill_gpus, decode_gpus } = setup;
  if (typeof prefill_gpus === 'number' && typeof decode_gpus === 'number') return [prefill_gpus, decode_gpus];
  return [disagg ? 0 : (gpus ?? 0), gpus ?? 0];
}

/** Those that InferenceX's rows gained later, and that most deployments leave at their default. */
function rareFieldsOf({ setup }: Configured): Record<string, unknown> {
  const fields: Record<string, unknown> = {};
  for (const role of ROLES) {
    for (const name of RARE_WIDTHS) {
      const width = countOr(setup[`${role}_${name}`] ?? setup[name], 1);
      if (width > 1) fields[`${role}_${name}`] = width;
    }
    if (setup[`${role}_hw`] !== undefined) fields[`${role}_hw`] = setup[`${role}_hw`];
  }
  return fields;
}

export function rowConfigOf(result: Configured): RowConfig {
  const { setup, details } = result;
  const [num_prefill_gpu, num_decode_gpu] = poolsOf(result);
  // Clients read one engine's number of GPUs from its `tp`, and Pitwall's own runs know no more than that number.
  const tp = countOr(setup.tp, result.disagg ? 0 : num_decode_gpu);
  const [ep, workers] = [countOr(setup.ep, 1), countOr(setup.workers, 0)];
  // Assigned, since a spread that opens so long a literal is slow, and a history has many rows.
  const deployment = {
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
  return Object.assign(rowNamesOf(result), deployment, rareFieldsOf(result));
}
