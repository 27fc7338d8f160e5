import { createHmac, randomBytes, timingSafeEqual } from 'node:crypto';
import { join } from 'node:path';
import { PitwallError } from '../core/errors.ts';
import { createPrivate, readPrivate } from '../machine/private-file.ts';

const CODE_LIFETIME_MS = 120_000;
const newSecret = (): string => randomBytes(24).toString('hex');

/** The token in the data folder's private file, made on first use. Deleting the file signs everyone out. */
export function hubToken(home: string): string {
  const path = join(home, 'hub-token');
  const token = (readPrivate(path) ?? createPrivate(path, `${newSecret()}\n`)).trim();
  if (!/^[\w-]{32,}$/.test(token)) {
    throw new PitwallError('store', `${path} does not hold a token. Delete it, and Pitwall will make a new one.`);
  }
  return token;
}

function same(a: string | undefined, b: string): boolean {
  const digest = (text: string): Buffer => createHmac('sha256', 'compare').update(text).digest();
  return a !== undefined && timingSafeEqual(digest(a), digest(b));
}

export class Credentials {
  /** Browsers share cookies between a host's ports, so each data folder's has a name of its own. */
  readonly cookieName: string;
  /** Derived from the token, so that a browser never holds the token itself. */
  readonly cookieValue: string;
  readonly #token: string;
  readonly #codes = new Map<string, number>();

  constructor(token: string) {
    const derive = (purpose: string): string => createHmac('sha256', token).update(purpose).digest('hex');
    this.#token = token;
    this.cookieName = `pitwall_${derive('name').slice(0, 8)}`;
    this.cookieValue = derive('browser');
  }

  isToken(candidate: string | undefined): boolean {
    return same(candidate, this.#token);
  }

  isCookie(candidate: string | undefined): boolean {
    return same(candidate, this.cookieValue);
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
