import { messageOf, NOT_TRIED } from '../core/errors.ts';
import type { RawResult } from '../core/result.ts';
import type { Lane } from '../core/spec.ts';
import { connect } from '../engines/connect.ts';
import type { Session } from '../engines/engine.ts';
import type { Measurement } from '../measure/measurement.ts';
import { type Driver, localDriver } from '../measure/timing/driver.ts';
import { threadDriver } from '../measure/timing/threads.ts';
import { openWorkload, type Workload } from '../measure/workload/workload.ts';
import { openCeiling } from './ceiling/ceiling.ts';
import { contextFor } from './context.ts';
import { endpointOf, type TextJob } from './job.ts';
import { assumedPlacement } from './placement.ts';
import { isSamePoint, type Point } from './points.ts';
import { type Report, reporterFor } from './report.ts';
import { emptyResult, measuredResult, type Setting } from './result.ts';
import { workloadSpecOf } from './sending.ts';
import { locate } from './site.ts';
import type { Start } from './start.ts';

/** A lane whose model is loaded. */
export interface OpenLane {
  job: TextJob;
  /** Its place in the run. */
  index: number;
  session: Session;
  driver: Driver;
  /** It runs on the processor that also draws the terminal and the page. */
  onOwnCpu: boolean;
  /** The same one for every point of the same lengths, so what it has learnt is kept. */
  workloadFor(point: Point): Promise<Workload>;
  /** Those that have had a warm-up. */
  warmed: Set<Workload>;
  report: Report;
  /** Called once a point is warmed up. In a run across machines, the first waits here for the others. */
  ready(): Promise<void>;
  /** Called just before a measured repeat's first request is sent, and just after its last has ended. */
  mark(edge: 'open' | 'close'): Promise<void>;
}

/** What a kind of job does on each lane. */
export interface LanePlan {
  /** Easiest first. */
  points: Point[];
  /** Where the points are not known beforehand: the one that follows from the results so far. */
  search: ((results: readonly RawResult[]) => Point | undefined) | null;
  /** Whether a result is to be set aside, and its point measured once more. */
  isSpoilt?(result: RawResult): boolean;
  /** The most requests that will be in flight at once. */
  streams: number;
  /** Whether to time a fresh load of the model. */
  cold: boolean;
  /** Whether to time requests on threads of their own, where the engine allows. */
  threaded: boolean;
  measure(lane: OpenLane, point: Point): Promise<Measurement>;
}

async function openSession(job: TextJob, lane: Lane, plan: LanePlan, report: Report): Promise<Session> {
  const { spec, machine, signal } = job;
  signal.throwIfAborted();
  report('preparing', null);
  const context = spec.context ?? (await contextFor(spec, lane, plan));
  const engine = await connect(endpointOf(job, lane.engine), signal);
  return engine.open(lane.model, {
    context,
    streams: plan.streams,
    cold: plan.cold,
    machine,
    signal,
    onStatus: report,
  });
}

function workloadsOf({ spec, signal }: TextJob, session: Session): OpenLane['workloadFor'] {
  const byLength = new Map<number | null, Workload>();
  return async (point) => {
    const workload = byLength.get(point.isl) ?? (await openWorkload(workloadSpecOf(spec, point), session, signal));
    byLength.set(point.isl, workload);
    return workload;
  };
}

/** The points that are known to be still to come. */
export function pointsToCome(plan: LanePlan, results: readonly RawResult[]): Point[] {
  if (!plan.search) return plan.points.filter((point) => !results.some((result) => isSamePoint(result, point)));
  const next = plan.search(results);
  return next ? [next] : [];
}

/** Loads one lane's model and measures its points in turn, emitting a result as each ends. */
export async function runLane(job: TextJob, own: number, plan: LanePlan, start?: Start): Promise<void> {
  const { emit, signal } = job;
  const lane = job.spec.lanes[own] as Lane;
  const index = own + (job.first_lane ?? 0);
  const report = reporterFor(emit, index);
  const results = job.done?.filter((result) => result.lane === index) ?? [];
  let left = pointsToCome(plan, results);
  let session: Session | undefined;
  let driver: Driver | undefined;
  let setting: Setting | undefined;
  let error: string | null = null;
  let cancelled = false;
  let wasTried = false;
  if (left.length === 0) return report('done', null);

  try {
    session = await openSession(job, lane, plan, report);
    const { facts, wire } = session;
    const { placement, site } = await locate(job, lane.engine, session);
    const opened = { index, lane, facts, placement };
    setting = opened;
    const isMetered = job.isMetered === true && site !== null;
    if (isMetered) emit({ type: 'placed', lane: index, site });
    const mark: OpenLane['mark'] = async (edge) =>
      start?.set(index) ?? (isMetered ? emit({ type: 'window', lane: index, edge }) : undefined);
    const ready = async (): Promise<void> => start?.ready(index, report);
    const names = emptyResult(job, opened, left[0] as Point, null);
    emit({
      type: 'opened',
      lane: index,
      framework: names.framework_raw,
      hardware: names.hardware_raw,
      precision: names.precision_raw,
      synthetic: facts.synthetic,
      load_ms: facts.loadMs,
    });

    const withCeiling = await openCeiling(job, session, opened.placement);
    driver = plan.threaded && wire ? threadDriver(wire) : localDriver(session);
    const onOwnCpu = placement.machine_id !== null && placement.gpus === 0 && (job.part?.isBesideHub ?? true);
    const workloadFor = workloadsOf(job, session);
    const warmed = new Set<Workload>();
    const open = { job, index, session, driver, onOwnCpu, workloadFor, warmed, report, ready, mark };
    const measure = async (point: Point): Promise<RawResult> => {
      const measurement = await plan.measure(open, point);
      const { sizing } = await workloadFor(point);
      return withCeiling(measuredResult(job, { ...opened, sizing }, point, measurement, signal.aborted));
    };
    for (let point = left[0]; point; point = left[0]) {
      signal.throwIfAborted();
      let result = await measure(point);
      if (plan.isSpoilt?.(result)) {
        emit({ type: 'discard', lane: index });
        result = await measure(point);
      }
      await emit({ type: 'result', result });
      results.push(result);
      error ??= result.error;
      cancelled = result.status === 'cancelled';
      left = cancelled && plan.search ? [] : pointsToCome(plan, results);
      // Points grow harder in order, so after one where nothing succeeds the rest are not tried.
      if (result.status !== 'ok' && !plan.search) break;
    }
  } catch (thrown) {
    cancelled = signal.aborted;
    error = cancelled ? null : messageOf(thrown);
    wasTried = true;
  }

  await driver?.close();
  setting ??= { index, lane, facts: null, placement: assumedPlacement(lane.engine, job.machine) };
  for (const point of left) {
    const why = error === null || (wasTried && point === left[0]) ? error : `${NOT_TRIED}${error}`;
    await emit({ type: 'result', result: emptyResult(job, setting, point, why) });
  }
  report(cancelled ? 'cancelled' : error === null ? 'done' : 'failed', error);
  await session?.close();
}
