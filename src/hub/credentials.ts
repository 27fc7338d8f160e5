import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { PitwallError } from '../core/errors.ts';
import { createPrivate, readPrivate } from '../machine/private-file.ts';

const CODE_LIFETIME_MS = 120_000;
const newSecret = (): string => randomBytes(24).toString('hex');

/** The token in the data folder's private file, made on first use. Deleting the file signs every browser out. */
export function hubToken(home: string): string {
  const path = join(home, 'hub-token');
  const token = (readPrivate(path) ?? createPrivate(path, `${newSecret()}\n`)).trim();
  if (!/^[\w-]{32,}$/.test(token)) {
    throw new PitwallError('store', `${path} does not hold a token. Delete it, and Pitwall will make a new one.`);
  }
  return token;
}

function same(a: string, b: string): boolean {
  const digest = (text: string): Buffer => createHmac('sha256', 'compare').update(text).digest();
  return timingSafeEqual(digest(a), digest(b));
}

/** The owner's secrets, which are in no store, and the cookies that are derived from them. */
export class Credentials {
  /** Browsers share cookies between a host's ports, so each data folder's has a name of its own. */
  readonly cookieName: string;
  /** For commands on this data folder. It ends with this process. */
  readonly key = newSecret();
  readonly #token: string;
  readonly #codes = new Map<string, number>();

  constructor(token: string) {
    this.#token = token;
    this.cookieName = `pitwall_${this.#derive('name').slice(0, 8)}`;
  }

  #derive(purpose: string): string {
    return createHmac('sha256', this.#token).update(purpose).digest('hex');
  }

  isOwners(candidate: string): boolean {
    return same(candidate, this.#token) || same(candidate, this.key);
  }

  /** A browser never holds a token itself. Its cookie names the stored token that it stands for, or null for the owner. */
  cookieOf(tokenId: string | null): string {
    return tokenId === null ? this.#derive('browser') : `${tokenId}.${this.#derive(`browser ${tokenId}`)}`;
  }

  /** Null for one that this hub did not make. */
  readCookie(cookie: string): { tokenId: string | null } | null {
    const tokenId = /^(\w+)\./.exec(cookie)?.[1] ?? null;
    return same(cookie, this.cookieOf(tokenId)) ? { tokenId } : null;
  }

  /** Signs in once. It is what a browser is started with, since other users can read a command line. */
  oneTimeCode(): string {
    const code = newSecret();
    this.#codes.set(code, performance.now() + CODE_LIFETIME_MS);
    return code;
  }

  redeem(code: string): boolean {
    const expiry = this.#codes.get(code) ?? 0;
    this.#codes.delete(code);
    return performance.now() < expiry;
  }
}
