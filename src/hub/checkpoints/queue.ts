// Syncs checkpoints, one at a time on each machine. A file travels on the agent's own link, so it needs no other port,
// credential or certificate, whichever side dialled.
import { open } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { answer } from '../../agent/link/caller.ts';
import { PitwallError } from '../../core/errors.ts';
import {
  CHECK_CHECKPOINT,
  PAUSE_CHECKPOINTS,
  PIECE_BYTES,
  PLACE_CHECKPOINT,
  type Placing,
  READ_CHECKPOINT,
} from '../../core/fleet/checkpoints.ts';
import type { Method } from '../../core/fleet/method.ts';
import type { Checkpoint, ModelStep } from '../../core/fleet/models.ts';
import type { Task } from '../../core/fleet/task.ts';
import { copyPath } from '../../services/checkpoints/copies.ts';
import { wantedOf } from '../../services/checkpoints/table.ts';
import type { Member } from '../../services/machines/members.ts';
import { listCheckpoints } from '../../store/model-policy.ts';
import type { Fleet } from '../fleet/fleet.ts';
import type { Services } from '../routes/shared.ts';
import type { Report } from '../tasks.ts';
import { Depot } from './depot.ts';
import { GAVE_WAY, Quiet, WAITING } from './quiet.ts';

const POLL_MS = 100;

type Needs = Pick<Services, 'store' | 'fleet' | 'tasks' | 'closing'>;

interface Entry {
  member: Member;
  checkpoint: Checkpoint;
  task: Task;
  /** The hash of the file that its machine may read just now. */
  offered: string | null;
}

async function pieceOf(sha256: string, offset: number): Promise<string> {
  const file = await open(copyPath(sha256)).catch(() => {
    throw new PitwallError('not_found', "The hub's copy is gone. Sync again.");
  });
  try {
    const { buffer, bytesRead } = await file.read(Buffer.allocUnsafe(PIECE_BYTES), 0, PIECE_BYTES, offset);
    return buffer.toString('base64', 0, bytesRead);
  } finally {
    await file.close();
  }
}

export class CheckpointQueue {
  readonly #needs: Needs;
  readonly #fleet: Fleet;
  readonly #quiet: Quiet;
  readonly #depot: Depot;
  readonly #onChange: (member: Member) => Promise<unknown>;
  /** Oldest first. */
  readonly #entries = new Set<Entry>();

  /** `onChange` is awaited before a task ends, however it does. */
  constructor(needs: Needs, onChange: (member: Member) => Promise<unknown>) {
    const { store, fleet, tasks, closing } = needs;
    this.#needs = needs;
    this.#fleet = fleet;
    this.#quiet = new Quiet(store, fleet);
    this.#depot = new Depot(store, this.#quiet);
    this.#onChange = onChange;
    fleet.handlers.push(
      answer(READ_CHECKPOINT, ({ sha256, offset }, _, from) => {
        const isOffered = [...this.#entries].some((one) => one.member.id === from.id && one.offered === sha256);
        if (!isOffered) throw new PitwallError('forbidden', 'That file is not being synced to this machine.');
        return pieceOf(sha256, offset);
      }),
    );
    closing.addEventListener('abort', () => {
      for (const { task } of this.#entries) tasks.cancel(task.id);
    });
  }

  get inUse(): Checkpoint[] {
    return [...this.#entries].map(({ checkpoint }) => checkpoint);
  }

  /** Asking for what is already under way gives that task. */
  start(member: Member, checkpoint: Checkpoint): Task {
    const same = [...this.#entries].find((one) => one.member.id === member.id && one.checkpoint.id === checkpoint.id);
    if (same) return same.task;
    const about = { machine: member.name, kind: 'checkpoint', subject: checkpoint.filename };
    const task = this.#needs.tasks.start(about, async (report, signal) => {
      // By then the entry has its place in the queue.
      await Promise.resolve();
      try {
        await this.#work(entry, report, signal);
      } finally {
        await this.#onChange(member).catch(() => {});
        this.#entries.delete(entry);
        report({ detail: null });
      }
    });
    const entry: Entry = { member, checkpoint, task, offered: null };
    this.#entries.add(entry);
    return task;
  }

  /** Resolves once their files are closed. */
  async cancel(checkpoints: readonly Checkpoint[]): Promise<void> {
    const doomed = [...this.#entries].filter((one) => checkpoints.some(({ id }) => id === one.checkpoint.id));
    for (const { task } of doomed) this.#needs.tasks.cancel(task.id);
    while (doomed.some((one) => this.#entries.has(one))) await sleep(POLL_MS);
  }

  async #work(entry: Entry, report: Report, signal: AbortSignal): Promise<void> {
    const { member } = entry;
    while ([...this.#entries].find((one) => one.member.id === member.id) !== entry) {
      report({ detail: 'Queued' });
      await sleep(POLL_MS, undefined, { signal, ref: false });
    }
    // Its hash may have been recorded while it waited.
    const listed = await listCheckpoints(this.#needs.store);
    entry.checkpoint = listed.find(({ id }) => id === entry.checkpoint.id) ?? entry.checkpoint;
    const wanted = wantedOf(entry.checkpoint);
    const ask = <P>(on: (Member | 'hub')[], method: Method<P, Placing, ModelStep>, params: P): Promise<Placing> =>
      this.#quiet.do({
        ...{ on, signal, onWait: () => report(WAITING) },
        work: (stint) => this.#call(member, method, params, report, stint),
      });
    if ((await ask([member], CHECK_CHECKPOINT, wanted)) === 'present') return;
    const copy = await this.#depot.obtain(entry.checkpoint, report, signal);
    entry.offered = copy.sha256;
    await ask([member, 'hub'], PLACE_CHECKPOINT, { ...wanted, ...copy });
  }

  async #call<P>(
    member: Member,
    method: Method<P, Placing, ModelStep>,
    params: P,
    onProgress: Report,
    signal: AbortSignal,
  ): Promise<Placing | typeof GAVE_WAY> {
    try {
      const outcome = await this.#fleet.call(member, method, params, { signal, onProgress });
      return outcome === 'paused' ? GAVE_WAY : outcome;
    } catch (error) {
      // A cancelled call ends here at once, while the machine has yet to flush its file.
      if (signal.aborted) await this.#fleet.call(member, PAUSE_CHECKPOINTS, null).catch(() => {});
      if (!(error instanceof PitwallError && error.code === 'unreachable')) throw error;
      const remedy = 'Sync again when it is back, which goes on from what it has.';
      throw new PitwallError('unreachable', `${member.name} went offline. ${remedy}`, { cause: error });
    }
  }
}
