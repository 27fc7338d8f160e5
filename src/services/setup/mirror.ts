// An address that may hold a password, which goes to the server and nowhere else.
import { unescaped } from '../../core/address.ts';
import { PitwallError } from '../../core/errors.ts';

export interface Mirror {
  /** Safe to show and to keep. */
  url: string;
  /** As in the address, percent-encoded. Either may be empty. */
  username: string;
  password: string;
}

/** No error repeats the text. */
export function mirrorFrom(text: string, flag: string, protocols = ['https:', 'http:']): Mirror {
  const address = URL.canParse(text) ? new URL(text) : null;
  if (!address || !protocols.includes(address.protocol) || address.search || address.hash) {
    throw new PitwallError(
      'usage',
      `${flag} takes an address such as https://mirror.example/folder, with no ? or #. Percent-encode a password in it.`,
    );
  }
  const { protocol, host, pathname, username, password } = address;
  return { url: `${protocol}//${host}${pathname.replace(/\/+$/, '')}`, username, password };
}

/** A name with no password is a token. */
export function secretsOf(mirror: Mirror | undefined): string[] {
  const secret = mirror?.password || mirror?.username;
  return secret ? [secret, unescaped(secret)] : [];
}

/** For an address on the same mirror. */
export function signedIn(url: string, { username, password }: Mirror): string {
  return Object.assign(new URL(url), { username, password }).href;
}

export function authorizationOf({ username, password }: Mirror): string | undefined {
  if (!username && !password) return undefined;
  return `Basic ${Buffer.from(`${unescaped(username)}:${unescaped(password)}`).toString('base64')}`;
}
