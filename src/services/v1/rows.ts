// A result as a row of InferenceX's API.
import { hash } from 'node:crypto';
import type { Result } from '../../core/result.ts';
import { rowConfigOf } from './config.ts';
import { rowMetricsOf } from './metrics.ts';
import type { BenchmarkRow } from './schema.ts';

/** InferenceX's ids are numbers. At 52 bits JavaScript holds it exactly, and two of one store are not expected to meet. */
export const numberFor = (text: string): number => Number.parseInt(hash('sha256', text).slice(0, 13), 16);

export const typeOf = ({ method }: Pick<Result, 'method'>): BenchmarkRow['benchmark_type'] =>
  method === 'inferencex-agentic' ? 'agentic_traces' : 'single_turn';

export const imageOf = ({ details }: Pick<Result, 'details'>): string | null =>
  typeof details.image === 'string' ? details.image : null;

function isFromHarness({ method, machine, source }: Result): boolean {
  return method.startsWith('inferencex') && machine === null && source !== null && source.format !== 'pitwall';
}

/** For a dated result with a concurrency; `batches.ts` says which are served. A history's rows are shorter. */
export function benchmarkRowOf(result: Result, isOfHistory = false): BenchmarkRow {
  const { setup, details, source, method, machine, flags } = result;
  const attempt = source?.attempt ? `/attempts/${source.attempt}` : '';
  return {
    id: String(numberFor(result.id)),
    ...rowConfigOf(result),
    benchmark_type: typeOf(result),
    offload_mode: setup.offloading === true ? 'on' : 'off',
    isl: result.isl,
    osl: result.osl,
    conc: result.concurrency as number,
    ...(!isOfHistory && { image: imageOf(result) }),
    ...(setup.recipe_fingerprint !== undefined && { recipe_fingerprint: setup.recipe_fingerprint }),
    metrics: rowMetricsOf(result, isOfHistory),
    workers: details.workers ?? null,
    date: result.date as string,
    run_url: source?.url ? source.url + attempt : null,
    ...(!isFromHarness(result) && { pitwall: { method, machine, flags } }),
  };
}
