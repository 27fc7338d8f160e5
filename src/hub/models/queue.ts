// Downloads and deletions, one of each at a time on a machine, and none while its host is being timed.
import { setTimeout as sleep } from 'node:timers/promises';
import { PitwallError } from '../../core/errors.ts';
import { isModelNamed, nameKey } from '../../core/fleet/fetchable.ts';
import { DELETE_MODEL, FETCH_MODEL, type ModelChange, PAUSE_MODELS } from '../../core/fleet/models.ts';
import type { Task } from '../../core/fleet/task.ts';
import type { Member } from '../../services/machines/members.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { hostOf, isHostTimed } from '../fleet/hosts.ts';
import type { Report, Tasks } from '../tasks.ts';

const METHODS = { sync: FETCH_MODEL, delete: DELETE_MODEL };
const POLL_MS = 250;

type Kind = keyof typeof METHODS;

interface Entry {
  kind: Kind;
  member: Member;
  change: ModelChange;
  task: Task;
  /** Its machine has been asked, and has not answered yet. */
  isUnderway: boolean;
}

const pause = (signal: AbortSignal): Promise<void> => sleep(POLL_MS, undefined, { signal, ref: false });

export class ModelQueue {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly #tasks: Tasks;
  /** Oldest first. */
  readonly #entries = new Set<Entry>();

  constructor(store: Store, fleet: Fleet, tasks: Tasks) {
    this.#store = store;
    this.#fleet = fleet;
    this.#tasks = tasks;
    fleet.quieteners.push((member) => this.#quieten(member));
  }

  /** Asking for what is already under way gives that task. */
  start(kind: Kind, member: Member, change: ModelChange): Task {
    const alike = [...this.#entries].filter(
      (one) =>
        one.member.id === member.id &&
        one.change.engine === change.engine &&
        (isModelNamed(one.change.model, change.model) || isModelNamed(change.model, one.change.model)),
    );
    const same = alike.find((one) => one.kind === kind && nameKey(one.change.model) === nameKey(change.model));
    if (same) return same.task;
    if (alike.some((one) => one.kind !== kind)) {
      const doing = kind === 'sync' ? 'deleted from' : 'synced to';
      throw new PitwallError('busy', `${change.model} is being ${doing} ${member.name}. Wait for that, or cancel it.`);
    }
    const entry: Entry = {
      ...{ kind, member, change, isUnderway: false },
      task: this.#tasks.start({ machine: member.name, kind, subject: change.model }, async (report, signal) => {
        // By then the entry has its place in the queue.
        await Promise.resolve();
        await this.#work(entry, report, signal).finally(() => this.#entries.delete(entry));
      }),
    };
    this.#entries.add(entry);
    return entry.task;
  }

  async #work(entry: Entry, report: Report, signal: AbortSignal): Promise<void> {
    const { kind, member } = entry;
    const first = (): Entry | undefined =>
      [...this.#entries].find((one) => one.member.id === member.id && one.kind === kind);
    while (first() !== entry) {
      report({ detail: 'Queued' });
      await pause(signal);
    }
    while ((await this.#isTimed(member)) || !(await this.#attempt(entry, report, signal))) {
      report({ detail: 'Waiting for a run to end' });
      await pause(signal);
    }
    // So that whoever sees the task end finds the change in the table.
    await this.#fleet.views({ only: [member.id] });
    report({ detail: null });
  }

  /** False when it gave way to a run. */
  async #attempt(entry: Entry, report: Report, signal: AbortSignal): Promise<boolean> {
    const { kind, member, change } = entry;
    // The hub's own runs ask before they start. One from the command line does not, and has to be noticed.
    const look = async (): Promise<void> => ((await this.#isTimed(member)) ? this.#quieten(member) : undefined);
    const watch = setInterval(() => void look().catch(() => {}), POLL_MS).unref();
    entry.isUnderway = true;
    try {
      return (await this.#fleet.call(member, METHODS[kind], change, { signal, onProgress: report })).done;
    } catch (error) {
      if (kind === 'delete' || this.#fleet.linkTo(member.id)) throw error;
      const remedy = 'Sync again when it is back, which goes on from what it has.';
      throw new PitwallError('unreachable', `${member.name} went offline. ${remedy}`, { cause: error });
    } finally {
      entry.isUnderway = false;
      clearInterval(watch);
    }
  }

  #isTimed(member: Member): Promise<boolean> {
    return isHostTimed(this.#store, this.#fleet, hostOf(member));
  }

  async #quieten(timed: Member): Promise<void> {
    const working = [...this.#entries].filter(
      ({ member, isUnderway }) => isUnderway && hostOf(member) === hostOf(timed),
    );
    await Promise.allSettled(working.map(({ member }) => this.#fleet.call(member, PAUSE_MODELS, null)));
  }
}
