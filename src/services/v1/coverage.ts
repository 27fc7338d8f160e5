// What has been measured on which day, and how much of it.
import { groupBy } from '../../core/lists.ts';
import { sum } from '../../core/stats.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { type Batch, readBatches } from './batches.ts';
import { by, distinct, newestFirst } from './order.ts';
import type { Available, RowConfig, RowNames, Submissions } from './schema.ts';

export function namesIn({ model, precision, hardware, framework, spec_method, disagg }: RowConfig): RowNames {
  return { model, precision, hardware, framework, spec_method, disagg };
}

const everyBatch = async (store: Store): Promise<Batch[]> => readBatches(store, await loadRegistry(store), {});

/** Oldest first. */
export async function readAvailability(store: Store): Promise<Available[]> {
  const rows = (await everyBatch(store)).map(({ config, isl, osl, benchmark_type, date }) => ({
    ...namesIn(config),
    ...{ isl, osl, benchmark_type, date },
  }));
  return distinct(rows).sort(by(({ date }) => date));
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

function volumeOf(batches: Batch[]): Submissions['volume'][number] {
  const { date, config } = batches[0] as Batch;
  return { date, hardware: config.hardware, datapoints: countOf(batches) };
}

/** The summary has the newest and fullest first, and the volume the oldest. */
export async function readSubmissions(store: Store): Promise<Submissions> {
  const batches = await everyBatch(store);
  const summary = [...groupBy(batches, (batch) => JSON.stringify(submittedAs(batch))).values()].map(summaryOf);
  const volume = [...groupBy(batches, ({ date, config }) => `${date} ${config.hardware}`).values()].map(volumeOf);
  return {
    summary: summary.sort(by<Summary>(newestFirst, ({ total_datapoints }) => -total_datapoints)),
    volume: volume.sort(
      by(
        ({ date }) => date,
        ({ hardware }) => hardware,
      ),
    ),
  };
}
