// Which machines there are, and the link to each that is connected.
import { EventEmitter } from 'node:events';
import type { Caller, CallOptions, Handler } from '../../agent/link/caller.ts';
import { PitwallError } from '../../core/errors.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Method } from '../../core/fleet/method.ts';
import { ADVERTISE } from '../../core/fleet/protocol.ts';
import type { Machine } from '../../core/machine.ts';
import { findMember, listMembers, type Member, rigOfMember } from '../../services/members.ts';
import type { Store } from '../../store/schema.ts';

/** The member that a message came from, as its credential says. Nothing in a message can change it. */
export interface Sender {
  id: string;
}

export interface Link extends Caller {
  close(reason: string): void;
}

export class Fleet extends EventEmitter<{ joined: [id: string]; left: [id: string] }> {
  /** What the hub answers of its agents' messages. */
  readonly handlers: Handler<Sender>[] = [];
  /** The ids of those that are running a job. */
  readonly busy = new Set<string>();
  /** Each stops work that would slow a run on a member's host. */
  readonly quieteners: ((member: Member) => Promise<void>)[] = [];
  readonly #store: Store;
  readonly #own: Machine | null;
  readonly #links = new Map<string, Link>();

  constructor(store: Store, own: Machine | null) {
    super();
    this.#store = store;
    this.#own = own;
  }

  members(): Promise<Member[]> {
    return listMembers(this.#store, this.#own);
  }

  async find(nameOrId: string): Promise<Member> {
    return findMember(await this.members(), nameOrId);
  }

  /** Null while it is offline. */
  linkTo(id: string): Link | null {
    return this.#links.get(id) ?? null;
  }

  async call<P, R, G>(member: Member, method: Method<P, R, G>, params: P, options?: CallOptions<G>): Promise<R> {
    const link = this.linkTo(member.id);
    if (!link) throw new PitwallError('unreachable', `${member.name} is offline. Start \`pitwall agent\` on it.`);
    return link.call(method, params, options);
  }

  /** Returns what to call when the link ends. */
  join(id: string, link: Link): () => void {
    this.#links.set(id, link);
    this.emit('joined', id);
    return (): void => {
      if (this.#links.get(id) !== link) return;
      this.#links.delete(id);
      this.emit('left', id);
    };
  }

  /** Every machine with its engines, as found just now. */
  async views(): Promise<MemberView[]> {
    const members = await this.members();
    return Promise.all(
      members.map(async (member) => {
        const { id, name, seen, settings } = member;
        const { declared: _, ...said } = settings;
        const sharers = members.filter(
          (other) => other !== member && seen && other.seen?.machine.id === seen.machine.id,
        );
        return {
          ...said,
          id,
          name,
          own: member.isOwn,
          online: this.#links.has(id),
          busy: this.busy.has(id),
          last_seen_at: seen?.at ?? null,
          version: seen?.version ?? null,
          shares_host_with: sharers.map((other) => other.name),
          machine: (await rigOfMember(this.#store, member))?.machine ?? null,
          engines: await this.call(member, ADVERTISE, null).catch(() => seen?.engines ?? []),
          problems: [],
        };
      }),
    );
  }

  /** Call it once the member is `busy`, and before it is timed. */
  async quieten(member: Member): Promise<void> {
    await Promise.allSettled(this.quieteners.map((one) => one(member)));
  }

  close(): void {
    for (const link of this.#links.values()) link.close('The hub is shutting down.');
  }
}
