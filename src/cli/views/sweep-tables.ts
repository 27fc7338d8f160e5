import { ABSENT, formatCount, formatMetric, formatNumber, formatPortion } from '../../core/format.ts';
import type { Result } from '../../core/result.ts';
import type { Spec } from '../../core/spec.ts';
import { missesOf } from '../../core/verdicts/slo-verdict.ts';
import { doubtsOf } from '../../core/verdicts/standings.ts';
import { type Column, figure, table, text } from '../table.ts';
import { paint } from '../terminal.ts';

export const doubts = (result: Result): string => (result.status === 'ok' ? doubtsOf(result).join(' ') : result.status);

const metric = (title: string, name: string, format = formatNumber): Column<Result> =>
  figure<Result>(title, ({ metrics }) => format(metrics[name]));

const estimate = (title: string, name: string): Column<Result> =>
  figure<Result>(title, (result) => formatMetric(result, name));

const USERS = figure<Result>('Users', (result) => formatCount(result.concurrency));
const RATE = figure<Result>('Rate', (result) => String(result.rate));

const SERVICE = [
  estimate('Tok/s', 'output_throughput'),
  estimate('Tok/s/user', 'median_intvty'),
  estimate('TTFT ms', 'median_ttft_ms'),
  metric('p99', 'p99_ttft_ms'),
  metric('TPOT ms', 'median_tpot_ms'),
  metric('E2E ms', 'median_e2el_ms'),
  figure<Result>('In', ({ metrics: { mean_input_tokens, input_drift_pct = 0 } }) => {
    const drift = Math.round(input_drift_pct);
    return `${formatCount(mean_input_tokens)}${drift === 0 ? '' : ` (${drift > 0 ? '+' : ''}${drift}%)`}`;
  }),
  metric('Out', 'mean_output_tokens', formatCount),
  metric('Ok', 'completed', formatCount),
  metric('Failed', 'failed', formatCount),
  text<Result>('', doubts),
];

const SCHEDULE = [
  metric('Sent/s', 'achieved_rate'),
  metric('Finished/s', 'request_throughput'),
  estimate('TTFT ms', 'median_sched_ttft_ms'),
  metric('p99', 'p99_sched_ttft_ms'),
  metric('E2E ms', 'median_sched_e2el_ms'),
  metric('p99', 'p99_sched_e2el_ms'),
];

const goodput = (slo: string): Column<Result>[] => [
  metric('Good requests/s', 'request_goodput'),
  metric('Good tok/s', 'output_goodput'),
  metric('Good', 'good_share', formatPortion),
  text<Result>('Met', (result) => {
    const misses = missesOf(result, slo);
    return misses.length === 0 ? 'yes' : `no: ${misses.join(', ')}`;
  }),
];

const ENGINE = [
  metric('Running', 'engine_mean_running'),
  metric('Waiting', 'engine_mean_queue'),
  metric('KV peak', 'engine_max_kv_share', formatPortion),
  metric('Pre-empted', 'engine_preemptions', formatCount),
  metric('Cache hits', 'engine_cache_hit_share', formatPortion),
];

/** One lane's points: what the engine gave, and then a table for each further thing that was measured. */
export function sweepTables(spec: Spec, points: readonly Result[]): string[] {
  const load = points.some(({ rate }) => rate !== null) ? RATE : USERS;
  const more = (title: string, columns: Column<Result>[]): string[] => {
    const known = columns.filter(({ cell }) => points.some((point) => cell(point) !== ABSENT));
    return known.length > 0 ? ['', title, ...table([load, ...known], points)] : [];
  };
  const over = points.flatMap(({ intervals }) => Object.values(intervals))[0]?.over;
  return [
    ...table([load, ...SERVICE], points),
    ...(over ? [paint('dim', `Times are medians unless named. Intervals are 95%, across ${over}.`)] : []),
    ...(load === RATE ? more('From when each request was due', SCHEDULE) : []),
    ...(spec.kind === 'sweep' && spec.slo !== null ? more(`Against ${spec.slo}`, goodput(spec.slo)) : []),
    ...more("By the engine's own metrics", ENGINE),
  ];
}
