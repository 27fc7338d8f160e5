import { join } from 'node:path';
import type { RunWithResults } from '../../core/api.ts';
import type { JobEvent, RunEvent } from '../../core/events.ts';
import { asStored } from '../../core/result-order.ts';
import type { PlanSpec } from '../../core/spec.ts';
import type { Rig } from '../../core/telemetry/rig.ts';
import type { Emit } from '../../jobs/job.ts';
import { metered } from '../../jobs/metering/metered.ts';
import type { Instruments } from '../../jobs/metering/point-meter.ts';
import { homePath } from '../../machine/home.ts';
import { markSwept } from '../../store/plans.ts';
import { deleteResult } from '../../store/results.ts';
import type { Store } from '../../store/schema.ts';
import { type Execute, recordRun } from '../record/record-run.ts';
import { changedSince } from './changed.ts';
import { pointsLeft } from './left.ts';
import type { Plan } from './plan.ts';
import type { Claim } from './resume.ts';
import { runTask } from './task.ts';

export interface PlanRecording {
  store: Store;
  /** As it is now, which for a resumed run may not be as it was. */
  rig: Rig;
  instruments: Instruments | null;
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
}

/** Runs a plan's tasks in turn, measuring what its run has no ok result for. */
export async function recordPlan(plan: Plan, claim: Claim, recording: PlanRecording): Promise<RunWithResults> {
  const { store, rig, instruments } = recording;
  const { run, stored, wasKilled } = claim;
  const done = stored.filter(({ status }) => status === 'ok');
  const attempts = new Map(stored.filter(({ status }) => status !== 'ok').map((result) => [result.id, result]));

  async function drop(id: string): Promise<void> {
    await deleteResult(store, id);
    attempts.delete(id);
  }

  const execute: Execute<PlanSpec> = async ({ run_id, date }, record, signal): Promise<void> => {
    const emit: Emit = async (event: JobEvent): Promise<void> => {
      if (event.type === 'result' && attempts.has(event.result.id)) {
        // A failure stands until its engine is reached again.
        if (event.result.status === 'cancelled' && event.result.engine === null) return;
        // If this fails, so does storing the new one, which ends the run with the cause.
        await drop(event.result.id).catch(() => {});
      }
      if (event.type === 'result') event.result.flags.push(...changedSince(plan, done, event.result));
      return record(event);
    };
    for (const [lane, spec] of plan.spec.sweeps.entries()) {
      const own = done.filter((result) => result.lane === lane);
      if (pointsLeft(spec, own).length > 0) continue;
      await emit({ type: 'phase', lane, phase: 'done', detail: null, progress: null });
    }

    const logFolder = join(homePath(), 'logs', run_id);
    const bench = { machine: rig.machine, rig, isMetered: instruments !== null };
    const order = { run_id, date, done, ...bench, logFolder, mayLinger: wasKilled, signal };
    await metered(instruments, plan.spec.lanes, emit, async (emitMetered) => {
      for (const task of plan.tasks) await runTask(task, { ...order, emit: emitMetered });
    });
    if (signal.aborted) return;
    // What is left was on a search's earlier path, which it did not take this time. A failure there still stands.
    for (const { id, status } of attempts.values()) if (status === 'cancelled') await drop(id);
    await markSwept(store, run_id);
  };

  const outcome = await recordRun(run, { ...recording, execute, earlier: done });
  const results = new Map([...attempts.values(), ...outcome.results].map((result) => [result.id, result]));
  return { ...outcome, results: [...results.values()].sort(asStored) };
}
