// Runs across a fleet, as the dispatcher sees them.
import { CANCEL, WATCHED } from '../../core/fleet/job.ts';
import type { Machine } from '../../core/machine.ts';
import type { Spec } from '../../core/spec.ts';
import { describeMachine } from '../../machine/machine.ts';
import { rigOf } from '../../services/machines/rig.ts';
import { beginRun } from '../../services/record/record-run.ts';
import { cancelParts, partsOfRun } from '../../store/assignments.ts';
import { resultsOfRuns } from '../../store/results.ts';
import { abandonedFleetRun, reopenRun } from '../../store/runs.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { LastFits } from '../preflight/last-fits.ts';
import { Books, lostLink, type Tell } from './books.ts';
import { enter } from './entries.ts';
import { Heat } from './heat.ts';
import { intake } from './intake.ts';
import { liveHandlers } from './live.ts';
import { type FleetRun, isStandIn } from './planned.ts';

const NEVER_SENT = 'The hub was stopped before this lane had started. Run this again.';
const REMOVED = 'Its machine was removed from the hub during the run. Enrol it again to measure it.';

export class Marshal {
  /** By member, the run that it last said it was working on. */
  readonly running = new Map<string, string>();
  readonly #books: Books;
  readonly #fleet: Fleet;
  #latest: Heat | null = null;
  #isWatched = false;
  /** Of a hub that runs no jobs itself. */
  #detected: Promise<Machine> | undefined;

  constructor(store: Store, fleet: Fleet, tell: Tell) {
    this.#books = new Books(store, tell);
    this.#fleet = fleet;
    const heatOf = (runId: string): Heat | null => (this.#latest?.run.id === runId ? this.#latest : null);
    fleet.handlers.push(...intake(this.#books, fleet, heatOf, this.running), ...liveHandlers(this.#books, heatOf));
    fleet.on('joined', (id) => this.#latest?.away(id));
    fleet.on('left', (id) => {
      fleet.busy.delete(id);
      this.running.delete(id);
      this.#latest?.away(id);
      this.#giveUpRemoved(id).catch(() => {});
    });
  }

  /** A machine that was removed cannot come back, so it is not waited for. */
  async #giveUpRemoved(memberId: string): Promise<void> {
    const heat = this.#latest;
    if (!heat?.runners.has(memberId) || heat.isOver) return;
    if (!(await this.#fleet.members()).some(({ id }) => id === memberId)) heat.giveUp(memberId, REMOVED);
  }

  async #hubMachine(): Promise<Machine> {
    const own = (await this.#fleet.members()).find(({ isOwn }) => isOwn)?.seen?.machine;
    this.#detected ??= own ? Promise.resolve(own) : describeMachine();
    return (await rigOf(this.#books.store, await this.#detected)).machine;
  }

  #open(run: FleetRun, signal: AbortSignal): Heat {
    const heat = new Heat(run, this.#books, this.#fleet, signal);
    this.#latest = heat;
    this.#books.tell(run.id, { type: 'started', run });
    return heat;
  }

  /** Refuses a spec of which no lane can run. */
  async start(given: Spec, lastFits: LastFits, signal: AbortSignal): Promise<Heat> {
    const { store } = this.#books;
    const { spec, entries } = await enter(store, this.#fleet, given, signal);
    const machines = entries.flatMap(({ rig }) => rig?.machine ?? []);
    const fits = lastFits.of(spec, machines);
    const heat = this.#open(await beginRun(store, spec, await this.#hubMachine(), { machines, fits }), signal);
    heat.begin(entries, () => this.#isWatched);
    return heat;
  }

  /** The run that agents were working on when a hub on this store was killed. */
  async abandoned(): Promise<FleetRun | null> {
    return (await abandonedFleetRun(this.#books.store)) as FleetRun | null;
  }

  async resume(abandoned: FleetRun, cancellation: AbortController): Promise<Heat> {
    const books = this.#books;
    const run: FleetRun = { ...abandoned, status: 'running', error: null, ended_at: null };
    await reopenRun(books.store, run);
    const [parts, results] = [await partsOfRun(books.store, run.id), await resultsOfRuns(books.store, [run.id])];
    if (parts.some(({ cancelled }) => cancelled)) cancellation.abort();
    const heat = this.#open(run, cancellation.signal);
    for (const result of results) books.tell(run.id, { type: 'result', result });
    for (const [lane, { machine }] of run.spec.lanes.entries()) {
      const part = parts.find(({ lanes }) => lanes.some((one) => one.lane === lane));
      if (part?.state === 'open') continue;
      const said = results.findLast((result) => result.lane === lane && isStandIn(result))?.error;
      const cause = part?.state === 'lost' ? lostLink(machine) : NEVER_SENT;
      const error = said ?? (cancellation.signal.aborted ? null : cause);
      await books.inTurn(() => books.endLane(run, lane, { error, isComplete: part?.state === 'closed' && !said }));
    }
    heat.resume(parts);
    return heat;
  }

  /** Reaches machines that are still at work on a run, even one that has ended without them, now or when they return. */
  async cancel(runId: string): Promise<void> {
    const books = this.#books;
    const heat = this.#latest?.run.id === runId ? this.#latest : null;
    const parts = await books.inTurn(() => cancelParts(books.store, runId)).catch(() => []);
    for (const id of new Set([...parts.map(({ member_id }) => member_id), ...(heat?.runners.keys() ?? [])])) {
      this.#stop(id, runId);
    }
    heat?.windDown();
  }

  #stop(memberId: string, run_id: string): void {
    this.#fleet
      .linkTo(memberId)
      ?.call(CANCEL, { run_id })
      .catch(() => {});
  }

  forget(runId: string): void {
    if (this.#latest?.run.id === runId) this.#latest = null;
    for (const [memberId, running] of this.running) if (running === runId) this.#stop(memberId, runId);
  }

  setWatched(isWatched: boolean): void {
    this.#isWatched = isWatched;
    for (const [id, { isBesideHub }] of this.#latest?.runners ?? []) {
      if (isBesideHub) this.#fleet.linkTo(id)?.tell(WATCHED, isWatched);
    }
  }

  /** Settles once what is being written has been. */
  idle(): Promise<void> {
    return this.#books.inTurn(async () => {});
  }
}
