// What a hub does with its list of checkpoints.
import { messageOf, PitwallError } from '../../core/errors.ts';
import {
  type CheckpointSync,
  type CheckpointTable,
  type Freed,
  SURVEY_CHECKPOINTS,
} from '../../core/fleet/checkpoints.ts';
import type { Checkpoint, SyncReply } from '../../core/fleet/models.ts';
import type { Task } from '../../core/fleet/task.ts';
import { listSome } from '../../core/text.ts';
import { freeCopies, removeCheckpoints } from '../../services/checkpoints/copies.ts';
import { checkpointsNamed } from '../../services/checkpoints/list.ts';
import { checkpointTable, type Survey, wantedOf } from '../../services/checkpoints/table.ts';
import { findMember, type Member } from '../../services/machines/members.ts';
import { listCheckpoints } from '../../store/model-policy.ts';
import type { Store } from '../../store/schema.ts';
import type { Fleet } from '../fleet/fleet.ts';
import { hostOf, isHostTimed } from '../fleet/hosts.ts';
import { membersNamed } from '../models/orders.ts';
import type { Services } from '../routes/shared.ts';
import { CheckpointQueue } from './queue.ts';

const SURVEY_MS = 10_000;
const SLOW = 'It did not answer in time. If this lasts, run `pitwall doctor` on it.';

export class Checkpoints {
  readonly #store: Store;
  readonly #fleet: Fleet;
  readonly #queue: CheckpointQueue;
  readonly #surveys = new Map<string, Survey>();
  /** The list that each of those is of. */
  readonly #asked = new Map<string, string>();

  constructor(services: Pick<Services, 'store' | 'fleet' | 'tasks' | 'closing'>) {
    const { store, fleet } = services;
    this.#store = store;
    this.#fleet = fleet;
    // So that whoever sees a task end finds the change in the table, and in the machine's advert.
    this.#queue = new CheckpointQueue(services, async (member) =>
      Promise.all([this.#survey(member, await listCheckpoints(store), true), fleet.views({ only: [member.id] })]),
    );
    fleet.on('joined', (id) => this.#asked.delete(id));
  }

  /** Without `probe`, a machine is asked only if the list has changed since it last was. */
  async table(probe: boolean, only?: readonly Member[]): Promise<CheckpointTable> {
    const [listed, members] = [await listCheckpoints(this.#store), only ?? (await this.#fleet.members())];
    await Promise.all(members.map((member) => this.#survey(member, listed, probe)));
    const views = await this.#fleet.views({ probe: false, only: members.map(({ id }) => id) });
    return checkpointTable(listed, views, this.#surveys);
  }

  /** What cannot be done on one machine is said, and stops no other. */
  async sync({ checkpoints: names, machines: on }: CheckpointSync): Promise<SyncReply> {
    const chosen = await checkpointsNamed(this.#store, names);
    const members = [...new Set(membersNamed(await this.#fleet.members(), on))];
    const named = on?.flatMap((name) => (name.toLowerCase() === 'all' ? [] : findMember(members, name).name)) ?? [];
    const { checkpoints: rows } = await this.table(true, members);
    const reply: SyncReply = { tasks: [], skipped: [] };
    for (const checkpoint of chosen) {
      const cells = rows.find(({ id }) => id === checkpoint.id)?.cells ?? [];
      // A fleet may well have machines that make no images. That is a fault only if they were meant.
      const meant = cells.filter(({ state, machine }) => state !== 'no_comfyui' || named.includes(machine));
      for (const { machine, state, reason } of meant.length > 0 ? meant : cells) {
        if (state === 'present' && reason === null) continue;
        if (reason === null) reply.tasks.push(this.#queue.start(findMember(members, machine), checkpoint));
        else reply.skipped.push({ machine, model: checkpoint.filename, reason });
      }
    }
    return reply;
  }

  /** The task also ends well where the machine has it already. */
  syncOne(member: Member, checkpoint: Checkpoint): Task {
    if (!this.#fleet.linkTo(member.id)) throw this.#fleet.absentError(member);
    return this.#queue.start(member, checkpoint);
  }

  async remove(name: string): Promise<Freed> {
    const chosen = await checkpointsNamed(this.#store, [name]);
    await this.#queue.cancel(chosen);
    return removeCheckpoints(this.#store, chosen, this.#queue.inUse);
  }

  async free(names: readonly string[] | undefined): Promise<Freed> {
    const chosen = await checkpointsNamed(this.#store, names);
    const { inUse } = this.#queue;
    const busy = chosen.filter(({ id }) => inUse.some((one) => one.id === id)).map(({ filename }) => filename);
    if (busy.length > 0) throw new PitwallError('busy', `Still syncing ${listSome(busy)}. Wait, or cancel that.`);
    return freeCopies(this.#store, chosen, inUse);
  }

  async #survey(member: Member, listed: readonly Checkpoint[], probe: boolean): Promise<void> {
    const wanted = listed.map(wantedOf);
    const question = JSON.stringify(wanted);
    const isFresh = !probe && this.#asked.get(member.id) === question;
    if (isFresh || wanted.length === 0 || !this.#fleet.linkTo(member.id)) return;
    this.#asked.delete(member.id);
    if (await isHostTimed(this.#store, this.#fleet, hostOf(member))) return;
    const signal = AbortSignal.timeout(SURVEY_MS);
    const survey = await this.#fleet
      .call(member, SURVEY_CHECKPOINTS, wanted, { signal })
      .catch((error: unknown) => ({ fault: signal.aborted ? SLOW : messageOf(error) }));
    this.#surveys.set(member.id, survey);
    this.#asked.set(member.id, question);
  }
}
