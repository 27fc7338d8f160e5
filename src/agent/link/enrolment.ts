// Who an agent is to its hub, and its side of trading a token for a credential.
import { randomBytes } from 'node:crypto';
import type { Hello, Welcome } from '../../core/fleet/protocol.ts';
import { splitToken } from '../../core/fleet/token.ts';
import type { Trust } from '../../machine/tls/trust.ts';
import { hashOf } from '../../store/tokens.ts';
import { readSaved, type Saved, writeSaved } from './enrolment-file.ts';

/** What the command line and the config say. */
export interface Wanted {
  name: string | null;
  hub: string | null;
  /** Tried only when nothing else names one. */
  lastHub: string | null;
  token: string | null;
  trust: Trust;
}

export const tokenHashOf = (token: string | null): string | null => token && hashOf(splitToken(token).secret);

export class Enrolment {
  readonly folder: string;
  /** Null when the hub is to dial this agent. */
  readonly hub: string | null;
  readonly trust: Saved['trust'];
  readonly #wanted: Wanted;
  #saved: Saved;
  /** Null once it has been exchanged, or when there is none. */
  #token: string | null;
  /** The saved credential is another hub's, and is not shown to this one. */
  #isForeign: boolean;

  constructor(folder: string, wanted: Wanted) {
    const saved = readSaved(folder);
    const { pin = null, ca = null, tokenPin = null } = wanted.trust;
    this.folder = folder;
    this.#wanted = wanted;
    this.#saved = saved;
    this.#token = saved.credential && tokenHashOf(wanted.token) === saved.token_hash ? null : wanted.token;
    this.hub = wanted.hub ?? saved.hub ?? wanted.lastHub;
    // With no new token, another address is that of the same hub, which has moved.
    const hasSamePin = (pin ?? tokenPin) !== null && (pin ?? tokenPin) === (saved.trust.pin ?? saved.trust.tokenPin);
    this.#isForeign = this.#token !== null && saved.hub !== null && this.hub !== saved.hub && !hasSamePin;
    const isTold = (pin ?? ca) !== null || (tokenPin !== null && this.#token !== null);
    this.trust = isTold || this.#isForeign ? { pin, ca, tokenPin } : saved.trust;
  }

  get name(): string | null {
    return this.#saved.name ?? this.#wanted.name;
  }

  /** Chooses the credential to ask for, and keeps it before any hub has heard of it. */
  prepare(): void {
    if (this.#token === null || (this.#saved.next !== null && !this.#isForeign)) return;
    const first = this.#saved.credential === null && { asked: this.#wanted.name, hub: this.hub, trust: this.trust };
    this.#save({ ...first, next: `pw_agent_${randomBytes(24).toString('hex')}` });
  }

  offer(): Pick<Hello, 'name' | 'credential' | 'next' | 'token'> {
    const { credential, next } = this.#saved;
    return { name: this.#wanted.name, credential: this.#isForeign ? null : credential, next, token: this.#token };
  }

  /** What a hub that dials may know it by. A token may be many machines', so it counts only until it is exchanged. */
  keys(): string[] {
    const { next, token, credential } = this.offer();
    return [next, token, credential].flatMap((secret) => tokenHashOf(secret) ?? []);
  }

  /** Whether it is this machine's credential, or the token that the agent was started with. */
  recognises(token: string): boolean {
    return [...this.keys(), tokenHashOf(this.#wanted.token)].includes(tokenHashOf(token));
  }

  welcomed({ name, exchanged }: Welcome): void {
    const traded = exchanged && { credential: this.#saved.next, token_hash: tokenHashOf(this.#token) };
    this.#save({ ...traded, name, next: null, hub: this.hub, trust: this.trust });
    this.#token = null;
    this.#isForeign = false;
  }

  /** The hub has said no, so the credential that was asked for will never be good. */
  refused(): void {
    this.#save({ next: null });
  }

  #save(change: Partial<Saved>): void {
    const saved = { ...this.#saved, ...change };
    if (JSON.stringify(saved) !== JSON.stringify(this.#saved)) writeSaved(this.folder, saved);
    this.#saved = saved;
  }
}
