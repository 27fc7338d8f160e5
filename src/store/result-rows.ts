// A result as rows, and back.
import { hash } from 'node:crypto';
import type { SelectQueryBuilder } from 'kysely';
import type { RawResult } from '../core/result.ts';
import type { ConfigsTable, ResultsTable, Store, Tables } from './schema.ts';

export type JoinedRow = ResultsTable & Omit<ConfigsTable, 'id'> & { source: string | null };

export function configOf(result: RawResult): ConfigsTable {
  const { model_raw, model_prefix, hardware_raw, framework_raw, precision_raw, spec_method, disagg } = result;
  const config = {
    model_raw: model_raw ?? '',
    hardware_raw,
    framework_raw,
    precision_raw,
    spec_method,
    disagg: disagg === null ? null : Number(disagg),
  };
  // A configuration with no prefix keeps the id that it has in a store from before prefixes.
  const values = [...Object.values(config), ...(model_prefix ? [model_prefix] : [])];
  return { id: hash('sha256', JSON.stringify(values)).slice(0, 16), ...config, model_prefix: model_prefix ?? null };
}

export function rowOf(
  result: RawResult,
  configId: string,
  sourceId: string | null,
  metrics = JSON.stringify(result.metrics),
): ResultsTable {
  const dash = result.id.indexOf('-');
  return {
    id: result.id,
    run_id: result.run_id,
    config_id: configId,
    kind: result.kind,
    status: result.status,
    error: result.error,
    date: result.date ?? '',
    label: result.label,
    lane: result.lane,
    method: result.method,
    machine: result.machine,
    machine_id: result.machine_id,
    model_digest: result.model_digest,
    gpus: result.gpus,
    isl: result.isl,
    osl: result.osl,
    concurrency: result.concurrency,
    rate: result.rate,
    workload: JSON.stringify(result.workload),
    engine: JSON.stringify(result.engine),
    flags: JSON.stringify(result.flags),
    metrics,
    intervals: JSON.stringify(result.intervals),
    setup: JSON.stringify(result.setup ?? {}),
    details: JSON.stringify(result.details ?? {}),
    metered: JSON.stringify(result.metered ?? null),
    source_id: sourceId,
    variant_of: dash < 0 ? null : result.id.slice(0, dash),
  };
}

/** For the columns that a query leaves out, when it needs only part of each result. */
export const UNREAD = {
  ...{ id: '', kind: 'sweep', status: 'ok', error: null, label: null, lane: 0, model_digest: null, concurrency: null },
  ...{ rate: null, metrics: '{}', intervals: '{}', metered: 'null', source_id: null, source: null, variant_of: null },
};

/** Field by field, since copying the driver's row with a spread takes longer than parsing it. */
export function rawResultOf(row: JoinedRow): RawResult {
  return {
    id: row.id,
    run_id: row.run_id,
    kind: row.kind,
    status: row.status as RawResult['status'],
    error: row.error,
    date: row.date || null,
    label: row.label,
    lane: row.lane,
    method: row.method,
    machine: row.machine,
    machine_id: row.machine_id,
    model_digest: row.model_digest,
    gpus: row.gpus,
    isl: row.isl,
    osl: row.osl,
    concurrency: row.concurrency,
    engine: JSON.parse(row.engine),
    flags: JSON.parse(row.flags),
    metrics: JSON.parse(row.metrics),
    rate: row.rate,
    workload: JSON.parse(row.workload),
    intervals: JSON.parse(row.intervals),
    setup: JSON.parse(row.setup),
    details: JSON.parse(row.details),
    metered: JSON.parse(row.metered),
    model_raw: row.model_raw || null,
    model_prefix: row.model_prefix,
    hardware_raw: row.hardware_raw,
    framework_raw: row.framework_raw,
    precision_raw: row.precision_raw,
    spec_method: row.spec_method,
    disagg: row.disagg === null ? null : row.disagg === 1,
    source: JSON.parse(row.source ?? 'null'),
  };
}

export function selectResults(store: Store): SelectQueryBuilder<Tables, 'results' | 'configs', JoinedRow> {
  return store
    .selectFrom('results')
    .innerJoin('configs', 'configs.id', 'results.config_id')
    .selectAll('results')
    .select(['model_raw', 'model_prefix', 'hardware_raw', 'framework_raw', 'precision_raw', 'spec_method', 'disagg'])
    .select((eb) => eb.selectFrom('sources').select('source').whereRef('sources.id', '=', 'source_id').as('source'));
}
