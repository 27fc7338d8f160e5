// What `pitwall token` does, on this store or through a hub.
import { join } from 'node:path';
import { PitwallError } from '../core/errors.ts';
import { type TokenCreated, type TokenRequest, type TokenView, withPin } from '../core/fleet/token.ts';
import { oneLine } from '../core/text.ts';
import { homePath } from '../machine/home.ts';
import { type Identity, selfSigned } from '../machine/tls/self-signed.ts';
import { storedMembers } from '../store/members.ts';
import type { Store } from '../store/schema.ts';
import { createToken, revokeToken, statusOf, storedTokens, type Token } from '../store/tokens.ts';

/** What this data folder's hub shows when it has been given no certificate. */
export const hubIdentity = (): Promise<Identity> => selfSigned(join(homePath(), 'hub-tls.pem'));

async function viewsOf(store: Store, tokens: Token[]): Promise<TokenView[]> {
  const names = new Map((await storedMembers(store)).map(({ id, name }) => [id, name]));
  return tokens.map((token) => {
    const { hash: _, member_id: member, ...shown } = token;
    return { ...shown, machine: member === null ? null : (names.get(member) ?? member), status: statusOf(token) };
  });
}

/** Without a `pin` it carries that of the hub's own certificate, so that it still works once the hub is opened up. */
export async function issueToken(store: Store, wanted: TokenRequest, pin: string | null): Promise<TokenCreated> {
  const { role, label = null, once = false, expires_in_s: seconds } = wanted;
  if (once && role !== 'agent') {
    throw new PitwallError('usage', 'Only an agent token can be single-use. Give this one an expiry instead.');
  }
  const carried = pin ?? (await hubIdentity()).pin;
  const expires_at = seconds ? new Date(Date.now() + seconds * 1000).toISOString() : null;
  const { token, secret } = await createToken(store, { role, label, single_use: once, expires_at });
  const [view] = await viewsOf(store, [token]);
  return { token: withPin(secret, carried), ...(view as TokenView) };
}

export const listTokens = async (store: Store): Promise<TokenView[]> => viewsOf(store, await storedTokens(store));

/** Gives the token and the credentials that it was exchanged for, less those that were revoked before. */
export async function withdrawToken(store: Store, id: string): Promise<TokenView[]> {
  if ((await storedTokens(store, [id])).length === 0) {
    throw new PitwallError('not_found', `No token has the id "${oneLine(id, 40)}". \`pitwall token list\` shows them.`);
  }
  return viewsOf(store, await revokeToken(store, id));
}
