// Which machines there are, and the link to each that is connected.

import { EventEmitter } from 'node:events';
import type { Caller, CallOptions, Handler } from '../../agent/link/caller.ts';
import type { ErrorCode, PitwallError } from '../../core/errors.ts';
import { offlineError } from '../../core/fleet/absence.ts';
import type { MemberView } from '../../core/fleet/member.ts';
import type { Method } from '../../core/fleet/method.ts';
import type { Presence } from '../../core/fleet/protocol.ts';
import type { Machine, Problem } from '../../core/machine.ts';
import { findMember, listMembers, type Member } from '../../services/machines/members.ts';
import { changeSeen, noteSeen } from '../../store/members.ts';
import { loadRegistry } from '../../store/registry.ts';
import type { Store } from '../../store/schema.ts';
import { storedTokens } from '../../store/tokens.ts';
import { Adverts } from './adverts.ts';
import { Lease } from './lease.ts';
import { viewOf } from './view.ts';

/** The member that a message came from, as its credential says. Nothing in a message can change it. */
export interface Sender {
  id: string;
}

export interface Link extends Caller {
  /** With the code `unauthorized`, the agent does not come back. */
  close(reason: string, code?: ErrorCode): void;
}

export interface ViewOptions {
  /** False answers from what the hub already holds. */
  probe?: boolean;
  /** The ids of those that are wanted. */
  only?: readonly string[];
}

/** How long a list waits for one machine's engines: longer when there are none yet to show in their place. */
const PATIENCE_MS = { again: 1500, first: 5000 };

/** So that a hub that is killed still knows roughly when it last saw each machine. */
const NOTE_EVERY_MS = 5 * 60_000;

/** `joined` also follows a link that replaces another. */
export class Fleet extends EventEmitter<{ joined: [id: string]; left: [id: string] }> {
  /** What the hub answers of its agents' messages. */
  readonly handlers: Handler<Sender>[] = [];
  /** The ids of those that are running a job. */
  readonly busy = new Set<string>();
  /** Each stops work that would slow a run on a member's host. */
  readonly quieteners: ((member: Member) => Promise<void>)[] = [];
  /** The hub's own machine, as it was detected. */
  readonly own: Machine | null;
  /** What that machine's config says of it. */
  ownConfig: Pick<Presence, 'declared' | 'label'> = { declared: null };
  readonly lease: Lease;
  readonly #store: Store;
  readonly #links = new Map<string, { link: Link; adverts: Adverts }>();
  readonly #faults = new Map<string, Problem>();
  readonly #noting = setInterval(() => void this.#noteAll(), NOTE_EVERY_MS).unref();
  #isClosed = false;

  constructor(store: Store, own: Machine | null) {
    super();
    this.setMaxListeners(0);
    this.#store = store;
    this.own = own;
    this.lease = new Lease(store);
  }

