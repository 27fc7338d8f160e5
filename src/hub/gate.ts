// Says whose a secret is, or how it is wrong, and ends what was let in once its token is no longer good.
import type { Role } from '../core/fleet/token.ts';
import { Strikes } from '../core/strikes.ts';
import type { Store } from '../store/schema.ts';
import { createToken, findToken, type Issued, markUsed, statusOf, storedTokens, type Token } from '../store/tokens.ts';
import type { Credentials } from './credentials.ts';
import { type Refusal, spent, tooMany, unknown, wrongRole } from './refusal.ts';

/** A command in another process revokes by writing to the store, which tells no one. */
const REVIEW_MS = 500;

export interface Holder {
  role: Role;
  /** Null for the data folder's own `hub-token`. */
  token: Token | null;
}

interface Watcher {
  id: string;
  end(refusal: Refusal): void;
}

function faultOf(token: Token): Refusal | null {
  const status = statusOf(token);
  return status === 'active' ? null : spent(token, status);
}

export class Gate {
  readonly #store: Store;
  readonly #credentials: Credentials;
  readonly #strikes = new Strikes();
  readonly #watchers = new Set<Watcher>();
  readonly #timer: NodeJS.Timeout;

  constructor(store: Store, credentials: Credentials) {
    this.#store = store;
    this.#credentials = credentials;
    // A store that cannot be read just now is asked again at the next turn.
    this.#timer = setInterval(() => this.review().catch(() => {}), REVIEW_MS).unref();
  }

  /**
   * Throws a `Refusal` unless the secret is good. `from` is the caller's address. A good secret is never rate-limited,
   * since behind a proxy its holder shares an address with whoever is guessing.
   */
  async admit(written: string, from: string): Promise<Holder> {
    if (this.#credentials.isOwners(written)) return { role: 'admin', token: null };
    const token = await findToken(this.#store, written);
    if (!token) throw this.#counted(from, unknown());
    const fault = faultOf(token);
    // Counted by token, so that a neighbour's guesses do not hide the reason from its holder.
    if (fault) throw this.#counted(token.id, fault);
    return { role: token.role, token };
  }

  get cookieName(): string {
    return this.#credentials.cookieName;
  }

  /** For a sign-in link, which holds a token or a single-use code. */
  async cookieFor(written: string, from: string): Promise<string> {
    if (this.#credentials.redeem(written)) return this.#credentials.cookieOf(null);
    const { role, token } = await this.admit(written, from);
    if (role === 'agent') throw wrongRole(role, 'read');
    return this.#credentials.cookieOf(token?.id ?? null);
  }

  /** A browser whose cookie is no longer good is simply not signed in. */
  async admitCookie(cookie: string | undefined): Promise<Holder | null> {
    const signed = cookie === undefined ? null : this.#credentials.readCookie(cookie);
    if (!signed) return null;
    if (signed.tokenId === null) return { role: 'admin', token: null };
    const [token] = await storedTokens(this.#store, [signed.tokenId]);
    return token && !faultOf(token) ? { role: token.role, token } : null;
  }

  /** An enrolment token, or a machine's own credential, which has a `parent_id`. Nothing is used up. */
  async admitAgent(written: string, from: string): Promise<Token> {
    const { role, token } = await this.admit(written, from);
    if (role !== 'agent' || !token) throw this.#counted(token?.id ?? 'hub-token', wrongRole(role, 'agent'));
    return token;
  }

  /**
   * Trades an enrolment token for a machine's own credential. `enrol` gives the machine's id, and runs in the same
   * transaction: if it throws nothing is used up, and of two that bring one single-use token only one gets that far.
   */
  exchange(parent: Token, enrol: (store: Store) => Promise<string>, secret?: string): Promise<Issued> {
    return this.#store.transaction().execute(async (store) => {
      const [current] = await storedTokens(store, [parent.id]);
      const fault = current ? faultOf(current) : unknown();
      if (fault) throw fault;
      const member = await enrol(store);
      await markUsed(store, parent.id);
      return createToken(store, { role: 'agent', member_id: member, parent_id: parent.id }, secret);
    });
  }

  /** Calls `end` once when the token is revoked or expires, whichever process does it. Returns the way to stop. */
  watch({ id }: Token, end: (refusal: Refusal) => void): () => void {
    const watcher = { id, end };
    this.#watchers.add(watcher);
    return (): void => void this.#watchers.delete(watcher);
  }

  /** Tells the watchers of spent tokens now, and not at the next turn. */
  async review(): Promise<void> {
    if (this.#watchers.size === 0) return;
    const ids = new Set([...this.#watchers].map(({ id }) => id));
    for (const token of await storedTokens(this.#store, [...ids])) {
      const fault = faultOf(token);
      if (!fault) continue;
      for (const watcher of this.#watchers) {
        if (watcher.id === token.id && this.#watchers.delete(watcher)) watcher.end(fault);
      }
    }
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #counted(caller: string, refusal: Refusal): Refusal {
    const wait = this.#strikes.strike(caller);
    return wait > 0 ? tooMany(wait) : refusal;
  }
}
