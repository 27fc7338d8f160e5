import { randomBytes } from 'node:crypto';
import { messageOf, PitwallError } from '../core/errors.ts';
import type { Task } from '../core/fleet/task.ts';

export type Report = (change: Partial<Pick<Task, 'detail' | 'progress' | 'outcome'>>) => void;

const MOST_ENDED = 500;

/** Work on machines that is not a run. It belongs to the hub, so closing a page does not stop it. */
export class Tasks {
  readonly #tasks = new Map<string, { task: Task; cancellation: AbortController }>();

  start(
    about: Pick<Task, 'machine' | 'kind' | 'subject'>,
    work: (report: Report, signal: AbortSignal) => Promise<void>,
  ): Task {
    const task: Task = {
      id: randomBytes(8).toString('hex'),
      ...about,
      status: 'running',
      started_at: new Date().toISOString(),
      detail: null,
      progress: null,
      error: null,
      outcome: null,
    };
    const cancellation = new AbortController();
    this.#tasks.set(task.id, { task, cancellation });
    const ended = this.list().filter(({ status }) => status !== 'running');
    for (const { id } of ended.slice(0, -MOST_ENDED)) this.#tasks.delete(id);
    work((change) => void Object.assign(task, change), cancellation.signal).then(
      () => Object.assign(task, { status: 'ok' }),
      (error: unknown) =>
        Object.assign(
          task,
          cancellation.signal.aborted ? { status: 'cancelled' } : { status: 'failed', error: messageOf(error) },
        ),
    );
    return task;
  }

  /** Oldest first. */
  list(): Task[] {
    return [...this.#tasks.values()].map(({ task }) => task);
  }

  find(id: string): Task {
    const task = this.#tasks.get(id)?.task;
    if (!task) throw new PitwallError('not_found', 'There is no such task. A hub forgets them when it stops.');
    return task;
  }

  cancel(id: string): void {
    this.#tasks.get(this.find(id).id)?.cancellation.abort();
  }
}