  async members(): Promise<Member[]> {
    const members = await listMembers(this.#store, this.own);
    return members.map((one) => (one.isOwn && one.seen ? { ...one, seen: { ...one.seen, ...this.ownConfig } } : one));
  }

  async find(nameOrId: string): Promise<Member> {
    return findMember(await this.members(), nameOrId);
  }

  /** Null while it is offline. */
  linkTo(id: string): Link | null {
    return this.#links.get(id)?.link ?? null;
  }

  async call<P, R, G>(member: Member, method: Method<P, R, G>, params: P, options?: CallOptions<G>): Promise<R> {
    const link = this.linkTo(member.id);
    if (link) return link.call(method, params, options);
    throw this.absentError(member);
  }

  /** Why a member that has no link cannot be asked. */
  absentError({ name, seen }: Member): PitwallError {
    return this.lease.refusal ?? offlineError(name, seen !== null);
  }

  /** Keeps what an agent says of itself as it greets. */
  noteArrival({ id, seen }: Member, presence: Presence): Promise<void> {
    return noteSeen(this.#store, id, { ...presence, at: new Date().toISOString(), engines: seen?.engines ?? [] });
  }

  /** Why a member is offline, until it next joins. */
  setFault(id: string, fault: Problem | null): void {
    if (fault) this.#faults.set(id, fault);
    else this.#faults.delete(id);
  }

  faultOf(id: string): Problem | null {
    const { absence } = this.lease;
    return absence ? { code: 'other_hub', severity: 'note', message: absence } : (this.#faults.get(id) ?? null);
  }

  /** Returns what to call when the link ends. */
  join(id: string, link: Link): () => void {
    const adverts = new Adverts(link, () => void this.#note(id, adverts));
    this.#links.set(id, { link, adverts });
    this.#faults.delete(id);
    if (this.#isClosed) link.close('The hub is shutting down.');
    this.emit('joined', id);
    return (): void => {
      if (this.linkTo(id) !== link) return;
      this.#links.delete(id);
      void this.#note(id, adverts);
      this.emit('left', id);
    };
  }

  /** Whether it, or another member on the same hardware, is running a job. */
  isHostBusy({ id, seen }: Member, members: readonly Member[]): boolean {
    const isBeside = (other: Member): boolean => seen !== null && other.seen?.machine.id === seen.machine.id;
    return members.some((other) => this.busy.has(other.id) && (other.id === id || isBeside(other)));
  }

  /**
   * Every machine with its engines as found just now, or as last found where it is offline, its host is running a job,
   * or it is slow to answer. That last has the problem `no_answer`.
   */
  async views({ probe = true, only }: ViewOptions = {}): Promise<MemberView[]> {
    const members = await this.members();
    const wanted = only ? members.filter(({ id }) => only.includes(id)) : members;
    await Promise.all(wanted.map((member) => this.#refresh(member, members, probe)));
    const tokens = wanted.every(({ id }) => this.#links.has(id)) ? [] : await storedTokens(this.#store);
    const fleet = { store: this.#store, registry: await loadRegistry(this.#store), members, tokens };
    return Promise.all(
      wanted.map((member) => {
        const adverts = this.#links.get(member.id)?.adverts;
        return viewOf(member, fleet, {
          online: adverts !== undefined,
          busy: this.busy.has(member.id),
          engines: adverts?.engines ?? null,
          fault: adverts ? adverts.problem : this.faultOf(member.id),
        });
      }),
    );
  }

  /** Call it once the member is `busy`, and before it is timed. */
  async quieten(member: Member): Promise<void> {
    await Promise.allSettled(this.quieteners.map((one) => one(member)));
  }

  async close(): Promise<void> {
    const noted = this.#noteAll();
    this.#isClosed = true;
    clearInterval(this.#noting);
    this.dismiss('The hub is shutting down.');
    await noted;
  }

  /** Ends every link. Agents try again later. */
  dismiss(reason: string): void {
    for (const { link } of this.#links.values()) link.close(reason);
  }

  async #refresh(member: Member, members: readonly Member[], probe: boolean): Promise<void> {
    const adverts = this.#links.get(member.id)?.adverts;
    const isFirst = adverts?.engines === null && adverts.problem === null;
    // The hub's own machine has no stored engines to show instead.
    if (!adverts || !(probe || isFirst) || (this.isHostBusy(member, members) && !(isFirst && member.isOwn))) return;
    await adverts.refresh(member.isOwn ? null : PATIENCE_MS[isFirst ? 'first' : 'again']);
  }

  async #note(id: string, { engines }: Adverts): Promise<void> {
    if (id === this.own?.id || this.#isClosed) return;
    // It only spares a later wait for the same facts, so a store that is busy or full is no fault.
    await changeSeen(this.#store, id, { at: new Date().toISOString(), ...(engines && { engines }) }).catch(() => {});
  }

  async #noteAll(): Promise<void> {
    await Promise.all([...this.#links].map(([id, { adverts }]) => this.#note(id, adverts)));
  }
}
