import { randomBytes } from 'node:crypto';
import type { RunWithResults } from '../../core/api.ts';
import { messageOf, PitwallError } from '../../core/errors.ts';
import type { JobEvent, RunEvent } from '../../core/events.ts';
import type { Machine } from '../../core/machine.ts';
import { resolveResult } from '../../core/registry/resolve.ts';
import type { Result } from '../../core/result.ts';
import { asStored } from '../../core/result-order.ts';
import type { Run } from '../../core/run.ts';
import { methodOf } from '../../core/run-spec.ts';
import type { RunSpec, Spec } from '../../core/spec.ts';
import type { Emit, Order } from '../../jobs/job.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { HEARTBEAT_MS, touchRun } from '../../store/heartbeat.ts';
import { kindOf } from '../../store/kind.ts';
import { patiently } from '../../store/outage.ts';
import { loadRegistry, shippedRegistry } from '../../store/registry.ts';
import { saveResult } from '../../store/results.ts';
import { endRun, insertRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { Pending } from './belongings.ts';
import { withContention } from './contention.ts';
import { telemetryLog } from './telemetry.ts';
import type { Unsaved } from './unsaved.ts';

/** Whatever runs a job: a process of the CLI's, or an agent. */
export type Execute<S extends RunSpec = Spec> = (order: Order<S>, emit: Emit, signal: AbortSignal) => Promise<void>;

export interface Recording<S extends RunSpec> {
  store: Store;
  execute: Execute<S>;
  signal: AbortSignal;
  onEvent(event: RunEvent): void;
  /** What a resumed run has stored already. */
  earlier?: Result[];
}

export type RunOf<S extends RunSpec> = Run & { spec: S };

/** Stores a new run as running. Pass it to `recordRun` next. */
export async function beginRun<S extends RunSpec>(
  store: Store,
  spec: S,
  machine: Machine,
  { machines = [], fits = [] }: Pick<Run, 'machines' | 'fits'> = {},
): Promise<RunOf<S>> {
  const run: RunOf<S> = {
    id: randomBytes(8).toString('hex'),
    kind: spec.kind,
    status: 'running',
    error: null,
    label: spec.label,
    started_at: new Date().toISOString(),
    ended_at: null,
    spec,
    method: methodOf(spec),
    machine,
    ...(machines.length > 0 && { machines }),
    ...(fits.some(Boolean) && { fits }),
    pitwall_version: pitwallVersion(),
  };
  await insertRun(store, run);
  return run;
}

export function endingOf(
  results: readonly Pick<Result, 'error'>[],
  fault: string | null,
  interrupted: boolean,
): Pick<Run, 'status' | 'error'> {
  const error = fault ?? results.find((result) => result.error)?.error ?? null;
  if (fault === null && interrupted) return { status: 'cancelled', error };
  return { status: error === null ? 'ok' : 'failed', error };
}

const REWRITE_MS = 10_000;

/** A hub lives on, so its run would stay running in the store after that has come back. */
function endLater(store: Store, run: Run): void {
  const again = (error: unknown): unknown => error instanceof PitwallError && endLater(store, run);
  setTimeout(() => endRun(store, run).catch(again), REWRITE_MS).unref();
}

/** Adds to a run's error where its unsaved points now are. */
async function rescued(run: Run, points: readonly Unsaved[]): Promise<Run> {
  if (points.length === 0) return run;
  const where = await (await import('./unsaved.ts')).keepUnsaved(run, points);
  for (const { belongings } of points) belongings.close();
  return where ? { ...run, error: `${run.error} ${where}` } : run;
}

/**
 * Runs a job and stores each point as it ends. It never rejects: whatever goes wrong is the run's
 * error, and results that could not be stored are still returned.
 */
export async function recordRun<S extends RunSpec>(run: RunOf<S>, recording: Recording<S>): Promise<RunWithResults> {
  const { store, execute, signal, onEvent, earlier = [] } = recording;
  const results = [...earlier];
  const storeFailure = new AbortController();
  const pointStarts = new Map<number, string>();
  let fault: string | null = null;
  let handled = Promise.resolve();

  const pending = new Pending();
  const unsaved: Unsaved[] = [];
  const stop = AbortSignal.any([signal, storeFailure.signal]);
  const telemetry = telemetryLog(store, run.id);
  const giveUp = (error: unknown): void => {
    fault ??= messageOf(error);
    storeFailure.abort();
  };

  async function handle(event: JobEvent): Promise<void> {
    if (event.type === 'placed' || event.type === 'window' || event.type === 'start') return;
    if (event.type === 'samples' || event.type === 'span') {
      telemetry.add(event);
      // Not waited for: the job is being timed, and a database server may be slow to give its turn.
      return telemetry.isDue() ? void telemetry.flush() : undefined;
    }
    if (event.type === 'discard') return pending.take(event.lane).close();
    if (event.type === 'records' || event.type === 'picture') {
      try {
        return pending.add(event);
      } catch (error) {
        return giveUp(error);
      }
    }
    if (event.type !== 'result') {
      if (event.type === 'opened') pointStarts.set(event.lane, new Date().toISOString());
      return onEvent(event);
    }
    let { result } = event;
    const belongings = pending.take(result.lane);
    const [since, now] = [pointStarts.get(result.lane) ?? run.started_at, new Date().toISOString()];
    pointStarts.set(result.lane, now);
    const save = async (): Promise<void> => {
      result = await withContention(store, run, event.result, since, now);
      await saveResult(store, result, belongings.records.values(), belongings.pictures.values());
    };
    const isSaved = await patiently(save, { signal: stop }).then(() => true, giveUp);
    await telemetry.flush();
    const resolved = resolveResult(result, await loadRegistry(store).catch(() => shippedRegistry()));
    // A SQLite store is in the data folder, which then has no room for them either.
    if (!isSaved && kindOf(store) === 'postgres') unsaved.push({ result: resolved, belongings });
    else belongings.close();
    results.push(resolved);
    onEvent({ type: 'result', result: resolved });
  }

  onEvent({ type: 'started', run });
  for (const result of earlier) onEvent({ type: 'result', result });
  const heartbeat = setInterval(() => touchRun(store, run.id).catch(() => {}), HEARTBEAT_MS);
  try {
    const order = { run_id: run.id, date: run.started_at.slice(0, 10), spec: run.spec };
    const emit: Emit = (event): Promise<void> => {
      handled = handled.then(() => handle(event));
      return handled;
    };
    await execute(order, emit, stop);
  } catch (error) {
    fault ??= messageOf(error);
  }
  await handled.finally(() => clearInterval(heartbeat));
  await telemetry.flush();
  pending.close();

  let ended: Run = { ...run, ...endingOf(results, fault, signal.aborted), ended_at: new Date().toISOString() };
  ended = await rescued(ended, unsaved);
  try {
    await patiently(() => endRun(store, ended), { signal: stop });
  } catch (error) {
    ended = { ...ended, status: 'failed', error: fault === null ? messageOf(error) : ended.error };
    endLater(store, ended);
  }
  onEvent({ type: 'ended', run: ended });
  return { run: ended, results: results.sort(asStored) };
}
