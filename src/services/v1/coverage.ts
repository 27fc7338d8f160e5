// What has been measured on which day, and how much of it.

import { UNKNOWN } from '../../core/dashboard/names.ts';
import { groupBy } from '../../core/lists.ts';
import { sum } from '../../core/stats.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { type Batch, everyBatch, servedParts } from './batches.ts';
import { by, distinct, newestFirst } from './order.ts';
import type { Available, RowConfig, RowNames, Submissions } from './schema.ts';

export function namesIn({ model, precision, hardware, framework, spec_method, disagg }: RowConfig): RowNames {
  return { model, precision, hardware, framework, spec_method, disagg };
}

/** A few parts at a time, so that only what is made of them is kept. Those of one row of a summary come together. */
async function* bySeries(store: Store): AsyncGenerator<Batch[]> {
  const parts = await servedParts(store, await loadRegistry(store));
  for (const alike of groupBy(
    parts,
    ({ names }) => `${names.hardware ?? UNKNOWN} ${names.framework ?? UNKNOWN} ${names.precision ?? UNKNOWN}`,
  ).values()) {
    const batches: Batch[][] = [];
    for await (const some of everyBatch(store, alike)) batches.push(some);
    yield batches.flat();
  }
}

/** Oldest first. */
export async function readAvailability(store: Store): Promise<Available[]> {
  const rows: Available[][] = [];
  for await (const batches of bySeries(store)) {
    const all = batches.map(({ config, isl, osl, benchmark_type, date }) =>
      Object.assign(namesIn(config), { isl, osl, benchmark_type, date }),
    );
    rows.push(distinct(all));
  }
  return rows.flat().sort(by(({ date }) => date));
}

const countOf = (batches: Batch[]): number => sum(batches.map(({ points }) => points.length));

type Summary = Submissions['summary'][number];

function submittedAs({ config, date }: Batch): Omit<Summary, `${'total' | 'distinct' | 'max'}_${string}` | 'image'> {
  const { is_multinode, num_prefill_gpu, num_decode_gpu, prefill_tp, prefill_ep, decode_tp, decode_ep } = config;
  const widths = { prefill_tp, prefill_ep, decode_tp, decode_ep };
  return Object.assign(namesIn(config), { is_multinode, num_prefill_gpu, num_decode_gpu }, widths, { date });
}

function summaryOf(batches: Batch[]): Summary {
  const concurrencies = new Set(batches.flatMap(({ points }) => points.map(({ conc }) => conc)));
  return {
    ...submittedAs(batches[0] as Batch),
    total_datapoints: countOf(batches),
    distinct_sequences: new Set(batches.map(({ isl, osl }) => `${isl} ${osl}`)).size,
    distinct_concurrencies: concurrencies.size,
    max_concurrency: [...concurrencies].reduce((a, b) => Math.max(a, b)),
    image: batches.find(({ image }) => image !== null)?.image ?? null,
  };
}

/** The summary has the newest and fullest first, and the volume the oldest. */
export async function readSubmissions(store: Store): Promise<Submissions> {
  const summaries: Summary[][] = [];
  const volume = new Map<string, Submissions['volume'][number]>();
  for await (const batches of bySeries(store)) {
    summaries.push([...groupBy(batches, (batch) => JSON.stringify(submittedAs(batch))).values()].map(summaryOf));
    for (const { date, config, points } of batches) {
      const [{ hardware }, key] = [config, `${date} ${config.hardware}`];
      volume.set(key, { date, hardware, datapoints: points.length + (volume.get(key)?.datapoints ?? 0) });
    }
  }
  return {
    summary: summaries.flat().sort(by<Summary>(newestFirst, ({ total_datapoints }) => -total_datapoints)),
    volume: [...volume.values()].sort(
      by(
        ({ date }) => date,
        ({ hardware }) => hardware,
      ),
    ),
  };
}
