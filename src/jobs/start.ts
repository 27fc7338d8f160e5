import type { StartEvent } from '../core/events.ts';
import type { Job } from './job.ts';
import type { Report } from './report.ts';

/** The common start of a run across machines, for lanes that take turns. Only the first to get so far waits for it. */
export class Start {
  readonly #job: Job;
  readonly #queue: readonly number[];
  #next: StartEvent['step'] | null = 'ready';

  constructor(job: Job, queue: readonly number[]) {
    this.#job = job;
    this.#queue = queue;
  }

  async #wait(lane: number, step: StartEvent['step']): Promise<void> {
    await this.#job.emit({ type: 'start', lane, step, behind: this.#queue.filter((other) => other > lane) });
  }

  async ready(lane: number, report: Report): Promise<void> {
    if (this.#next !== 'ready') return;
    this.#next = 'set';
    report('waiting', 'Ready, and waiting for the others');
    await this.#wait(lane, 'ready');
  }

  /** Null once the start is past. The meter opens its window as the wait ends. */
  set(lane: number): Promise<void> | null {
    if (this.#next !== 'set') return null;
    this.#next = null;
    return this.#wait(lane, 'set');
  }
}
