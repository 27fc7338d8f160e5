import type { Agent } from '../agent/agent.ts';
import type { LiveMessage, RunWithResults } from '../core/api.ts';
import { PitwallError } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { Previews } from '../core/fleet/previews.ts';
import { applyEvent, type LiveRun } from '../core/live.ts';
import type { Run } from '../core/run.ts';
import type { Spec } from '../core/spec.ts';
import { rigOf } from '../services/machines/rig.ts';
import { beginRun, type Execute, recordRun } from '../services/record/record-run.ts';
import type { Store } from '../store/schema.ts';
import type { Fleet } from './fleet/fleet.ts';
import { LastFits } from './preflight/last-fits.ts';
import { Marshal } from './runs/marshal.ts';

export interface StartedJob {
  run: Run;
  finished: Promise<RunWithResults>;
}

type Watcher = (message: LiveMessage) => void;

/** Hands out jobs one at a time, and keeps the latest one's state for whoever is watching. */
export class Dispatcher {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly fits = new LastFits();
  readonly #marshal: Marshal;
  readonly #watchers = new Set<Watcher>();
  readonly #previews = new Previews((preview) => this.#pass(preview));
  #live: LiveRun | null = null;
  #current: { cancellation: AbortController; started: Promise<StartedJob> } | null = null;
  #closed = false;

  constructor(store: Store, fleet: Fleet) {
    this.#store = store;
    this.#fleet = fleet;
    this.#marshal = new Marshal(store, fleet, (runId, event) => {
      // Both the hub and a lane's own machine can be the first to know of these.
      const isKnown = (event.type === 'late' || event.type === 'away') && this.#live?.lanes[event.lane]?.[event.type];
      if (isKnown) return;
      // A machine may still be delivering to an earlier run.
      if (event.type === 'started' || event.type === 'amended' || this.#live?.run.id === runId) this.#show(event);
    });
  }

  /** A job is running, which anything heavy on its machine would slow. */
  get isBusy(): boolean {
    return this.#current !== null;
  }

  /** The hub is stopping. */
  get isClosed(): boolean {
    return this.#closed;
  }

  /** Of that job, once it has one. */
  get runId(): string | null {
    return this.#live?.run.status === 'running' ? this.#live.run.id : null;
  }

  /** The run that a busy member is working on. */
  runOn(memberId: string): string | null {
    if (!this.#fleet.busy.has(memberId)) return null;
    return this.#marshal.running.get(memberId) ?? this.#live?.run.id ?? null;
  }

  async #occupy(begin: (cancellation: AbortController) => Promise<StartedJob>): Promise<StartedJob> {
    if (this.#closed) throw new PitwallError('busy', 'The hub is shutting down.');
    if (this.#current) {
      throw new PitwallError(
        'busy',
        'A job is already running, and two would slow each other. Wait for it, or cancel it.',
      );
    }
    const cancellation = new AbortController();
    const started = begin(cancellation);
    this.#current = { cancellation, started };
    return started.catch((error: unknown) => {
      this.#current = null;
      throw error;
    });
  }

  /** On the hub's own machine. The run exists at once, but its work waits for `gate`. */
  start(agent: Agent, spec: Spec, gate?: Promise<unknown>): Promise<StartedJob> {
    const [store, fleet, { id }] = [this.#store, this.#fleet, agent.machine];
    const execute: Execute = async (order, emit, signal): Promise<void> => {
      await Promise.race([gate, new Promise((resolve) => signal.addEventListener('abort', resolve))]);
      fleet.busy.add(id);
      try {
        await fleet.quieten(await fleet.find(id));
        await agent.run(order, await rigOf(store, agent.machine), emit, signal);
      } finally {
        fleet.busy.delete(id);
      }
    };
    return this.#occupy(async ({ signal }) => {
      const run = await beginRun(store, spec, (await rigOf(store, agent.machine)).machine);
      return { run, finished: recordRun(run, { store, execute, signal, onEvent: (event) => this.#show(event) }) };
    });
  }

  #follow({ run, finished }: StartedJob): StartedJob {
    void finished.then((ended) => this.#show({ type: 'ended', run: ended.run }));
    return { run, finished };
  }

  /** On the machines that its lanes name. */
  startAcross(spec: Spec): Promise<StartedJob> {
    return this.#occupy(async ({ signal }) => this.#follow(await this.#marshal.start(spec, this.fits, signal)));
  }

  /** Takes up a run that agents were working on when the hub was killed. Call it before any of them joins. */
  async recover(): Promise<void> {
    const run = await this.#marshal.abandoned();
    if (run) await this.#occupy(async (cancellation) => this.#follow(await this.#marshal.resume(run, cancellation)));
  }

  /** Returns the run once it has ended, or null when it is not the one running here. */
  async cancel(runId: string): Promise<Run | null> {
    const current = this.#current;
    const job = await current?.started.catch(() => null);
    const isCurrent = job?.run.id === runId;
    if (isCurrent) current?.cancellation.abort();
    await this.#marshal.cancel(runId);
    return isCurrent ? (await job.finished).run : null;
  }

  /** Whether a page is open, for the agents that share its host. */
  setWatched(isWatched: boolean): void {
    this.#marshal.setWatched(isWatched);
  }

  /** Stops showing a run that has been deleted, and stops any machine that is still at work on it. */
  forget(runId: string): void {
    this.#marshal.forget(runId);
    if (this.#live?.run.id !== runId) return;
    this.#live = null;
    this.#tell({ type: 'snapshot', live: null });
  }

  /** Sends the state so far and then every event. Returns the way to stop. */
  watch(watcher: Watcher): () => void {
    this.#watchers.add(watcher);
    watcher({ type: 'snapshot', live: this.#live });
    return (): void => void this.#watchers.delete(watcher);
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#current?.cancellation.abort();
    const job = await this.#current?.started.catch(() => null);
    if (job) await this.cancel(job.run.id);
    await this.#marshal.idle();
  }

  #show(event: RunEvent): void {
    if (event.type === 'ended') this.#current = null;
    if (event.type === 'ended' || event.type === 'started') this.#previews.clear();
    if (event.type === 'preview') this.#previews.add(event);
    else this.#pass(event);
  }

  #pass(event: RunEvent): void {
    this.#live = applyEvent(this.#live, event);
    this.#tell(event);
  }

  #tell(message: LiveMessage): void {
    for (const watcher of this.#watchers) watcher(message);
  }
}
