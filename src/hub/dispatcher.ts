import type { Agent } from '../agent/agent.ts';
import type { LiveMessage, RunWithResults } from '../core/api.ts';
import { PitwallError } from '../core/errors.ts';
import type { RunEvent } from '../core/events.ts';
import { applyEvent, type LiveRun } from '../core/live.ts';
import type { Run } from '../core/run.ts';
import type { Spec } from '../core/spec.ts';
import { beginRun, type Execute, recordRun } from '../services/record-run.ts';
import { rigOf } from '../services/rig.ts';
import type { Store } from '../store/schema.ts';

export interface StartedJob {
  run: Run;
  finished: Promise<RunWithResults>;
}

type Watcher = (message: LiveMessage) => void;

/** Hands jobs to the agent one at a time, and keeps the latest one's state for whoever is watching. */
export class Dispatcher {
  readonly #store: Store;
  readonly #watchers = new Set<Watcher>();
  #live: LiveRun | null = null;
  #current: { cancellation: AbortController; started: Promise<StartedJob> } | null = null;
  #closed = false;

  constructor(store: Store) {
    this.#store = store;
  }

  /** A job is running, which anything heavy on its machine would slow. */
  get isBusy(): boolean {
    return this.#current !== null;
  }

  /** The run exists at once, but its work waits for `gate`. */
  async start(agent: Agent, spec: Spec, gate?: Promise<unknown>): Promise<StartedJob> {
    if (this.#closed) throw new PitwallError('busy', 'The hub is shutting down.');
    if (this.#current) {
      throw new PitwallError(
        'busy',
        'A job is already running, and two would slow each other. Wait for it, or cancel it.',
      );
    }
    const cancellation = new AbortController();
    const execute: Execute = async (order, emit, signal): Promise<void> => {
      await Promise.race([gate, new Promise((resolve) => signal.addEventListener('abort', resolve))]);
      await agent.run(order, await rigOf(this.#store, agent.machine), emit, signal);
    };
    const onEvent = (event: RunEvent): void => {
      if (event.type === 'ended') this.#current = null;
      this.#live = applyEvent(this.#live, event);
      this.#tell(event);
    };
    const started = rigOf(this.#store, agent.machine)
      .then(({ machine }) => beginRun(this.#store, spec, machine))
      .then((run) => ({
        run,
        finished: recordRun(run, { store: this.#store, execute, signal: cancellation.signal, onEvent }),
      }));
    this.#current = { cancellation, started };
    return started.catch((error: unknown) => {
      this.#current = null;
      throw error;
    });
  }

  /** Returns the run once it has ended, or null when it is not the one running here. */
  async cancel(runId: string): Promise<Run | null> {
    const current = this.#current;
    const job = await current?.started.catch(() => null);
    if (job?.run.id !== runId) return null;
    current?.cancellation.abort();
    return (await job.finished).run;
  }

  /** Stops showing a run that has been deleted. */
  forget(runId: string): void {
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
    const job = await this.#current?.started.catch(() => null);
    if (job) await this.cancel(job.run.id);
  }

  #tell(message: LiveMessage): void {
    for (const watcher of this.#watchers) watcher(message);
  }
}
