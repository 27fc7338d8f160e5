// get_latest_benchmarks, with InferenceX's parameters, field names and units.
import { z } from 'zod';
import { PitwallError } from '../../core/errors.ts';
import { formatCount } from '../../core/format.ts';
import { listSome, oneLine } from '../../core/text.ts';
import { firstRows, MOST_ROWS, USUAL_ROWS } from '../../store/views/limits.ts';
import { type Filters, type Latest, latestIn } from '../../store/views/lookups.ts';
import type { Fresh } from '../../store/views/views.ts';
import { HARDWARE, MODEL, nameOf, resolved } from './names.ts';
import { tool } from './tool.ts';

const USUAL_METRICS =
  'median_tpot median_ttft p99_tpot p99_ttft tput_per_gpu output_tput_per_gpu median_itl median_e2el'.split(' ');

const FIELDS =
  'hardware framework model precision spec_method disagg num_prefill_gpu num_decode_gpu date isl osl conc'.split(' ');

/** Beyond InferenceX's, and only where a row has them. Without these, rows of different deployments look alike. */
const EXTRAS = ['num_gpu', 'parallelism', 'machine', 'rate', 'run_id'];

/** One of these that is asked for as a metric must not be blanked. */
const NO_METRICS = [...FIELDS, ...EXTRAS, 'kind', 'method', 'flags'];

const IS_SPEED = /tput|throughput|goodput|intvty|tok_s|_per_s$|hit_rate/;

const count = (about: string): z.ZodOptional<z.ZodInt> => z.int().min(0).optional().describe(about);

const input = z.strictObject({
  hardware: HARDWARE,
  model: MODEL,
  framework: nameOf('Such as vllm, sglang, trt or ollama'),
  precision: nameOf('Such as fp4, fp8 or q4_k_m'),
  spec_method: nameOf('The kind of speculative decoding, such as mtp, or none'),
  machine: nameOf("One of the user's machines"),
  disagg: z.boolean().optional().describe('Whether prefill and decode have GPUs of their own'),
  isl: count('Input tokens, such as 1024 or 8192'),
  osl: count('Output tokens'),
  conc: count('Users at once'),
  num_gpu: count('All GPUs of the deployment'),
  sort_by: nameOf('Any metric, such as tput_per_gpu, median_ttft or usd_per_mtok_total'),
  sort_order: z.enum(['asc', 'desc']).optional().describe('By default the best first'),
  metrics: z
    .array(z.string().max(200))
    .max(200)
    .optional()
    .describe(`By default ${USUAL_METRICS.join(', ')}. ["all"] gives every one, under \`metrics\``),
  limit: z
    .int()
    .min(1)
    .optional()
    .describe(`Rows: ${USUAL_ROWS} by default, and never more than ${formatCount(MOST_ROWS)}`),
});

/** To four decimals, or to five digits where that keeps more. */
const rounded = (value: number): number => Number(Math.abs(value) < 1 ? value.toPrecision(5) : value.toFixed(4));

function rowOf(latest: Latest, filters: Filters, wanted: readonly string[] | null): object {
  const metrics: Record<string, number> = JSON.parse(latest.metrics);
  const flags: string[] = JSON.parse(latest.flags);
  const fields = [...FIELDS, ...EXTRAS.filter((name) => latest[name] !== null)]
    .filter((name) => !(name in filters))
    .map((name) => [name, name === 'disagg' ? latest[name] === 1 : latest[name]]);
  const figures = wanted?.map((name) => [name, Object.hasOwn(metrics, name) ? rounded(metrics[name] as number) : null]);
  return {
    ...Object.fromEntries(fields),
    ...(latest.kind !== 'sweep' && { kind: latest.kind }),
    ...(latest.method !== 'inferencex' && { method: latest.method }),
    ...(flags.length > 0 && { flags }),
    ...(figures ? Object.fromEntries(figures) : { metrics }),
  };
}

function latest(asked: z.output<typeof input>, fresh: Fresh): object {
  const { sort_by, sort_order, metrics = [], limit = USUAL_ROWS, ...given } = asked;
  const known = new Set([...USUAL_METRICS, ...fresh.copy.metricNames()]);
  const isUnknown = (name: string): boolean => !known.has(name);
  const noSuch = (names: string[]): string =>
    `No result has ${listSome(names.map((name) => oneLine(name, 60)))}. get_overview lists the metrics; latencies are in seconds, with no _ms.`;
  if (sort_by !== undefined && isUnknown(sort_by)) throw new PitwallError('usage', noSuch([sort_by]));
  const order = sort_by
    ? { metric: sort_by, isDescending: sort_order ? sort_order === 'desc' : IS_SPEED.test(sort_by) }
    : null;
  const wanted = metrics.includes('all')
    ? null
    : [...(metrics.length > 0 ? metrics : USUAL_METRICS), ...(sort_by ? [sort_by] : [])].filter(
        (name) => !NO_METRICS.includes(name),
      );
  const [filters, most] = [resolved(given, fresh), Math.min(limit, MOST_ROWS)];
  const found = latestIn(fresh.copy, filters, order, most + 1);
  const { rows, truncated } = firstRows(
    found.map((one) => rowOf(one, filters, wanted)),
    most,
  );
  const unknown = wanted?.filter(isUnknown) ?? [];
  const more =
    rows.length < most ? 'ask for fewer metrics' : most < MOST_ROWS ? 'raise limit' : 'aggregate with query_sql';
  const hint = [truncated && `More rows match. Add filters, or ${more}.`, unknown.length > 0 && noSuch(unknown)].filter(
    Boolean,
  );
  const hasCosts = wanted?.some((name) => name.startsWith('usd_')) ?? true;
  const bases = found
    .slice(0, rows.length)
    .flatMap(({ prices, tier }) => (prices === null ? [] : [prices === tier ? prices : `${prices} ${tier}`]));
  return {
    ...(Object.keys(filters).length > 0 && { filters }),
    ...{ rows, count: rows.length, truncated },
    ...(hasCosts && bases.length > 0 && { prices: [...new Set(bases)] }),
    ...(hint.length > 0 && { hint: hint.join(' ') }),
  };
}

export const getLatestBenchmarks = tool({
  name: 'get_latest_benchmarks',
  title: 'Get the latest benchmarks',
  description:
    'The newest result for each configuration, lengths and load, published or measured here. Start with this. ' +
    'Latencies are in seconds and a missing metric is null. A field that is filtered on is stated once, under `filters`.',
  input,
  answer: (asked, { views }): Promise<unknown> => views.read((fresh) => latest(asked, fresh)),
});
