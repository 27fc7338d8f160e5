// A result's figures under InferenceX's names and in its units: the importer's table, read backwards.
import type { Result } from '../../core/result.ts';
import { CPU_POWER, FIELDS, STATISTICS } from '../../ingest/formats/inferencex/fields.ts';

type Measured = Pick<Result, 'method' | 'source' | 'gpus' | 'metrics' | 'details' | 'metered'>;
type Metrics = Result['metrics'];

interface Theirs {
  name: string;
  scale: number;
}

const SAME_NAMES = [
  ...STATISTICS.map((statistic) => `${statistic}_intvty`),
  ...['tput_per_gpu', 'input_tput_per_gpu', 'output_tput_per_gpu'],
  ...['input_tput_per_prefill_gpu', 'output_tput_per_decode_gpu'],
];

/** By Pitwall's name. */
const THEIRS = new Map<string, Theirs>([
  ...[...FIELDS]
    .filter(([, { role }]) => role === 'metric' || role === 'power')
    .map(([key, { name, scale }]) => [name, { name: key, scale }] as const),
  ...SAME_NAMES.map((name) => [name, { name, scale: 1 }] as const),
  // A client tells that these may count one pool as the importer does, by the row's lack of a schema version.
  ['unversioned_joules_per_input_token', { name: 'joules_per_input_token', scale: 1 }],
  ['unversioned_joules_per_output_token', { name: 'joules_per_output_token', scale: 1 }],
  ['completed', { name: 'num_requests_successful', scale: 1 }],
]);

/** Only InferenceX's agentic rows have these, which the importer works out for the others. */
const WHOLE_RATES = ['total_token_throughput', 'output_throughput'];

const NOT_IN_HISTORY = /^(mean|std)_((ttft|tpot|itl|e2el)_ms|intvty)$/;

/** A processor package's power is no GPU's. */
function meteredPowerOf({ metered, metrics, gpus }: Measured): Metrics {
  if (metered?.energy !== 'gpu' || !gpus) return {};
  const figures = {
    avg_power_w: metrics.mean_power_w && metrics.mean_power_w / gpus,
    joules_per_total_token: metrics.measured_j_per_token,
    joules_per_output_token: metrics.measured_j_per_output_token,
  };
  return Object.fromEntries(Object.entries(figures).filter(([, value]) => value)) as Metrics;
}

export function rowMetricsOf(result: Measured, isOfHistory = false): Metrics {
  const { metrics, details, method, source } = result;
  // A name that the importer did not know is the source's own. Any other tool's would come in other units.
  const keepsUnknown = source?.format.startsWith('inferencex') ?? false;
  const served: Metrics = {};
  for (const name in metrics) {
    if (name === 'failed' || (WHOLE_RATES.includes(name) && method !== 'inferencex-agentic')) continue;
    if (isOfHistory && NOT_IN_HISTORY.test(name)) continue;
    const [value, theirs] = [metrics[name] as number, THEIRS.get(name)];
    if (theirs) served[theirs.name] = value / theirs.scale;
    else if (keepsUnknown) served[name] = value;
  }
  const { completed, failed } = metrics;
  if (completed !== undefined && failed !== undefined) served.num_requests_total = completed + failed;
  if (typeof details.power_valid === 'boolean') served.power_valid = Number(details.power_valid);
  if (typeof details.power_metric_schema_version === 'number') {
    served.power_metric_schema_version = details.power_metric_schema_version;
  }
  // The importer keeps a processor's power only where this was set.
  if (CPU_POWER.some((name) => name in served)) served.cpu_power_valid = 1;
  return Object.assign(served, meteredPowerOf(result));
}
