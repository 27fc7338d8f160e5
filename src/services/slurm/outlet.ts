// Where a task's events go: each finished point to the shared folder, and then to the hub.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, NOT_TRIED } from '../../core/errors.ts';
import type { JobEvent } from '../../core/events.ts';
import { formatLoad } from '../../core/format.ts';
import type { Machine } from '../../core/machine.ts';
import type { RawResult } from '../../core/result.ts';
import { Backlog } from '../../core/telemetry/backlog.ts';
import type { HubClient } from '../hub-client/find.ts';
import { changedSince } from '../plan/changed.ts';
import { Pending } from '../record/belongings.ts';
import { endingOf } from '../record/record-run.ts';
import { stamped, standingAmong, type Try } from './delivery.ts';
import type { Mark, RunFolder } from './folder.ts';
import { withNeighbours } from './node.ts';
import type { SlurmOrder } from './order.ts';
import { sendResults, sendRun } from './to-hub.ts';

/** Slurm signals a job's processes one by one, so the server may be gone a moment before this one is told. */
const SIGNAL_MS = 1000;

/** After the hub has failed, points are not held up by asking it again so soon. */
const HUB_REST_MS = 60_000;

export interface Post {
  order: SlurmOrder;
  task: number;
  when: Try;
  node: Machine;
  folder: RunFolder;
  hub: HubClient | null;
  done: RawResult[];
  signal: AbortSignal;
  log(line: string): void;
}

export class Outlet {
  hasFailure = false;
  readonly #post: Post;
  readonly #pending = new Pending();
  readonly #telemetry = new Backlog();
  #pointStart = Date.now();
  #askHubAt = 0;

  constructor(post: Post) {
    this.#post = post;
  }

  /** Rejects when the folder cannot be written. */
  async handle(event: JobEvent): Promise<void> {
    if (event.type === 'samples' || event.type === 'span') this.#telemetry.add(event);
    else if (event.type === 'discard') this.#pending.take(event.lane).close();
    else if (event.type === 'records') this.#pending.add(event);
    else if (event.type === 'opened') this.#pointStart = Date.now();
    else if (event.type === 'result') await this.#deliver(event.result);
  }

  async #otherMarks(): Promise<(Mark | null)[]> {
    const { order, task, folder } = this.#post;
    const others = order.submission.tasks.filter((other) => other.task !== task);
    return Promise.all(others.map((other) => folder.markOf(order.submission.round, other.task)));
  }

  /** What the end of the job did to a point says nothing of the engine. Only Slurm knows whether it was requeued. */
  async #wasCutOff({ status, error, metrics }: RawResult): Promise<boolean> {
    const { signal } = this.#post;
    if (status === 'ok' && !metrics.failed) return false;
    if (!error?.startsWith(NOT_TRIED)) await sleep(SIGNAL_MS, null, { signal }).catch(() => {});
    return signal.aborted;
  }

  async #deliver(measured: RawResult): Promise<void> {
    const { order, task, when, node, folder, done, log } = this.#post;
    const { run, tasks } = order;
    const belongings = this.#pending.take(measured.lane);
    const period = { from: this.#pointStart, to: Date.now() };
    try {
      if (await this.#wasCutOff(measured)) return;
      const flags = [...measured.flags, ...changedSince({ spec: run.spec, tasks }, done, measured)];
      const others = (await this.#otherMarks()).filter((mark) => mark !== null);
      const result = withNeighbours(stamped({ ...measured, flags }, when), node, others, period.from);
      const { spans, samples } = this.#telemetry.take();
      // Never 0, or an import of the folder would take them for those of the machine that submitted the run.
      const placed = <T>(one: T): T => ({ ...one, machine: task });
      const telemetry = { spans: spans.map(placed), samples: samples.map(placed) };
      await folder.keep({ run, result, period, node, ...telemetry, records: belongings.records.values() });
      this.hasFailure ||= result.status !== 'ok';
      log(`Sweep ${result.lane + 1}, ${formatLoad(result)}: ${result.error ?? result.status}`);
    } finally {
      belongings.close();
    }
    // The job waits for this too, so that sending one point never slows the next.
    if (Date.now() >= this.#askHubAt) await this.#send();
    this.#pointStart = Date.now();
  }

  async #send(then?: (hub: HubClient) => Promise<void>): Promise<void> {
    const { order, folder, hub, signal, log } = this.#post;
    if (hub === null || signal.aborted) return;
    try {
      await sendResults(hub, order.run, folder, signal);
      await then?.(hub);
    } catch (error) {
      this.#askHubAt = Date.now() + HUB_REST_MS;
      log(`The hub has not been sent everything, which the folder keeps for later. ${messageOf(error)}`);
    }
  }

  /** Call it once this task is marked as finished. The last to finish tells the hub, so no one need be following. */
  async finish(): Promise<void> {
    const { order, folder } = this.#post;
    const isLast = (await this.#otherMarks()).every((mark) => mark?.finished);
    await this.#send(async (hub) => {
      if (!isLast) return;
      const ending = endingOf(standingAmong(await folder.results()), null, false);
      await sendRun(hub, { ...order.run, ...ending, ended_at: new Date().toISOString() });
    });
  }

  close(): void {
    this.#pending.close();
  }
}
