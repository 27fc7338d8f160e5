// Whether points meet an SLO, and the most load that does.
import { formatLoad, formatMs, formatNumber } from '../format.ts';
import type { RawResult, Result } from '../result.ts';
import { specOfLane } from '../run-spec.ts';
import { isWithin, metricOf, type Objective, parseSlo } from '../slo.ts';
import type { RunSpec } from '../spec.ts';
import { sweepVerdict, weightOf } from './peaks.ts';

type Judged = Pick<RawResult, 'status' | 'flags' | 'metrics' | 'rate'>;

/** With any of these a point was not served as it was sent, however good its figures look. */
const DISQUALIFYING: Record<string, string> = {
  failures: 'requests failed',
  connections_dropped: 'connections were dropped',
  queued: 'the engine queued requests',
  overloaded: 'the engine did not keep up',
  client_saturated: 'Pitwall sent or read late',
  too_few_requests: 'that many were not kept in flight',
};

const QUANTITIES = { ttft_ms: 'TTFT', tpot_ms: 'TPOT', itl_ms: 'ITL', e2el_ms: 'end-to-end time', intvty: 'speed' };

function describe({ statistic, quantity }: Objective, metric: string, value: number): string {
  const figure = quantity === 'intvty' ? `${formatNumber(value)} tok/s` : formatMs(value);
  return `${statistic} ${QUANTITIES[quantity]}${metric.includes('_sched_') ? ' from the schedule' : ''} was ${figure}`;
}

/** The point's only fault was Pitwall's, so it says nothing of the engine. */
export function isOwnFault(misses: readonly string[]): boolean {
  return misses.length === 1 && misses[0] === DISQUALIFYING.client_saturated;
}

/** Why a point does not meet an SLO: nothing when it does. */
export function missesOf({ status, flags, metrics, rate }: Judged, slo: string): string[] {
  if (status !== 'ok') return [status === 'failed' ? 'the point failed' : 'the point was cancelled'];
  const broken = parseSlo(slo).flatMap((objective) => {
    const name = metricOf(objective, rate !== null);
    const value = metrics[name];
    if (value === undefined) return [`${name} could not be measured`];
    return isWithin(objective, value) ? [] : [describe(objective, name, value)];
  });
  return [...flags.flatMap(({ code }) => DISQUALIFYING[code] ?? []), ...broken];
}

/** The most load at which a lane met its SLO. The figures are null when no point did. */
export interface Capacity {
  lane: number;
  slo: string;
  result_id: string | null;
  concurrency: number | null;
  rate: number | null;
  median_ttft_ms: number | null;
  p99_ttft_ms: number | null;
  request_goodput: number | null;
  /** The next point up, and why it missed. Null when none was measured, so the most may be higher. */
  limit: { result_id: string; concurrency: number | null; rate: number | null; misses: string[] } | null;
}

function capacityOf(lane: number, slo: string, results: readonly RawResult[]): Capacity {
  const points = results
    .filter((result) => result.lane === lane && result.status !== 'cancelled')
    .sort((a, b) => weightOf(a) - weightOf(b));
  const at = points.findLastIndex((point) => missesOf(point, slo).length === 0);
  const [best, next] = [points[at], points[at + 1]];
  const figure = (name: string): number | null => best?.metrics[name] ?? null;
  return {
    lane,
    slo,
    result_id: best?.id ?? null,
    concurrency: best?.concurrency ?? null,
    rate: best?.rate ?? null,
    median_ttft_ms: figure('median_sched_ttft_ms') ?? figure('median_ttft_ms'),
    p99_ttft_ms: figure('p99_sched_ttft_ms') ?? figure('p99_ttft_ms'),
    request_goodput: figure('request_goodput'),
    limit: next
      ? { result_id: next.id, concurrency: next.concurrency, rate: next.rate, misses: missesOf(next, slo) }
      : null,
  };
}

/** One for each lane that has an SLO. */
export function capacitiesOf(spec: RunSpec, results: readonly RawResult[]): Capacity[] {
  return spec.lanes.flatMap((_, lane) => {
    const own = specOfLane(spec, lane);
    return own.kind === 'sweep' && own.slo !== null ? [capacityOf(lane, own.slo, results)] : [];
  });
}

export function capacityVerdict(capacity: Capacity, name: string): string {
  const { slo, result_id, median_ttft_ms, p99_ttft_ms, request_goodput, limit } = capacity;
  const more = limit && isOwnFault(limit.misses) ? ', so the engine itself may serve more' : '';
  const miss = limit && `At ${formatLoad(limit)}, ${limit.misses.join(' and ')}${more}.`;
  if (result_id === null) {
    return miss
      ? `${name} met ${slo} at no load that was measured. ${miss}`
      : `${name} finished no point, so whether it meets ${slo} is not known.`;
  }
  return (
    `${name} meets ${slo} at ${formatLoad(capacity)}, where TTFT is ${formatMs(median_ttft_ms)} at the median and ` +
    `${formatMs(p99_ttft_ms)} at p99, and goodput is ${formatNumber(request_goodput)} requests/s. ` +
    (miss ?? 'Nothing higher was measured, so it may serve more.')
  );
}

/** A line for each lane. Where there is an SLO, the peak beyond it is not the answer. */
export function laneVerdicts(results: readonly Result[], capacities: Capacity[], names: readonly string[]): string[] {
  const others = results.filter(({ lane }) => !capacities.some((one) => one.lane === lane));
  return [...sweepVerdict(others, names), ...capacities.map((one) => capacityVerdict(one, names[one.lane] ?? ''))];
}
