// A result as a row of InferenceX's API.
import { hash } from 'node:crypto';
import type { Result } from '../../core/result.ts';
import { rowMetricsOf } from './metrics.ts';
import type { BenchmarkRow, RowConfig } from './schema.ts';

/** InferenceX's ids are numbers. At 52 bits JavaScript holds it exactly, and two of one store are not expected to meet. */
export const numberFor = (text: string): number => Number.parseInt(hash('sha256', text).slice(0, 13), 16);

export const typeOf = ({ method }: Pick<Result, 'method'>): BenchmarkRow['benchmark_type'] =>
  method === 'inferencex-agentic' ? 'agentic_traces' : 'single_turn';

export const imageOf = ({ details }: Pick<Result, 'details'>): string | null =>
  typeof details.image === 'string' ? details.image : null;

/** What tells a result from the others of its batch. */
type Own = Pick<Result, 'id' | 'metrics' | 'metered' | 'source'> & { conc: number };

function isFromHarness({ method, machine }: Result, { source }: Own): boolean {
  return method.startsWith('inferencex') && machine === null && source !== null && source.format !== 'pitwall';
}

/** For a dated result; `batches.ts` says which are served. A history's rows are shorter. */
export function benchmarkRowOf(
  { shared, config }: { shared: Result; config: RowConfig },
  own: Own,
  isOfHistory: boolean,
): BenchmarkRow {
  const { setup, details, method, machine, flags, gpus } = shared;
  const { id, conc, metrics, metered, source } = own;
  const attempt = source?.attempt ? `/attempts/${source.attempt}` : '';
  return {
    id: String(numberFor(id)),
    ...config,
    benchmark_type: typeOf(shared),
    offload_mode: setup.offloading === true ? 'on' : 'off',
    isl: shared.isl,
    osl: shared.osl,
    conc,
    ...(!isOfHistory && { image: imageOf(shared) }),
    ...(setup.recipe_fingerprint !== undefined && { recipe_fingerprint: setup.recipe_fingerprint }),
    metrics: rowMetricsOf({ method, source, gpus, metrics, details, metered }, isOfHistory),
    workers: details.workers ?? null,
    date: shared.date as string,
    run_url: source?.url ? source.url + attempt : null,
    ...(!isFromHarness(shared, own) && { pitwall: { method, machine, flags } }),
  };
}
