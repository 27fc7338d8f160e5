import { BUILTIN } from '../core/defaults.ts';
import { messageOf, NOT_TRIED } from '../core/errors.ts';
import type { Lane } from '../core/spec.ts';
import { connect } from '../engines/connect.ts';
import type { Session, SessionFacts } from '../engines/engine.ts';
import { commandLines } from '../machine/processes.ts';
import { PromptSizer } from '../measure/prompts.ts';
import type { Measurement } from '../measure/record.ts';
import { contextFor } from './context.ts';
import type { Job } from './job.ts';
import { localPlacement, type Placement, remotePlacement, runsHere } from './placement.ts';
import { type Report, reporterFor } from './report.ts';
import { emptyResult, measuredResult, type Point, type Setting } from './result.ts';

/** A lane whose model is loaded. */
export interface OpenLane {
  job: Job;
  index: number;
  session: Session;
  /** It runs on the processor that also draws the terminal and the page. */
  onOwnCpu: boolean;
  sizer: PromptSizer;
  report: Report;
}

/** What a kind of job does on each lane. */
export interface LanePlan {
  points: Point[];
  /** Whether to time a fresh load of the model. */
  cold: boolean;
  measure(lane: OpenLane, point: Point): Promise<Measurement>;
}

async function place(job: Job, lane: Lane, isLocalAddress: boolean, facts: SessionFacts | null): Promise<Placement> {
  const isHere =
    lane.engine === BUILTIN ||
    (isLocalAddress && runsHere(facts?.framework ?? null, lane.engine, await commandLines()));
  return isHere ? localPlacement(facts, job.machine) : remotePlacement(facts, lane.engine);
}

async function openSession(job: Job, lane: Lane, plan: LanePlan, report: Report): Promise<Session> {
  const { spec, machine, signal } = job;
  signal.throwIfAborted();
  report('preparing', null);
  const endpoint = { address: lane.engine, apiKey: job.keys[lane.engine] ?? null, timeoutMs: spec.timeout_s * 1000 };
  const engine = await connect(endpoint, signal);
  return engine.open(lane.model, {
    context: spec.context ?? contextFor(lane, plan.points),
    streams: Math.max(...plan.points.map((point) => point.concurrency)),
    cold: plan.cold,
    machine,
    signal,
    onStatus: report,
  });
}

/** Loads one lane's model and measures its points in turn, emitting a result as each ends. */
export async function runLane(job: Job, index: number, isLocalAddress: boolean, plan: LanePlan): Promise<void> {
  const { emit, signal } = job;
  const lane = job.spec.lanes[index] as Lane;
  const report = reporterFor(emit, index);
  const remaining = [...plan.points];
  let session: Session | undefined;
  let setting: Setting | undefined;
  let error: string | null = null;
  let cancelled = false;
  let current = plan.points[0];

  try {
    session = await openSession(job, lane, plan, report);
    const { facts } = session;
    const opened = { index, lane, facts, placement: await place(job, lane, isLocalAddress, facts) };
    setting = opened;
    const names = emptyResult(job, opened, plan.points[0] as Point, null);
    emit({
      type: 'opened',
      lane: index,
      framework: names.framework_raw,
      hardware: names.hardware_raw,
      precision: names.precision_raw,
      synthetic: facts.synthetic,
      load_ms: facts.loadMs,
    });

    const onOwnCpu = opened.placement.machine_id !== null && opened.placement.gpus === 0;
    const open = { job, index, session, onOwnCpu, sizer: new PromptSizer(), report };
    // Points grow harder in order, so after one where nothing succeeds the rest are not tried.
    for (const point of plan.points) {
      current = point;
      signal.throwIfAborted();
      const measurement = await plan.measure(open, point);
      const result = measuredResult(job, opened, point, measurement, signal.aborted);
      emit({ type: 'result', result, requests: measurement.records });
      remaining.shift();
      error = result.error;
      cancelled = result.status === 'cancelled';
      if (result.status !== 'ok') break;
    }
  } catch (thrown) {
    cancelled = signal.aborted;
    error = cancelled ? null : messageOf(thrown);
  }

  setting ??= { index, lane, facts: null, placement: await place(job, lane, false, null) };
  for (const point of remaining) {
    const why = error !== null && point !== current ? `${NOT_TRIED}${error}` : error;
    emit({ type: 'result', result: emptyResult(job, setting, point, why), requests: [] });
  }
  report(cancelled ? 'cancelled' : error === null ? 'done' : 'failed', error);
  await session?.close();
}
