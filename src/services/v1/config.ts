// A result's names and deployment in InferenceX's fields.
import { modelOf, UNKNOWN } from '../../core/dashboard/names.ts';
import { countOr, type Deployed, deploymentOf } from '../../core/deployment.ts';
import type { Names } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import type { RowConfig, RowNames } from './schema.ts';

type Named = Names & Pick<Result, 'model_prefix' | 'spec_method' | 'disagg'>;
type Configured = Named & Deployed;

const ROLES = ['prefill', 'decode'] as const;
const RARE_WIDTHS = ['pp', 'dcp_size', 'pcp_size'];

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

/** Assigned, since a spread that opens so long a literal is slow, and a history has many rows. */
export const rowConfigOf = (result: Configured): RowConfig =>
  Object.assign(rowNamesOf(result), deploymentOf(result), rareFieldsOf(result));
