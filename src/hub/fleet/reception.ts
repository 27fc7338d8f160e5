// Judges an agent's greeting, whichever side dialled, and makes its socket that member's one link.
import { answer, checked, dispatchTo } from '../../agent/link/caller.ts';
import type { Peer } from '../../agent/link/peer.ts';
import { PitwallError } from '../../core/errors.ts';
import { HELLO, type Hello, presenceSchema, type Welcome } from '../../core/fleet/protocol.ts';
import { incompatibility, speechOf } from '../../core/fleet/versions.ts';
import { pitwallVersion } from '../../machine/paths.ts';
import { listMembers, type Member } from '../../services/machines/members.ts';
import { addMember } from '../../store/members.ts';
import type { Store } from '../../store/schema.ts';
import { revokeToken, statusOf, storedTokens, type Token } from '../../store/tokens.ts';
import { authoriseMessages } from '../access.ts';
import type { Gate } from '../gate.ts';
import { type Claim, claimedBy, taken } from './claim.ts';
import type { Fleet } from './fleet.ts';
import { type Papers, papersOf } from './papers.ts';

export interface Arrival {
  peer: Peer;
  /** Its network address. */
  from: string;
  /** The id of the member that the hub dialled. */
  dialled: string | null;
}

const MOST_MEMBERS = 1000;

const twin = ({ name }: Member): PitwallError =>
  new PitwallError(
    'forbidden',
    `"${name}" is already connected with this credential, so its data folder was probably copied. Stop the other agent, or enrol this one with another --name and a --token.`,
  );

const goodCredentials = async (store: Store): Promise<Token[]> =>
  (await storedTokens(store)).filter((token) => token.parent_id !== null && statusOf(token) === 'active');

export class Reception {
  readonly #store: Store;
  readonly #gate: Gate;
  readonly #fleet: Fleet;
  readonly #speech = speechOf(pitwallVersion());
  /** By member id. */
  readonly #present = new Map<string, { peer: Peer; instance: string }>();
  #turn: Promise<unknown> = Promise.resolve();

  constructor(store: Store, gate: Gate, fleet: Fleet) {
    this.#store = store;
    this.#gate = gate;
    this.#fleet = fleet;
  }

  /** Settles when the agent has been welcomed or refused. A socket has one try. */
  receive(arrival: Arrival): Promise<Welcome> {
    const { peer } = arrival;
    return new Promise((resolve, reject) => {
      const greeting = answer(HELLO, (hello) => {
        peer.dispatch = authoriseMessages('stranger', dispatchTo([], null));
        const welcome = this.#welcome(hello, arrival);
        const showOut = (): void => void setImmediate(() => peer.wire.close('The greeting is over.'));
        welcome.then(() => hello.stays || showOut(), showOut);
        resolve(welcome);
        return welcome;
      });
      peer.dispatch = authoriseMessages('stranger', dispatchTo([greeting], undefined));
      void peer.closed.then(reject);
    });
  }

  async #welcome(hello: Hello, arrival: Arrival): Promise<Welcome> {
    const papers = await papersOf(hello, arrival.from, this.#store, this.#gate);
    this.#checkVersion(hello, papers, arrival);
    const presence = checked(HELLO.name, presenceSchema, hello.presence);
    const { token, held } = papers;
    const claim = token && { token, held, name: hello.name, host: presence.machine, dialled: arrival.dialled };
    arrival.peer.wire.trust();
    await this.#fleet.lease.require();

    const likely = claim ? await this.#claimed(this.#store, claim) : await this.#fleet.find(held?.member_id ?? '');
    const rival = typeof likely === 'string' ? null : this.#rival(likely.id, hello);
    if (rival && (claim || hello.stays) && !(await rival.wire.isAlive())) rival.close('It came back on another link.');

    // One at a time, so that of two who ask for one name, the second finds the first connected.
    const seated = this.#turn.then(async () => {
      const credential = claim ? await this.#exchange(claim, hello) : (held as Token);
      const member = await this.#fleet.find(credential.member_id ?? '');
      this.#checkAddress(member, arrival.dialled);
      if (hello.stays && this.#rival(member.id, hello)) throw twin(member);
      if (claim || hello.stays) await this.#fleet.noteArrival(member, presence);
      if (hello.stays) this.#seat(member, credential, hello.instance, arrival.peer);
      return member;
    });
    this.#turn = seated.catch(() => {});
    const { id, name } = await seated;
    return { ...this.#speech, id, name, exchanged: papers.isNext };
  }

  /** Only a member that the secret is good for gets the problem, so that no one can write on another's card. */
  #checkVersion(hello: Hello, { token, held }: Papers, { dialled }: Arrival): void {
    const message = incompatibility(this.#speech, hello);
    if (message === null) return;
    const id = held?.member_id ?? token?.member_id ?? dialled;
    if (id) this.#fleet.setFault(id, { code: 'version', severity: 'error', message });
    throw new PitwallError('forbidden', message);
  }

  /** This one is not final, since the agent may well be another member in good standing. */
  #checkAddress({ id, name }: Member, dialled: string | null): void {
    if (dialled === null || dialled === id) return;
    throw new PitwallError('busy', `The agent there is "${name}". Correct the address with \`pitwall machines set\`.`);
  }

  /** Another process that is connected as this member. */
  #rival(id: string, { instance }: Hello): Peer | null {
    const present = this.#present.get(id);
    return present?.peer.wire.isOpen && present.instance !== instance ? present.peer : null;
  }

  async #claimed(store: Store, claim: Claim): Promise<Member | string> {
    const members = await listMembers(store, this.#fleet.own);
    const claimed = claimedBy(claim, members, await goodCredentials(store));
    if (typeof claimed !== 'string') this.#checkAddress(claimed, claim.dialled);
    else if (members.length >= MOST_MEMBERS) {
      throw new PitwallError('forbidden', `A hub takes at most ${MOST_MEMBERS} machines. Remove one first.`);
    }
    return claimed;
  }

  /** A member has one credential, so a new one revokes the old. */
  async #exchange(claim: Claim, hello: Hello): Promise<Token> {
    const enrol = async (store: Store): Promise<string> => {
      const claimed = await this.#claimed(store, claim);
      if (typeof claimed === 'string') return (await addMember(store, claimed)).id;
      if (this.#rival(claimed.id, hello)) throw taken(claimed);
      for (const old of await goodCredentials(store)) {
        if (old.member_id === claimed.id) await revokeToken(store, old.id);
      }
      return claimed.id;
    };
    return (await this.#gate.exchange(claim.token, enrol, hello.next ?? undefined)).token;
  }

  #seat({ id }: Member, credential: Token, instance: string, peer: Peer): void {
    if (!peer.wire.isOpen) return;
    this.#present.get(id)?.peer.wire.cut('It came back on another link.');
    this.#present.set(id, { peer, instance });
    peer.dispatch = authoriseMessages('agent', dispatchTo(this.#fleet.handlers, { id }));
    const unwatch = this.#gate.watch(credential, ({ message, code }) => peer.close(message, code));
    const leave = this.#fleet.join(id, peer);
    void peer.closed.then(() => {
      if (this.#present.get(id)?.peer === peer) this.#present.delete(id);
      unwatch();
      leave();
    });
  }
}
