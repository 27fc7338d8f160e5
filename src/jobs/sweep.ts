import { formatLoad } from '../core/format.ts';
import { streamsOf } from '../core/room.ts';
import { parseSlo } from '../core/slo.ts';
import type { SweepSpec } from '../core/spec.ts';
import { summarize } from '../core/stats.ts';
import { isOwnFault, missesOf } from '../core/verdicts/slo-verdict.ts';
import { watchEngine } from '../engines/metrics/watch.ts';
import { Measurement } from '../measure/measurement.ts';
import type { Batch, Effort } from '../measure/timing/driver.ts';
import type { Load } from '../measure/timing/pace.ts';
import type { Strain } from '../measure/timing/strain.ts';
import type { LanePlan, OpenLane } from './lane.ts';
import { type Point, pointsOf } from './points.ts';
import { nextInSearch } from './search.ts';
import { addRepeat, batchOf, type Stint, warmUp } from './sending.ts';
import { inFlightOf, measuredLoad, warmUpLoad } from './sizes.ts';

/** Of the timing thread that had the hardest time, since its requests are among all the rest. */
function clientFigures(byRepeat: readonly Strain[][]): Record<string, number> {
  const byThread = (byRepeat[0] ?? []).map((_, thread) => {
    const strains = byRepeat.flatMap((repeat) => repeat[thread] ?? []);
    const lag = summarize(strains.flatMap((strain) => strain.lagsMs));
    const first = summarize(strains.flatMap((strain) => strain.firstLagsMs));
    return { lag, first, busy: summarize(strains.map((strain) => strain.busyShare)) };
  });
  return {
    median_client_lag_ms: Math.max(...byThread.flatMap(({ first }) => first?.median ?? [])),
    p99_client_lag_ms: Math.max(...byThread.flatMap(({ lag }) => lag?.p99 ?? [])),
    client_busy_share: Math.max(...byThread.flatMap(({ busy }) => busy?.mean ?? [])),
  };
}

/** A load with a duration has no count to go by. */
function progressOf({ lane, detail }: Stint, load: Load, repeat: number, repeats: number): Batch['onProgress'] {
  const startedAt = performance.now();
  const seconds = load.durationMs && load.durationMs / 1000;
  const each = seconds ?? load.requests;
  const report = (settled: number): void => {
    const done = Math.min(each, seconds ? (performance.now() - startedAt) / 1000 : settled);
    const unit = seconds ? 'seconds' : 'requests';
    lane.report('running', detail, { done: repeat * each + done, total: repeats * each, unit });
  };
  report(0);
  return report;
}

/** About how many requests a load will send. */
function expectedOf({ streams, requests, durationMs }: Load, replyMs = 1000): number {
  return durationMs === null ? requests : Math.min(requests, streams * Math.ceil((1.2 * durationMs) / replyMs));
}

async function measure(spec: SweepSpec, lane: OpenLane, point: Point): Promise<Measurement> {
  const { session, driver, job } = lane;
  const { signal } = job;
  const detail = point.rate === null ? `Concurrency ${point.concurrency}` : formatLoad(point);
  const workload = await lane.workloadFor(point);
  const stint = { lane, point, workload, detail };
  const measurement = new Measurement(spec.slo === null ? [] : parseSlo(spec.slo));
  measurement.cachedOpening = (spec.api === 'chat' && (await session.cachedOpening?.(signal))) || 0;
  const replyMs = await warmUp(stint, warmUpLoad(spec, point), measurement);
  const watch = session.wire && (await watchEngine(session.wire.route.endpoint, session.facts.model, signal));

  const byRepeat: Strain[][] = [];
  for (let repeat = 0; repeat < spec.repeat && !signal.aborted && !measurement.cutShort; repeat++) {
    const load = measuredLoad(spec, point, repeat);
    workload.rewind?.();
    await workload.prepare(expectedOf(load, replyMs));
    await lane.ready();
    const batch = batchOf(stint, load, progressOf(stint, load, repeat, spec.repeat));
    let onStart = (): void => {};
    const started = new Promise<void>((resolve) => {
      onStart = resolve;
    });
    const run = async (): Promise<Effort> => {
      const connections = inFlightOf(load, point.rate, replyMs);
      const effort = await driver.run({ ...batch, connections, onReady: () => lane.mark('open').then(onStart) });
      await lane.mark('close');
      return effort;
    };
    const { requests, gaveUp, starvedMs, strains } = await (watch ? watch.during(run, started) : run());
    byRepeat.push(strains);
    measurement.starvedMs += starvedMs;
    await addRepeat(stint, measurement, { requests, gaveUp, schedule: load.schedule });
  }
  Object.assign(measurement.figures, clientFigures(byRepeat), watch?.figures());
  return measurement;
}

/** One workload at each load, lowest first, or at the loads that a search leads to. */
export function planSweep(spec: SweepSpec): LanePlan {
  const points = pointsOf(spec);
  return {
    points,
    streams: streamsOf(spec.concurrency),
    cold: false,
    threaded: true,
    search: spec.find_max ? (results): Point | undefined => nextInSearch(spec, points[0] as Point, results) : null,
    // A search would take one stall of Pitwall's for the engine's limit.
    isSpoilt: (result): boolean => spec.find_max && isOwnFault(missesOf(result, spec.slo ?? '')),
    measure: (lane: OpenLane, point: Point): Promise<Measurement> => measure(spec, lane, point),
  };
}
