// All that is written of a run across a fleet. Whether that run is going, has ended or was another hub process's
// makes no difference here: the store says what may be written.

import { isDeepStrictEqual } from 'node:util';
import type { RunWithResults } from '../../core/api.ts';
import { LIMITS } from '../../core/defaults.ts';
import type { RunEvent } from '../../core/events.ts';
import { badParcel } from '../../core/fleet/parcel.ts';
import { isWeightsFlag, weightsFlags } from '../../core/fleet/weights-flags.ts';
import { resolveResult } from '../../core/registry/resolve.ts';
import type { RawResult, Result } from '../../core/result.ts';
import { withContention, withSharedHost } from '../../services/record/contention.ts';
import { endingOf } from '../../services/record/record-run.ts';
import { type Part, partsOfRun, setLaneEnd } from '../../store/assignments.ts';
import { loadRegistry } from '../../store/registry.ts';
import { deleteResult, insertResult, resultsOfLane, resultsOfRuns, setFlags } from '../../store/results.ts';
import { endRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import { replaceTelemetry } from '../../store/telemetry.ts';
import { recounted } from './counts.ts';
import { inspect } from './inspect.ts';
import { blankResult, type FleetRun, isSearch, isStandIn, missingPoints } from './planned.ts';

export type Tell = (runId: string, event: RunEvent) => void;

/** Why a lane's missing points have no result. */
export interface Cause {
  /** Null when they were cancelled. */
  error: string | null;
  /** Its job ran to its own end, so a search has gone as far as it wanted. */
  isComplete?: boolean;
}

const iso = (ms: number): string => new Date(ms).toISOString();

export class Books {
  readonly store: Store;
  readonly tell: Tell;
  #turn: Promise<unknown> = Promise.resolve();

  constructor(store: Store, tell: Tell) {
    this.store = store;
    this.tell = tell;
  }

  /** Every other method is called inside this, so that a result and its stand-in are never written at once. */
  inTurn<T>(work: () => Promise<T>): Promise<T> {
    const done = this.#turn.then(work);
    this.#turn = done.catch(() => {});
    return done;
  }

  async #announce(results: readonly RawResult[]): Promise<void> {
    if (results.length === 0) return;
    const registry = await loadRegistry(this.store);
    for (const raw of results) this.tell(raw.run_id, { type: 'result', result: resolveResult(raw, registry) });
  }

  /** Stores a delivered result, unless it is there already. Returns its lane. */
  async take(run: FleetRun, part: Part, pieces: AsyncIterable<string>): Promise<number> {
    const { store } = this;
    const { result: said, period, telemetry, records, pictures } = await inspect(run, part, pieces);
    const earlier = await resultsOfLane(store, run.id, said.lane);
    const same = earlier.find(({ id }) => id === said.id);
    if (same && !isStandIn(same)) return said.lane;
    if (part.state === 'closed') throw badParcel('this machine had said that it had no more');
    if (!same && earlier.length >= LIMITS.points) throw badParcel('its lane has had all of its points');
    const shared = withSharedHost(said, run, await partsOfRun(store, run.id), period.from);
    const result = await withContention(store, run, shared, iso(period.from), iso(period.to));
    const real = [...earlier.filter((one) => !isStandIn(one)), result];
    // Only its machine knows when a search is over.
    const isLast = !isSearch(run.spec) && missingPoints(run.spec, real).length === 0;
    await store.transaction().execute(async (transaction) => {
      if (isLast) await setLaneEnd(transaction, part, Date.now(), result.lane);
      await deleteResult(transaction, result.id);
      await insertResult(transaction, result, records, pictures);
      await replaceTelemetry(transaction, run.id, telemetry);
    });
    await this.#announce([result]);
    return result.lane;
  }

  /** Gives each point that has no result of its own a stand-in. Returns all of the lane's results. */
  async standIn(run: FleetRun, lane: number, { error, isComplete }: Cause): Promise<RawResult[]> {
    const stored = await resultsOfLane(this.store, run.id, lane);
    const real = stored.filter((result) => !isStandIn(result));
    const isOver = isSearch(run.spec) && real.length > 0 && (isComplete || error === null);
    const standIns = (isOver ? [] : missingPoints(run.spec, real))
      .map((point) => blankResult(run, lane, point, error, false))
      .map((blank) => ({ ...blank, details: { ...blank.details, stand_in: true } }));
    if (standIns.length === 0 && real.length === stored.length) return real;
    await this.store.transaction().execute(async (transaction) => {
      for (const { id } of stored.filter(isStandIn)) await deleteResult(transaction, id);
      for (const result of standIns) await insertResult(transaction, result, []);
    });
    await this.#announce(standIns);
    return [...real, ...standIns];
  }

  /** For a lane of which no more is expected. */
  async endLane(run: FleetRun, lane: number, cause: Cause): Promise<void> {
    const results = await this.standIn(run, lane, cause);
    const detail = results.find(({ error }) => error !== null)?.error ?? null;
    const isCancelled = results.some(({ status }) => status === 'cancelled');
    const phase = isCancelled ? 'cancelled' : detail === null ? 'done' : 'failed';
    this.tell(run.id, { type: 'phase', lane, phase, detail, progress: null });
  }

  /** Only the whole run shows whether its lanes' weights differ. Returns whether any result has changed. */
  async #flagWeights(run: FleetRun, results: readonly Result[]): Promise<boolean> {
    const wanted = weightsFlags(run.spec, results);
    const isStale = ({ status, flags }: RawResult): boolean =>
      !isDeepStrictEqual(flags.filter(isWeightsFlag), status === 'ok' ? wanted : []);
    const changed: RawResult[] = [];
    for (const lane of new Set(results.filter(isStale).map(({ lane }) => lane))) {
      // As they are stored, without the flags that reading adds.
      for (const result of (await resultsOfLane(this.store, run.id, lane)).filter(isStale)) {
        const others = result.flags.filter((flag) => !isWeightsFlag(flag));
        changed.push({ ...result, flags: result.status === 'ok' ? [...others, ...wanted] : others });
      }
    }
    if (changed.length === 0) return false;
    await this.store.transaction().execute(async (transaction) => {
      for (const result of changed) await setFlags(transaction, result);
    });
    await this.#announce(changed);
    return true;
  }

  /** Holds the counts of primes against each other. */
  async #checkCounts(run: FleetRun): Promise<void> {
    if (run.spec.kind !== 'compute') return;
    const stored = await Promise.all(run.spec.lanes.map((_, lane) => resultsOfLane(this.store, run.id, lane)));
    const changed = recounted(stored.flat());
    await this.store.transaction().execute(async (transaction) => {
      for (const result of changed) {
        await deleteResult(transaction, result.id);
        await insertResult(transaction, result, []);
      }
    });
    await this.#announce(changed);
    for (const { lane, error } of changed) {
      if (error !== null) this.tell(run.id, { type: 'phase', lane, phase: 'failed', detail: error, progress: null });
    }
  }

  /** A run's status follows from its results, so it can be worked out again when one comes late. */
  async settle(run: FleetRun, isCancelled: boolean, fault: string | null = null): Promise<RunWithResults> {
    await this.#checkCounts(run);
    let results = await resultsOfRuns(this.store, [run.id]);
    if (await this.#flagWeights(run, results)) results = await resultsOfRuns(this.store, [run.id]);
    const ended = { ...run, ...endingOf(results, fault, isCancelled), ended_at: run.ended_at ?? iso(Date.now()) };
    await endRun(this.store, ended);
    return { run: ended, results };
  }

  /** Puts right a run that had ended. */
  async amend(run: FleetRun, part: Part): Promise<void> {
    if (run.status === 'running') return;
    const { run: amended } = await this.settle(run, part.cancelled || run.status === 'cancelled');
    this.tell(run.id, { type: 'amended', run: amended });
  }
}

export const lostLink = (name: string | undefined): string =>
  `The link to ${name} was lost during the run. If its agent is still running, its results take the place of this ` +
  'when it reconnects. Otherwise start it, and run this again.';
