// One machine's part of a run, from its order to its last result on the disk.
import { messageOf } from '../../core/errors.ts';
import type { JobEvent, StartEvent } from '../../core/events.ts';
import { ARRIVE, type Assignment, MOST_DETAIL } from '../../core/fleet/job.ts';
import type { Flag, RawResult } from '../../core/result.ts';
import { Pending } from '../../services/record/belongings.ts';
import type { AgentContext } from '../features/feature.ts';
import type { Courier } from './courier.ts';
import { clearHalfWritten, keep, outboxOf } from './outbox.ts';
import { Relay } from './relay.ts';

const LOST_HUB = 'It lost the hub while waiting for the others, and started by itself.';

function lateStart(lateMs: number): string {
  const late = lateMs < 1000 ? `${Math.round(lateMs)} ms` : `${(lateMs / 1000).toFixed(1)} s`;
  return `It was not ready when the others started, and began ${late} after them. To wait longer, raise --start-deadline.`;
}

export class Shift {
  readonly runId: string;
  readonly relay: Relay;
  readonly #context: AgentContext;
  readonly #assignment: Assignment;
  readonly #courier: () => Courier | null;
  readonly #outbox: string;
  readonly #stop = new AbortController();
  readonly #stopped = new Promise<void>((resolve) => this.#stop.signal.addEventListener('abort', () => resolve()));
  readonly #receivedAt = performance.now();
  readonly #pending = new Pending();
  readonly #flags = new Map<number, Flag>();
  readonly #pointStarts = new Map<number, number>();
  readonly #keeping = new Set<Promise<void>>();
  #fault: string | null = null;

  constructor(context: AgentContext, assignment: Assignment, courier: () => Courier | null) {
    this.runId = assignment.run.id;
    this.relay = new Relay(assignment, () => courier()?.hub);
    this.#context = context;
    this.#assignment = assignment;
    this.#courier = courier;
    this.#outbox = outboxOf(context.folder, assignment.machine.id);
  }

  /** The hub's time, kept by a clock that no one can set. */
  readonly #now = (): number => Math.round(this.#assignment.now + performance.now() - this.#receivedAt);

  /** With a fault, the points that are left have failed. Without, they were cancelled. */
  stop(fault: string | null): void {
    if (!this.#stop.signal.aborted) this.#fault = fault;
    this.#stop.abort();
  }

  /** Returns what kept it from giving every point a result, if anything did. */
  async run(): Promise<string | null> {
    const { agent } = this.#context;
    const { run, lanes, machine, seats, beside_hub: isBesideHub } = this.#assignment;
    const order = { run_id: run.id, date: run.started_at.slice(0, 10), spec: run.spec, part: { lanes, isBesideHub } };
    const fail = (error: unknown): void => this.stop(messageOf(error));
    const emit = (event: JobEvent): Promise<void> => this.#handle(event).catch(fail);
    await clearHalfWritten(this.#outbox);
    await agent.run(order, { machine, seats, detected: agent.machine }, emit, this.#stop.signal, this.#now).catch(fail);
    // Its process may have died while it waited for one of these.
    await Promise.allSettled(this.#keeping);
    this.#pending.close();
    return this.#fault?.slice(0, MOST_DETAIL) ?? null;
  }

  async #handle(event: JobEvent): Promise<void> {
    if (event.type === 'placed' || event.type === 'window') return;
    if (event.type === 'start') return this.#wait(event);
    if (event.type === 'result') return this.#finish(event.result);
    if (event.type === 'samples' || event.type === 'span') return this.relay.meter(event);
    if (event.type === 'discard') return this.#pending.take(event.lane).close();
    if (event.type === 'records' || event.type === 'picture') return this.#pending.add(event);
    if (event.type === 'opened') this.#pointStarts.set(event.lane, this.#now());
    const hasFailed = event.type === 'phase' && event.phase === 'cancelled' && this.#fault !== null;
    this.relay.show(hasFailed ? { ...event, phase: 'failed', detail: this.#fault } : event);
  }

  async #wait({ lane, step, behind }: StartEvent): Promise<void> {
    const { signal } = this.#stop;
    const arrival = { run_id: this.runId, step, lane, behind };
    const reply = await this.#courier()
      ?.hub.call(ARRIVE, arrival, { signal })
      .catch(() => null);
    // Whatever ran beside its warm-up or its wait did not slow what is measured.
    this.#pointStarts.set(lane, reply?.now ?? this.#now());
    // Only the second step is the start. A lane that was late for the first may have caught up by then.
    if (step === 'ready' || signal.aborted || reply?.late_ms === null) return;
    this.#flags.set(lane, { code: 'late_start', message: reply ? lateStart(reply.late_ms as number) : LOST_HUB });
    this.relay.show({ type: 'late', lane });
  }

  async #finish(measured: RawResult): Promise<void> {
    const { run } = this.#assignment;
    const { lane, status } = measured;
    const [late, belongings, to] = [this.#flags.get(lane), this.#pending.take(lane), this.#now()];
    const period = { from: this.#pointStarts.get(lane) ?? to, to };
    this.#flags.delete(lane);
    this.#pointStarts.set(lane, to);
    let result = late && status === 'ok' ? { ...measured, flags: [...measured.flags, late] } : measured;
    if (status === 'cancelled' && this.#fault !== null) result = { ...result, status: 'failed', error: this.#fault };
    const [records, pictures] = [belongings.records.values(), belongings.pictures.values()];
    const parcel = { run, result, period, ...this.relay.kept.take(), records, pictures };
    const kept = keep(this.#outbox, parcel).finally(() => belongings.close());
    this.#keeping.add(kept);
    await kept;
    // The job waits for the delivery too, so that sending one point never slows the next.
    await Promise.race([this.#courier()?.catchUp(), this.#stopped]);
  }
}
